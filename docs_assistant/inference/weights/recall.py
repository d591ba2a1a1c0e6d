"""Fitted numbers for searching memory. `python -m training.recall` makes them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from docs_assistant.inference.ranking import Floats
from docs_assistant.inference.weights import Chance

Columns = Mapping[str, NDArray[Any]]
"""Each feature's values for several episodes."""


class Gate(BaseModel):
    """What counts as related to a query."""

    memory_sizes: tuple[int, int]
    """The fewest and the most episodes that it was fitted on. Any other size counts as the nearer of these."""
    anything: Chance
    """That memory holds something on the query's subject."""
    anything_from: float
    """The chance under which nothing is found."""
    episode: Chance
    """That one episode is on that subject, if any is."""
    episode_from: float
    """The chance under which it is left out."""


class RecallFit(BaseModel):
    """Everything that was fitted for one encoder. Weights go by their features' names."""

    encoder: str
    first_pass: dict[str, float]
    """Which episodes are worth reading."""
    second_pass: dict[str, float]
    """Which of those hold the answer."""
    gate: Gate


def scores(weights: Mapping[str, float], features: Columns) -> Floats:
    return np.asarray(sum(np.float32(weight) * features[name] for name, weight in weights.items()), np.float32)


def chances(model: Chance, features: Columns) -> Floats:
    """`Chance.of`, for several episodes at once."""
    return np.asarray(0.5 + 0.5 * np.tanh((model.bias + scores(model.weights, features)) / 2), np.float32)


def file_of(*, by_meaning: bool) -> Path:
    return Path(__file__).with_name(f"recall-{'meaning' if by_meaning else 'keywords'}.json")


@cache
def load(*, by_meaning: bool) -> RecallFit:
    """Any encoder goes by the default one's weights, since every encoder's cosines are centred alike."""
    return RecallFit.model_validate_json(file_of(by_meaning=by_meaning).read_bytes())
