"""What users say of themselves, as understanding hands it to memory, and what memory may ask about it."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

SURE, LIKELY, POSSIBLE = 0.9, 0.5, 0.15
"""Levels of a fitted chance. Only what is sure may destroy or overwrite. What is likely is acted on, and what is
possible stands if the docs or memory bear it out, or the user confirms it."""


@dataclass(frozen=True)
class Statement:
    text: str
    """The user's own words."""
    topic: str = ""
    """The kind of thing that it is about, such as `editor`."""
    value: str = ""
    ends: str = ""
    """The value that it says no longer holds."""
    is_change: bool = False
    """Whether it is put as news or as a correction."""
    only_ends: bool = False
    """Whether it says that something no longer holds, and nothing new."""
    points_back: bool = False
    """Whether it corrects the message before, without saying what that was about."""
    is_private: bool = False
    """Whether it may be a contact, financial, health or identity detail."""


class Comparison(NamedTuple):
    """Chances, for a fact and a later text. The first two hold if that asks for something, the others if it states."""

    meant: float = 0.0
    near: float = 0.0
    """That it asks for something like the fact, but not for it."""
    repeats: float = 0.0
    replaces: float = 0.0


class FactReader(Protocol):
    """Its calls may block, so async code makes them in a thread."""

    def read_fact(self, text: str) -> Statement:
        """A text that is known to be one statement, or one request. Its words are kept as they are."""
        ...

    def compare(self, fact: str, later: str) -> Comparison: ...

    def is_everyday(self, text: str) -> bool:
        """Whether these words, like "Go" or "Release", mostly stand for something other than a name."""
        ...
