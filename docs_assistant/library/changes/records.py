"""What a comparison of two versions comes to."""

from dataclasses import dataclass
from typing import Literal

from docs_assistant.library.splitting.passages import Passage

Kind = Literal["added", "removed", "changed"]
What = Literal["command", "flag", "setting", "default", "page", "note"]


@dataclass(frozen=True)
class Change:
    kind: Kind
    what: What
    name: str
    """A flag stands with its command: "acme deploy --force"."""
    detail: str
    """One short line, in the docs' own words where possible. It may be empty."""
    passage: Passage
    """To cite: the new version's, or the old one's for a removal."""
    line: int
    before: Passage | None = None
    """The old version's, where `passage` is the new one's and both speak of it."""
    is_asked_about: bool = False


@dataclass(frozen=True)
class Changes:
    old: str
    new: str
    """The later of the two, whichever way round they were given."""
    guides: list[Passage]
    """The best few passages of the migration guides for this very step, best first."""
    items: list[Change]
    """In the order to show."""
