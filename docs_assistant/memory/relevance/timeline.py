"""Episodes in the order of their conversations, so that each has neighbours."""

from functools import cached_property, reduce
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from docs_assistant.inference import ranking
from docs_assistant.inference.ranking import Floats

Flags = NDArray[np.bool_]
Places = NDArray[np.int64]
Column = NDArray[Any]
"""A number or a flag for each episode of a timeline. With more dimensions, the episodes are the last."""
Features = dict[str, Column]

REACH = 2
"""How many messages on either side are an episode's neighbours."""
_STEPS = [step for step in range(-REACH, REACH + 1) if step]


class Timeline:
    """An episode's place here is not its number: once a session is resumed, the order of arrival is another."""

    def __init__(self, numbers: Places, traits: dict[str, Column], turns: Places) -> None:
        self.numbers, self.traits = numbers, traits
        self.turns = turns
        """How many messages of its conversation come before each."""
        self.conversation = traits["conversation"]
        self.size = len(numbers)
        self._has_neighbour = {
            step: (np.roll(self.conversation, -step) == self.conversation) & (np.roll(turns, -step) == turns + step)
            for step in _STEPS
        }

    @classmethod
    def of(cls, traits: NDArray[np.void]) -> Self:
        """From the stored traits of all of a scope's episodes."""
        alive = np.flatnonzero(traits["alive"])
        numbers = alive[np.argsort(traits["conversation"][alive], kind="stable")]
        columns = {name: traits[name][numbers] for name in traits.dtype.names or ()}
        sizes = np.bincount(columns["conversation"])
        return cls(numbers, columns, np.arange(len(numbers)) - np.repeat(np.cumsum(sizes) - sizes, sizes))

    def part(self, places: Places) -> "Timeline":
        """`places` ascend."""
        traits = {name: column[places] for name, column in self.traits.items()}
        return Timeline(self.numbers[places], traits, self.turns[places])

    def with_neighbours(self, places: Places) -> Places:
        return np.unique(np.concatenate([places, *(places[self._has_neighbour[s][places]] + s for s in _STEPS)]))

    def neighbour(self, values: Column, step: int) -> Column:
        """For each episode, the value of the one `step` later in its conversation, or 0."""
        return np.asarray(np.roll(values, -step, axis=-1) * self._has_neighbour[step])

    def question_before(self, values: Column) -> Column:
        """The value of the message before, if that asked something."""
        return self.neighbour(values * self.traits["asks"], -1)

    def best_within(self, values: Column, reach: int) -> Column:
        """The highest of each episode's value and its neighbours'."""
        return reduce(np.maximum, (self.neighbour(values, step) for step in _STEPS if abs(step) <= reach), values)

    def best_in_conversation(self, values: Column) -> Floats:
        return ranking.group_maxima(values.astype(np.float32), self.conversation)

    def sum_in_conversation(self, values: Column) -> Column:
        return np.asarray(np.bincount(self.conversation, values)[self.conversation])

    @cached_property
    def log_length(self) -> Floats:
        return np.log1p(self.traits["length"], dtype=np.float32)
