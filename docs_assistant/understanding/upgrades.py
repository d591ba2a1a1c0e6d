"""Whether a question asks what changed between versions, and which. `python -m training.upgrades` fits the weights."""

import re
from collections import defaultdict
from dataclasses import asdict, dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel

from docs_assistant.inference import weights
from docs_assistant.inference.weights import Chance
from docs_assistant.text import words
from docs_assistant.text.version_numbers import NUMBER

FILE = Path(weights.__file__).with_name("upgrades.json")
_NUMBER = re.compile(rf"(?i)(?<![\w.:/])(?<!\w-)v?({NUMBER})(?![\w%/]|[.:]\w)")
_STARTS_FROM = re.compile(r"(?i)\b(?:since|from|after) (?:\S+ )?$")
_MOST_WORDS = 40


class Fit(BaseModel):
    asks: Chance
    """By a question's words and pairs of words."""
    frame: list[str]
    """The terms with which such a question is put. Any others are its topic."""


@dataclass(frozen=True)
class Upgrade:
    old: str | None
    new: str | None
    topic: str

    @property
    def versions(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.old, self.new)))

    def as_arguments(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}


@cache
def load() -> Fit:
    return Fit.model_validate_json(FILE.read_bytes())


def features(question: str) -> set[str]:
    """All numbers count as the same word."""
    said = ["<start>", *map(words.stem, re.findall(r"[^\W\d_]+|#|->|→", _NUMBER.sub("#", question.lower()))), "<end>"]
    return {*said[1:-1], *map(" ".join, pairwise(said)), f"{min(said.count('#'), 2)} numbers"}


def chance(question: str, fit: Fit) -> float:
    if len(question.split()) > _MOST_WORDS:
        return 0.0
    return fit.asks.of(defaultdict(float, dict.fromkeys(features(question), 1.0)))


def read(question: str, fit: Fit) -> Upgrade:
    """Of a question that does ask it, and that has no product's name in it."""
    found = list(_NUMBER.finditer(question))
    topic = " ".join(each for each in _NUMBER.sub("", question).split() if set(words.terms(each)).difference(fit.frame))
    old, new = (found[0][1], found[-1][1]) if len(found) > 1 else (None, found[0][1] if found else None)
    if len(found) == 1 and _STARTS_FROM.search(question[: found[0].start()]):
        old, new = new, None
    return Upgrade(old, new, topic.strip("?.!,"))
