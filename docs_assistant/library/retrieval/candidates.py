"""A passage that may answer, with the evidence for it."""

from dataclasses import dataclass, field
from functools import cached_property

from docs_assistant.inference.ranking import Floats
from docs_assistant.inference.weights import Features
from docs_assistant.library.indexes.matches import Matches
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.library.splitting.units import Unit


@dataclass(frozen=True, eq=False)
class Reading:
    """A passage as it meets one query. Nothing fitted goes into it."""

    passage: Passage
    row: int
    """Its place in the index's layout."""
    units: list[Unit]
    terms: list[list[str]]
    """Of its own heading, and then of each unit."""
    words: Matches
    tokens: Matches
    """Every token of the question counts alike. Empty in a search by keyword, like the next three."""
    rare_tokens: Matches
    """Each counts by how rare its word is in the docs."""
    asking_tokens: Matches
    """Likewise, but only those of the sentences that ask, where there are others too."""
    nearness: Floats
    """For the heading and each unit, how much of it is about the question."""
    asked_fields: list[int]
    """The units like "Default: 8080" whose label stands in the question."""
    labels: set[str]
    """The question's terms that it has only from its page's front matter."""

    @cached_property
    def text(self) -> str:
        return self.passage.text

    @cached_property
    def sizes(self) -> list[int]:
        """Each unit's number of words."""
        return [len(unit.text.split()) for unit in self.units]


@dataclass(frozen=True, eq=False)
class Candidate:
    reading: Reading
    features: Features
    """By their names in `features.passages`."""
    score: float
    share: float = 0.0
    """The chance that it holds the answer, if one of the candidates does."""
    unit_shares: list[float] = field(default_factory=list)
    """The chance that each unit holds the answer, if the passage does. Only for those that may be quoted."""
    is_overridden: bool = False
    """Whether the user's version has another command for the same thing."""

    @property
    def passage(self) -> Passage:
        return self.reading.passage
