"""What a message means, and the one interface behind which that is worked out, whichever model then answers."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from docs_assistant.records.statement import Statement

SURE, LIKELY, POSSIBLE = 1.0, 0.7, 0.3
"""Levels of confidence. A sure reading is acted on. A possible one stands only if the docs or memory bear it out."""


class Intent(Enum):
    DOCS_QUESTION = auto()
    FOLLOW_UP = auto()
    """Leans on the question before it: "and for staging?"."""
    MORE = auto()
    """Asks the last answer to go on."""
    CHOICE = auto()
    """Its text is the number of the last answer's source that it asks for."""
    EXAMPLE = auto()
    """Asks for an example of the last answer. Its text is a source's number, if it names one."""
    ABOUT_SELF = auto()
    """Asks for something that the user has said of themselves."""
    ABOUT_PROFILE = auto()
    """Asks for all of that at once."""
    ABOUT_PAST = auto()
    """Asks what was said in an earlier conversation."""
    ABOUT_ADVICE = auto()
    """Asks what the assistant said or would say, which no fact about the user answers."""
    ABOUT_OWN_VERSION = auto()
    STATEMENT = auto()
    VERSION_CLAIM = auto()
    """Its text is the version that the user runs, as typed."""
    VERSION_MENTION = auto()
    """Its text is the one version, not known to be the user's, that the question is about."""
    VERSION_UNKNOWN = auto()
    """Meets "which version?" without naming one."""
    REMEMBER = auto()
    """Its text is what to keep."""
    FORGET = auto()
    """Its text is what to forget, and is empty for a bare "forget that"."""
    FORGET_VERSION = auto()
    SMALL_TALK = auto()


@dataclass(frozen=True)
class Part:
    intent: Intent
    text: str
    confidence: float = SURE


@dataclass(frozen=True)
class Interpretation:
    parts: tuple[Part, ...]
    """Words that can be read in several ways are listed once for each."""
    statements: tuple[Statement, ...] = ()
    """The lasting facts in the message."""
    setting: str = ""
    """What those say of the user's set-up, which colours a search without being its subject."""
    keywords: frozenset[str] = frozenset()
    """The terms of what the question is about, without those that only speak of asking and telling."""
    subject: str = ""
    """What a follow-up to this message would be about. Empty if it stands on no subject of its own."""

    def confidence(self, intent: Intent) -> float:
        return max((part.confidence for part in self.parts if part.intent is intent), default=0.0)

    def has(self, intent: Intent, at_least: float = SURE) -> bool:
        return self.confidence(intent) >= at_least

    def text(self, intent: Intent, at_least: float = SURE) -> str | None:
        return next((part.text for part in self.parts if part.intent is intent and part.confidence >= at_least), None)

    def may_be(self, intent: Intent) -> bool:
        """Whether the question can also be read this way."""
        return any(part.intent is intent and part.text == self.question for part in self.parts)

    @property
    def question(self) -> str | None:
        """What is left to look up, without the facts and the version. Empty where piped input is all there is."""
        return self.text(Intent.DOCS_QUESTION, POSSIBLE)


@dataclass(frozen=True)
class Situation:
    """What a message's meaning depends on, besides its words."""

    product: str = ""
    has_versions: bool = False
    known_versions: tuple[str, ...] = ()
    """Oldest first. Empty where the docs only note when things came and went, so that any number will do."""
    awaits_version: bool = False
    has_piped_input: bool = False
    follows_answer: bool = False
    """Whether the last reply came from the docs."""


class Interpreter(Protocol):
    """Its calls may block, so async code makes them in a thread."""

    def interpret(self, message: str, situation: Situation) -> Interpretation: ...

    def read_fact(self, text: str) -> Statement:
        """A fact that was given on purpose: its words are kept, and only its topic is looked for."""
        ...
