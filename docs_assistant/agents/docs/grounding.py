"""Judging a chat model's reply by the passages that it was given."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from docs_assistant.agents.docs import lookups
from docs_assistant.text import words
from docs_assistant.understanding import cues

_FLAG = re.compile(r"(?<![\w-])--[A-Za-z][\w-]*")
_SHORT_FLAG = re.compile(r"(?<!\S)-[A-Za-z](?![\w-])")
_DECLINES = re.compile(
    r"(?i)^\W*not in the docs"
    r"|\b(?:docs|documentation) (?:do(?:es)? ?n[o']t|never) (?:\w+ )?(?:cover|mention|say|contain|have)"
    r"|\b(?:could ?n[o']t|can ?n?[o']t|did ?n[o']t) find\b|\bfound nothing\b"
)
_MAX_CHECKS = 20


def cited(reply: str, passages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The passages that a reply names as page:line, or failing that by page, in order of mention."""
    found = []
    for page in sorted({each["page"] for each in passages if each["page"] in reply}, key=reply.index):
        own = [each for each in passages if each["page"] == page]
        lines = [int(line) for line in re.findall(rf"{re.escape(page)}:(\d{{1,7}})", reply)]
        found += [
            max(own, key=lambda each: (each["line"] <= line, -abs(each["line"] - line))) for line in lines
        ] or by_overlap(reply, own)[:1]
    return found


def by_overlap(reply: str, passages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """First those that hold the reply's code, then those that share most of its words."""
    terms, spans = set(words.terms(reply)), re.findall(r"`([^`\n]+)`", reply)

    def shared(passage: dict[str, Any]) -> tuple[int, int]:
        return sum(span in passage["text"] for span in spans), len(terms & set(words.terms(passage["text"])))

    return sorted(passages, key=shared, reverse=True)


def sources(reply: str, passages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    ordered = {(each["page"], each["line"]): each for each in cited(reply, passages) + by_overlap(reply, passages)}
    return [lookups.source({**each, "quoted_from": each["line"]}) for each in ordered.values()][:3]


def status(reply: str, is_cited: bool, verdict: str, version_is_missing: bool, is_statement: bool) -> str:
    if _DECLINES.search(reply):
        return "uncertain" if is_cited else "not_found"
    if version_is_missing and not is_cited and re.search(r"(?is)(?:version|\d\.x).*\?", reply):
        return "needs_version"
    if is_statement:
        return "noted"
    return "answered" if is_cited or verdict == "needs_version" else verdict


def is_about_the_user(message: str, product: str) -> bool:
    return cues.refers_back(message) or cues.asks_about_self(message) or cues.asks_own_version(message, product)


def unverified(reply: str, given: str, asked: str, product: str, in_docs: Callable[[str], bool]) -> list[str]:
    """The commands and flags in a reply that stand neither in what the model was given nor anywhere in the docs."""
    known = " ".join(f"{given} {asked}".replace("`", " ").split())
    supplied = set(words.words(asked))

    def is_known(text: str) -> bool:
        return bool(re.search(rf"(?<![\w-]){re.escape(text)}(?![\w-])", known)) or in_docs(text)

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
