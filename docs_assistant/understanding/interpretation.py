"""What a message means. It is worked out once, whichever model then answers."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from docs_assistant.records.statement import LIKELY, Statement


class Intent(Enum):
    # Ways of reading the message's question, which is their text
    DOCS_QUESTION = auto()
    FOLLOW_UP = auto()
    """Leans on the question before it: "and for staging?"."""
    ABOUT_SELF = auto()
    """Asks for something that the user has said of themselves."""
    ABOUT_PROFILE = auto()
    """Asks for all of that at once."""
    ABOUT_PAST = auto()
    """Asks what was said in an earlier conversation."""
    DIGEST = auto()
    """Asks for an overview of earlier conversations."""
    ABOUT_OWN_VERSION = auto()
    ABOUT_NEWEST_VERSION = auto()

    # Going on from the last answer
    MORE = auto()
    CHOICE = auto()
    """Its text is the number of the last answer's source that it asks for."""
    EXAMPLE = auto()
    """Its text is a source's number, if it names one."""
    COMPLAINT = auto()
    """Says that the last answer was wrong, and nothing that needs another answer."""
    OBJECTION = auto()
    """Says that the last answer was wrong, whatever else it does."""

    # Versions; the text of the first two is the version, as typed
    VERSION_CLAIM = auto()
    VERSION_MENTION = auto()
    """The one version, not known to be the user's, that the question is about."""
    VERSION_UNKNOWN = auto()
    """Meets "which version?" without naming one."""

    STATEMENT = auto()
    """Any, lasting or not."""
    PRIVATE = auto()
    OWN_SETUP = auto()
    """Its text, such as "our CI", stands in the question for something that the user may have named before."""
    REMEMBER = auto()
    """Its text is what to keep."""
    FORGET = auto()
    """Its text is the request."""
    YES = auto()
    NO = auto()
    SMALL_TALK = auto()


GOING_ON = (Intent.MORE, Intent.CHOICE, Intent.EXAMPLE, Intent.COMPLAINT)
PERSONAL = (Intent.ABOUT_SELF, Intent.ABOUT_PROFILE, Intent.ABOUT_PAST, Intent.DIGEST, Intent.ABOUT_OWN_VERSION)
"""The questions that the docs cannot answer."""


@dataclass(frozen=True)
class Part:
    intent: Intent
    text: str
    confidence: float = 1.0
    topic: str = ""

    def at_most(self, confidence: float) -> "Part":
        return replace(self, confidence=min(self.confidence, confidence))


@dataclass(frozen=True)
class Interpretation:
    parts: tuple[Part, ...]
    """Words that can be read in several ways are listed once for each."""
    question: str | None = None
    """What is left to look up, without the facts and the version. Empty where piped input is all there is."""
    statements: tuple[Statement, ...] = ()
    """The lasting facts in the message."""
    setting: str = ""
    """What those say of the user's set-up, which colours a search without being its subject."""
    subject: str = ""
    """What a follow-up to this message would be about. Empty if it stands on no subject of its own."""

    def confidence(self, *intents: Intent) -> float:
        """That it is any of these, where they are readings of the same words."""
        return sum(max((part.confidence for part in self.every(each, 0)), default=0.0) for each in intents)

    def has(self, intent: Intent, at_least: float = LIKELY) -> bool:
        return self.confidence(intent) >= at_least

    def every(self, intent: Intent, at_least: float = LIKELY) -> list[Part]:
        return [part for part in self.parts if part.intent is intent and part.confidence >= at_least]

    def text(self, intent: Intent, at_least: float = LIKELY) -> str | None:
        return next((part.text for part in self.every(intent, at_least)), None)

    @property
    def asks(self) -> float:
        """The chance that its `question` is one."""
        return self.confidence(Intent.DOCS_QUESTION, Intent.ABOUT_NEWEST_VERSION, *PERSONAL)

    def asking(self, question: str) -> "Interpretation":
        """With words that the docs have shown to be a question for them."""
        return replace(self, parts=(*self.parts, Part(Intent.DOCS_QUESTION, question)), question=question)


@dataclass(frozen=True)
class Situation:
    """What a message's meaning depends on, besides its words."""

    product: str = ""
    has_versions: bool = False
    known_versions: tuple[str, ...] = ()
    """Oldest first. Empty where the docs only note when things came and went, so that any number will do."""
    awaits_version: bool = False
    offered_version: str = ""
    """What the last reply asked the user to confirm as theirs."""
    awaits_choice: bool = False
    """Whether the last reply listed what might be forgotten."""
    has_piped_input: bool = False
    follows_answer: bool = False
    """Whether the last reply came from the docs."""
    follows_fact: bool = False
    """Whether the last message stated one."""
