"""Finding the commands and flags that a chat model has made up."""

import re
from collections.abc import Callable, Iterator

from docs_assistant.text import words

_FLAG = re.compile(r"(?<![\w-])--[A-Za-z][\w-]*")
_SHORT_FLAG = re.compile(r"(?<!\S)-[A-Za-z](?![\w-])")
_MAX_CHECKS = 20


def unverified(reply: str, given: str, asked: str, product: str, in_docs: Callable[[str], bool]) -> list[str]:
    """The commands and flags in a reply that stand neither in what the model was given nor anywhere in the docs."""
    known = " ".join(f"{given} {asked}".replace("`", " ").split())
    supplied = set(words.words(asked))

    def is_known(text: str) -> bool:
        return words.has_name(known, text) or in_docs(text)

    suspects = _FLAG.findall(reply)
    for line in _command_lines(reply, product):
        tokens = line.split()
        path = tokens[:1]
        for token in tokens[1:3]:  # subcommands, up to the first flag or value
            if not re.fullmatch("[a-z][a-z-]*", token) or (len(path) > 1 and set(words.words(token)) <= supplied):
                break
            if len(path) > 1 and re.search(rf"{re.escape(' '.join(path))} [<\[{{A-Z]", known):
                break  # the docs show a placeholder here
            path.append(token)
        # Global options may stand between a program and its subcommand.
        spread = r"\s(?:\S+\s){1,4}?".join(map(re.escape, path)) + r"\b" if len(path) == 2 else "(?!)"
        suspects += [] if re.search(rf"(?=\S+ -){spread}", known) else [" ".join(path)]
        suspects += _SHORT_FLAG.findall(line)
    return [each for each in list(dict.fromkeys(suspects))[:_MAX_CHECKS] if not is_known(each)]


def _command_lines(reply: str, product: str) -> Iterator[str]:
    fenced = re.findall(r"(?s)```([\w-]*)\n(.*?)```", reply)
    lines = [
        line
        for language, code in fenced
        if language in ("", "sh", "bash", "shell", "console", "zsh")
        for line in code.split("\n")
    ]
    prose = re.sub(r"(?s)```.*?```", "", reply)
    lines += re.findall(r"`([^`\n]+)`", prose)
    lines += re.findall(rf"\b{re.escape(product)}(?: [a-z][\w-]*){{1,2}} --\S+", re.sub(r"`[^`]*`", "", prose))
    for line in lines:
        for command in re.split(r" (?:&&|\|\|?|;) ", re.sub(r"^\s*(?:\$ )?(?:sudo )?(?:\w+=\S+ )*", "", line)):
            if re.match(r"[a-z][\w.-]* +[\w<-]", command):
                yield command
