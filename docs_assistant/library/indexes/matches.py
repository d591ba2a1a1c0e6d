"""How well each piece of a question is met in each part of a passage, by words or by the encoder's tokens."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from docs_assistant.inference.network import Output
from docs_assistant.inference.ranking import Floats


@dataclass(frozen=True)
class Matches:
    values: Floats
    """A row for each piece of the question. The first column is the heading's, and one for each unit follows."""
    weights: Floats
    """What each piece counts for."""

    @cached_property
    def best(self) -> Floats:
        return np.asarray(self.values.max(axis=1, initial=0))

    @cached_property
    def whole(self) -> float:
        return float(self.weights @ self.best)

    @property
    def heading(self) -> float:
        return float(self.weights @ self.values[:, 0])

    @cached_property
    def units(self) -> Floats:
        return np.asarray(self.weights @ self.values[:, 1:])

    @cached_property
    def units_under_heading(self) -> Floats:
        """A reader takes a sentence together with its heading."""
        return np.asarray(self.weights @ np.maximum(self.values[:, 1:], self.values[:, :1]))

    @cached_property
    def unique(self) -> Floats:
        """For each unit, how much better than any other part it meets the question."""
        second = np.sort(self.values, axis=1)[:, -2:-1]
        return np.asarray(self.weights @ np.maximum(self.values[:, 1:] - second, 0))


def packed_tokens(output: Output, parts: list[str]) -> bytes:
    """What the index keeps of a passage's tokens: for each, its part's number and then its signs. `output` is for the
    `parts` joined by line ends."""
    owners = np.searchsorted(np.cumsum([len(part) + 1 for part in parts]), output.ends, side="left")
    rows = np.column_stack([np.minimum(owners, 255).astype(np.uint8), np.packbits(output.tokens > 0, axis=1)])
    return rows.tobytes()


def token_matches(packed: bytes, question: Output, parts: int) -> tuple[Floats, Floats]:
    """The values for `Matches`, and for each of the passage's parts how near its tokens are to the question's."""
    dimensions = len(question.pooled)
    rows = np.frombuffer(packed, np.uint8).reshape(-1, 1 + (dimensions + 7) // 8)
    values, nearness = np.zeros((len(question.tokens), parts), np.float32), np.zeros(parts, np.float32)
    if len(rows) and len(question.tokens):
        bits = np.unpackbits(rows[:, 1:], axis=1, count=dimensions).astype(np.float32)
        cosines = (2 * (question.tokens @ bits.T) - question.tokens.sum(axis=1, keepdims=True)) / dimensions**0.5
        counts = np.bincount(rows[:, 0])  # a part's tokens lie together, and the parts in order
        owners = counts.nonzero()[0]
        sizes = counts[owners]
        starts = sizes.cumsum() - sizes
        values[:, owners] = np.maximum.reduceat(cosines, starts, axis=1)
        nearness[owners] = np.add.reduceat(cosines.max(axis=0), starts) / sizes
    return values, nearness
