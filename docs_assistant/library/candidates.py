"""A passage that may answer, with the evidence for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from docs_assistant.library.passages import Passage
from docs_assistant.library.units import Unit, units_of
from docs_assistant.text import words


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    similarity: float | None
    """In meaning, of the passage or its best unit; none without embeddings."""
    coverage: float
    """The share of the question's words, by rarity, that the passage holds; more if its heading has them."""
    unit_similarities: list[float]
    """Empty without embeddings."""
    term_weights: Mapping[str, float]
    opens_page: bool
    features: Mapping[str, float] = field(default_factory=dict)
    """By their names in `features`."""
    score: float = 0.0
    is_overridden: bool = False
    """Whether the user's version has another command for the same thing."""

    @cached_property
    def units(self) -> list[Unit]:
        return units_of(self.passage)

    @cached_property
    def unit_words(self) -> list[float]:
        """How much of the question's wording each unit holds."""
        return [sum(self.term_weights.get(term, 0) for term in set(words.terms(unit.text))) for unit in self.units]
