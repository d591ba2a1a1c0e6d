"""The network that scores two questions. The trainer runs this very code on JAX.

Each word is set beside the other question's words that are most like it, and is given a cost for what it adds or
changes. A single costly word is enough to make another question, and any number of free ones are not.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import NamedTuple

import numpy as np

from docs_assistant.inference.layers import NEVER, Array, softmax
from docs_assistant.team.sameness.links import Links


class Side(NamedTuple):
    """By pair and word."""

    is_word: Array
    stems: Array
    """Places in the fit's vocabulary, with 0 for any other."""
    vectors: Array


def padded(arrays: Sequence[Array], *shape: int) -> Array:
    """Stacked, with zeros that bring the first axes of each to this shape."""
    stacked = np.zeros((len(arrays), *shape, *arrays[0].shape[len(shape) :]), arrays[0].dtype)
    for row, each in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, each.shape))] = each
    return stacked


def padded_sides(sides: Sequence[Side], width: int) -> Side:
    return Side(*(padded(part, width) for part in zip(*sides, strict=True)))


def padded_links(links: Sequence[Links], width: int) -> Links:
    between, one, other, whole = zip(*links, strict=True)
    return Links(padded(between, width, width), padded(one, width), padded(other, width), padded(whole))


@dataclass(frozen=True)
class Network:
    weights: Mapping[str, Array]
    xp: ModuleType = np
    dropout: Callable[[Array], Array] = np.asarray

    def logits(self, one: Side, other: Side, links: Links) -> Array:
        """That each pair is the same question. The order within a pair makes no difference."""
        xp = self.xp
        # Both directions go through as one batch.
        side = Side(*(xp.concatenate(parts) for parts in zip(one, other, strict=True)))
        between = xp.concatenate([links.between, links.between.swapaxes(1, 2)])
        costs = self._costs(side, xp.concatenate([links.one, links.other]), between, xp.tile(links.whole, (2, 1)))
        forth, back = xp.split(xp.concatenate([costs.sum(axis=1), costs.max(axis=1)], axis=-1), 2)
        both = xp.concatenate([forth + back, xp.abs(forth - back), links.whole], axis=-1)
        return self._dense("verdict", xp.maximum(self._dense("both", both), 0))[:, 0] - forth[:, 0] - back[:, 0]

    def _costs(self, side: Side, standing: Array, between: Array, whole: Array) -> Array:
        """Several for each word."""
        xp, is_word = self.xp, side.is_word[..., None]
        own = xp.tanh(self.weights["stems"][side.stems] + self._dense("meaning", self.dropout(side.vectors))) * is_word
        theirs, is_theirs = self._opposite(own), self._opposite(side.is_word)[:, None]
        alike = own @ theirs.swapaxes(1, 2) / own.shape[-1] ** 0.5
        best = xp.concatenate(
            [between.max(axis=2), xp.where(is_theirs, alike, NEVER).max(axis=2, keepdims=True)], axis=-1
        )
        facts = xp.concatenate([standing, best], axis=-1) * is_word
        their_facts = self._opposite(facts)
        scores = alike + self._dense("attention", between)[..., 0] + self._dense("free", their_facts).swapaxes(1, 2)
        attention = softmax(xp.where(is_theirs, 4 * scores, NEVER), xp)
        beside, linked = attention @ theirs, (attention[..., None] * between).sum(axis=2)
        size = is_word.sum(axis=1)
        summary = xp.concatenate([facts.sum(axis=1) / size, xp.log(xp.minimum(size, 20)) - 2], axis=-1)
        before = xp.pad(own, ((0, 0), (1, 0), (0, 0)))[:, :-1]
        meant = xp.concatenate(
            [own, own * beside, xp.abs(own - beside), before - attention @ self._opposite(before)], axis=-1
        )
        hidden = (
            self._dense("facts", xp.concatenate([facts, linked, attention @ their_facts], axis=-1))
            + self._dense("meant", self.dropout(meant))
            + self._dense("overall", xp.concatenate([summary, self._opposite(summary), whole], axis=-1))[:, None]
        )
        return xp.logaddexp(self._dense("costs", self.dropout(xp.maximum(hidden, 0))) - 2, 0) * is_word

    def _opposite(self, values: Array) -> Array:
        return self.xp.roll(values, len(values) // 2, axis=0)

    def _dense(self, name: str, x: Array) -> Array:
        return x @ self.weights[name] + self.weights[f"{name}_bias"]
