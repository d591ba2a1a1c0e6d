"""The label that a chat model is asked to begin its reply with. It is taken off before anyone sees the reply."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto

from google.genai import types

from docs_assistant.records.reasons import Kind, Reason, Status


class Label(StrEnum):
    DOCS = auto()
    PARTLY = auto()
    MISSING = auto()
    UNRELATED = auto()
    VERSION = auto()
    UNCLEAR = auto()
    MEMORY = auto()
    UNKNOWN = auto()
    CHAT = auto()


MEANINGS = {
    Label.DOCS: "the docs answer it",
    Label.PARTLY: "they answer only a part of what was asked",
    Label.MISSING: "it is about the product, and they do not answer it",
    Label.UNRELATED: "the question is not about the product",
    Label.VERSION: "you ask which version they run",
    Label.UNCLEAR: "you ask what they mean",
    Label.MEMORY: "you answer from what they told you, from an earlier conversation or from a note",
    Label.UNKNOWN: "they ask about themselves or an earlier conversation, and you have nothing on it",
    Label.CHAT: "a greeting, thanks, a statement to note, or talk about yourself",
}
_WRITTEN = rf"[*`]{{0,2}}\[({'|'.join(Label)})\](?![(\[])[*`]{{0,2}}"
_OPENING = re.compile(rf"(?i)\A\s*{_WRITTEN}:?\s*")
_CLOSING = re.compile(rf"(?i)(?<=\s)\[({'|'.join(Label)})\]\s*\Z")  # where a small model may put it
_DECLINING = re.compile(r"(?i)\W*not in the docs")  # release 1.0's marker, which stays in the reply
_LONGEST = max(map(len, Label)) + len("**[]**: x")
_OF_REASON = {
    Reason.PARTLY_DECLINED: Label.PARTLY,
    Reason.OFF_TOPIC: Label.UNRELATED,
    Reason.UNCLEAR: Label.UNCLEAR,
    Reason.NO_VERSION_SAVED: Label.UNKNOWN,
}


def split(reply: str) -> tuple[Label | None, str]:
    if found := _OPENING.search(reply) or _CLOSING.search(reply):
        return Label(found[1].lower()), reply[: found.start()].rstrip() + reply[found.end() :]
    return Label.MISSING if _DECLINING.match(reply) else None, reply


def of(reason: Reason) -> Label:
    """For the earlier replies in a request. A model that saw them without labels would leave out its own."""
    if reason in _OF_REASON:
        return _OF_REASON[reason]
    if reason.status is Status.NEEDS_VERSION:
        return Label.VERSION
    is_found = reason.status is not Status.NOT_FOUND
    if reason.kind is Kind.RECALL:
        return Label.MEMORY if is_found else Label.UNKNOWN
    return Label.CHAT if reason.kind is not Kind.ADVICE else Label.DOCS if is_found else Label.MISSING


def put_text(content: types.Content, text: str) -> None:
    """In place of its visible text. The parts stay, since one may carry a signature."""
    for part in content.parts or ():
        if part.text and not part.thought:
            part.text, text = text, ""


@dataclass
class Stream:
    """Holds back the first pieces of a streamed reply, until it is plain whether they are a label."""

    received: str = ""
    passed_on: int = 0

    def visible(self, piece: str) -> str:
        self.received += piece
        if len(self.received.strip()) < _LONGEST and self.received.lstrip(" \n*`")[:1] in ("", "["):
            return ""
        text = _OPENING.sub("", self.received)
        new, self.passed_on = text[self.passed_on :], len(text)
        return new
