"""Something lasting that a user says of themselves, as understanding hands it to memory."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Statement:
    text: str
    """The user's own words. Empty when they only say that something has ended."""
    topic: str = ""
    """What it is about. A later statement on the same topic replaces it; with no topic, nothing does."""
    value: str = ""
    ends: str = ""
    """What the user says they no longer use or do."""
    is_change: bool = False
    """Whether it is put as news, as in "we moved to …"."""
