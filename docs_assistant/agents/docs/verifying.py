"""Finding the commands, flags, variables and settings that a chat model has made up."""

import re
from collections.abc import Callable, Iterator

from docs_assistant.text import words

_FLAG = re.compile(r"(?<![\w-])--[A-Za-z][\w-]*")
_SHORT_FLAG = re.compile(r"(?<!\S)-[A-Za-z](?![\w-])")
_VARIABLE = re.compile(r"(?<![\w<{-])(?<![=:] )(?<!=)[A-Z][A-Z\d]*(?:_[A-Z\d]+)+(?![\w>])")
_NAME = r"[A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*)*"
_ASSIGNED = re.compile(rf"""(?m)^[\s{{-]*(?:export )?["']?({_NAME})["']?\s*(?:=(?!=)|:(?=\s|$))""")
_COMPOUND = re.compile(r"[a-z][_.-][a-z]|[a-z][A-Z]")
_FILE = re.compile(r"\.(?:ya?ml|toml|json|ini|cfg|conf|txt|md|lock|env|sh|py|[mc]?[jt]s|html|log|pem|crt|com|org|net)$")
_CONFIGURATION = ("toml", "yaml", "yml", "ini", "cfg", "conf", "json", "jsonc", "env", "dotenv", "properties")
_FENCED = re.compile(r"(?s)```([\w-]*)\n(.*?)```")
_MAX_CHECKS = 30


def unverified(reply: str, given: str, asked: str, product: str, in_docs: Callable[[str], bool]) -> list[str]:
    """Those in a reply that stand neither in what the model was given nor anywhere in the docs."""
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
        spread = r"\s(?:\S+\s){1,4}?".join(map(re.escape, path))
        if len(path) != 2 or not re.search(rf"(?=\S+ -){spread}\b", known):
            suspects.append(" ".join(path))
        suspects += _SHORT_FLAG.findall(line)
    # A dotted setting may stand in the docs as a table and its key.
    names = [*_VARIABLE.findall(reply), *_settings(reply)]
    suspects += [name for name in list(dict.fromkeys(names))[:_MAX_CHECKS] if not all(map(is_known, name.split(".")))]
    return [each for each in list(dict.fromkeys(suspects))[:_MAX_CHECKS] if not is_known(each)]


def _settings(reply: str) -> Iterator[str]:
    """Names that are given a value, and those that stand alone as code and are not an example's value elsewhere."""
    for language, code in _FENCED.findall(reply):
        if language in _CONFIGURATION:  # a key that only opens a block may be the user's own, as a task's name is
            lines = (line for line in code.split("\n") if not line.rstrip().endswith((":", "{")))
            yield from _ASSIGNED.findall("\n".join(lines))
    for span in re.findall(r"`([^`\n]+)`", _FENCED.sub("", reply)):
        yield from _ASSIGNED.findall(span)
        is_name = re.fullmatch(_NAME, span) and _COMPOUND.search(span) and not _FILE.search(span)
        if is_name and not re.search(rf"""(?:[=:]|[\w-] )\s*["']?{re.escape(span)}(?![\w-])""", reply):
            yield span


def _command_lines(reply: str, product: str) -> Iterator[str]:
    fenced = _FENCED.findall(reply)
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
