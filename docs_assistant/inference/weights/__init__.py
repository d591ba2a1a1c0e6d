"""Fitted numbers, as JSON files in this folder. `python -m training.answers` makes them."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from pydantic import BaseModel

Features = Mapping[str, float]

KEYWORDS = "keywords"
"""Stands for the encoder's name where there is none."""


class Chance(BaseModel):
    """A logistic model."""

    weights: dict[str, float]
    bias: float

    def of(self, features: Features) -> float:
        return 0.5 + 0.5 * math.tanh((self.bias + weighted_sum(self.weights, features)) / 2)


class Fit(BaseModel):
    """Everything that was fitted for one encoder. Weights go by their features' names."""

    encoder: str
    identity: str
    """The `Encoder.identity` that it holds for."""
    passages: dict[str, float]
    """Which of a question's candidates holds the answer."""
    units: dict[str, float]
    """Which of that passage's sentences, commands and stanzas of code does."""
    covered: Chance
    """That the docs hold an answer somewhere."""
    right: Chance
    """That the reply has it, if they do."""
    on_topic: Chance
    """That the question is about what the docs are about."""
    answered_from: float
    """The confidence, which is `covered` times `right`, from which a reply is `answered`."""
    gap_below: float
    """The chance of being covered under which a question counts as a gap in the docs."""
    not_found_below: float
    """The chance of being on the topic under which nothing is shown."""


def weighted_sum(weights: Mapping[str, float], features: Features) -> float:
    return sum(weight * features[name] for name, weight in weights.items())


def file_of(encoder: str, ending: str = "json") -> Path:
    return Path(__file__).with_name(f"{encoder.rpartition('/')[2]}.{ending}")


@cache
def load(encoder: str) -> Fit:
    return Fit.model_validate_json(file_of(encoder).read_bytes())
