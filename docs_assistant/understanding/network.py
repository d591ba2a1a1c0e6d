"""The network that labels a message's words, and compares two statements. The trainer runs this very code on JAX.

Each word's spelling and meaning go through a recurrent layer in both directions. From its states come a label, a topic
and a mark for each word. Two texts are compared by setting each word beside the other text's nearest.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from docs_assistant.inference.layers import NEVER, Array, softmax
from docs_assistant.understanding.inputs import Inputs


class Tagged(NamedTuple):
    """For each word. All but `states` are logits."""

    states: Array
    starts: Array
    """That a part of the message begins here."""
    labels: Array
    topics: Array
    marks: Array


def _loop(step: Callable[[Array, Any], tuple[Array, Array]], state: Array, steps: tuple[Array, ...]) -> Any:
    outputs = []
    for each in zip(*steps, strict=True):
        state, output = step(state, each)
        outputs.append(output)
    return state, np.stack(outputs)


@dataclass(frozen=True)
class Network:
    weights: Mapping[str, Array]
    xp: ModuleType = np
    scan: Callable[..., Any] = _loop
    dropout: Callable[[Array], Array] = np.asarray

    def tag(self, inputs: Inputs) -> Tagged:
        xp = self.xp
        rows = self.weights["spelling"][inputs.hashes] * (inputs.hashes > 0)[..., None]
        grams = rows[:, :, 3:].sum(axis=2) / xp.sqrt(xp.maximum((inputs.hashes[:, :, 3:] > 0).sum(-1), 1))[..., None]
        spelling = xp.concatenate([rows[:, :, 0], rows[:, :, 1] + rows[:, :, 2], grams], axis=-1)
        size = inputs.pooled.shape[-1] ** 0.5  # brings a unit vector's components to about 1
        x = self._dense("spelled", spelling) + self._dense("meant", size * inputs.vectors)
        x = xp.tanh(x + self._dense("whole", size * inputs.pooled)[:, None])
        states = xp.concatenate([self._recur(x, inputs.is_word), x], axis=-1)
        summary = self._highest(states, inputs.is_word)
        hidden = xp.maximum(self._dense("hidden", states) + self._dense("summary", summary)[:, None], 0)
        starts, labels, topics, marks = (self._dense(name, hidden) for name in Tagged._fields[1:])
        return Tagged(states, starts[..., 0], labels, topics, marks)

    def compare(self, fact: tuple[Inputs, Tagged], later: tuple[Inputs, Tagged]) -> tuple[Array, Array]:
        """The logits of each `Bearing`, if the later text asks, and of each `Effect`, if it states."""
        xp = self.xp
        topics = [self._mean(softmax(tagged.topics, xp), inputs.is_word) for inputs, tagged in (fact, later)]
        shared = topics[0] * topics[1]
        cosine = (fact[0].pooled * later[0].pooled).sum(-1, keepdims=True)
        sides = [self._beside("first", fact, later), self._beside("second", later, fact)]
        whole = xp.concatenate([shared, xp.sqrt(shared + 1e-6).sum(-1, keepdims=True), cosine], axis=-1)
        hidden = self._dense("sides", xp.concatenate(sides, axis=-1)) + whole @ self.weights["alike"]
        hidden = xp.maximum(hidden, 0)
        return self._dense("bearings", hidden), self._dense("effects", hidden)

    def _beside(self, name: str, one: tuple[Inputs, Tagged], other: tuple[Inputs, Tagged]) -> Array:
        """What one text says that the other does, and does not."""
        xp, (own, own_tags), (their, their_tags) = self.xp, one, other
        is_there = their.is_word[:, None]
        is_same = (own.stems[:, :, None] == their.stems[:, None]) * is_there
        cosines = own.vectors @ their.vectors.swapaxes(1, 2) * is_there
        keys = [xp.tanh(self._dense("key", each.states)) for each in (own_tags, their_tags)]
        likeness = keys[0] @ keys[1].swapaxes(1, 2) / keys[0].shape[-1] ** 0.5 + 4 * (is_same + 2 * cosines)
        attention = softmax(likeness + NEVER * (1 - is_there), xp)
        nearest = attention @ keys[1]
        marks = softmax(own_tags.marks, xp)
        matches = xp.stack([is_same.max(-1), cosines.max(-1)], axis=-1)
        sure = xp.concatenate([matches, marks, marks * matches[..., :1], marks * matches[..., 1:]], axis=-1)
        sure = xp.concatenate([sure, attention @ softmax(their_tags.marks, xp)], axis=-1)
        learned = xp.concatenate([keys[0], keys[0] * nearest, xp.abs(keys[0] - nearest)], axis=-1)
        each = xp.maximum(self._dense(name, learned) + 4 * sure @ self.weights[f"{name}.matches"], 0)
        return xp.concatenate([self._highest(each, own.is_word), self._mean(each, own.is_word)], axis=-1)

    def _recur(self, x: Array, is_word: Array) -> Array:
        """Gated recurrent units. The first axis of their state is the direction."""
        xp, recurrent = self.xp, self.weights["recurrent"]
        size = recurrent.shape[1]

        def step(state: Array, given: tuple[Array, Array]) -> tuple[Array, Array]:
            new, carried = given[0], state @ recurrent
            gates = 0.5 + 0.5 * xp.tanh(new[..., size:] + carried[..., size:])
            wanted = xp.tanh(new[..., :size] + gates[..., :size] * carried[..., :size])
            state = state + given[1] * gates[..., size:] * (wanted - state)
            return state, state

        def by_step(forward: Array, backward: Array) -> Array:
            return xp.stack([forward, backward[:, ::-1]]).transpose(2, 0, 1, 3)

        steps = by_step(self._dense("forward", x), self._dense("backward", x)), by_step(*[is_word[..., None]] * 2)
        states = self.scan(step, xp.zeros((2, len(x), size), x.dtype), steps)[1].transpose(1, 2, 0, 3)
        return xp.concatenate([states[0], states[1][:, ::-1]], axis=-1)

    def _dense(self, name: str, x: Array) -> Array:
        return self.dropout(x) @ self.weights[name] + self.weights[f"{name}.bias"]

    def _highest(self, values: Array, is_word: Array) -> Array:
        return (values + NEVER * (1 - is_word[..., None])).max(1)

    def _mean(self, values: Array, is_word: Array) -> Array:
        return (values * is_word[..., None]).sum(1) / is_word.sum(1, keepdims=True)
