"""Which of several docs sets a question is for. `python -m training.choosing` fits the weights."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from docs_assistant.inference import weights
from docs_assistant.inference.weights import Features
from docs_assistant.library import terms
from docs_assistant.library.retrieval.candidates import Candidate
from docs_assistant.text.product_names import name_pattern, without_longer_names

NEAREST = 5
_CLOSE_FEATURES = ("word_share", "phrases", "exact_names", "meaning", "asking_tokens", "unit_tokens")


class Fit(BaseModel):
    glance: dict[str, float]
    """Which sets are worth searching."""
    close: dict[str, float]
    """Which of those it is, by their best passages too."""


def file_of(encoder: str) -> Path:
    return weights.file_of(encoder, "choosing.json")


@cache
def load(encoder: str) -> Fit:
    return Fit.model_validate_json(file_of(encoder).read_bytes())


@dataclass(frozen=True)
class Glance:
    """What one set's index tells of a question before any passage is read."""

    name: str
    size: int
    holders: Mapping[str, int]
    """In how many passages each term stands, for those that do."""
    nearest: Sequence[float] | None
    """The similarities of its nearest passages, highest first. None if it has no vectors."""

    def share(self, term: str) -> float:
        return self.holders.get(term, 0) / max(self.size, 1)


def glance_features(asked: Sequence[str], naming: str, glances: Sequence[Glance]) -> list[Features]:
    """`naming` is the text in which a product may be named."""
    evenness = 1 / math.sqrt(max(len(asked), 1))
    known = [term for term in asked if any(term in each.holders for each in glances)]
    overall = {term: sum(each.share(term) for each in glances) / len(glances) for term in known}
    rows: list[Features] = []
    for glance in glances:
        # A small set's counts say little, so each term starts from its share among all the sets.
        shares = [(glance.holders.get(term, 0) + 20 * overall[term]) / (glance.size + 20) for term in known]
        row = {
            "words": evenness * sum(map(math.log, shares)),
            "known_words": evenness * sum(term in glance.holders for term in known),
            "size": math.log(min(max(glance.size, 20), 2000)),
            **_naming_features(naming, glance, glances),
        }
        if glance.nearest is not None:
            row |= {"nearest": max(glance.nearest, default=0), "few_nearest": sum(glance.nearest[:NEAREST]) / NEAREST}
        rows.append(row)
    return rows


def close_features(candidates: Sequence[Candidate]) -> Features:
    """`candidates` are one set's, best first, and at least one."""
    best = candidates[0].features
    total = float(np.logaddexp.reduce([each.score for each in candidates[:NEAREST]]))
    return {"scores": total} | {f"best_{name}": best[name] for name in _CLOSE_FEATURES if name in best}


def _naming_features(text: str, own: Glance, glances: Sequence[Glance]) -> Features:
    """A product may be called by an everyday word. Other sets' docs then use it too, and it follows "a" or "the"."""
    name, text = name_pattern(own.name), without_longer_names(text, own.name, (each.name for each in glances))
    if not re.search(name, text):
        return {"named": 0, "named_as_place": 0, "named_as_noun": 0, "name_is_common": 0}
    parts, others = terms.of(own.name), [each for each in glances if each is not own]
    users = sum(bool(parts) and all(each.share(term) > 0.002 for term in parts) for each in others)
    return {
        "named": 1,
        "named_as_place": bool(re.search(rf"(?i:\b(?:in|with|for|on|using) ){name}|^\W*{name}|\({name}\)", text)),
        "named_as_noun": not re.search(rf"(?i:(?<!\ba )(?<!\ban )(?<!\bthe )(?<!\bmy )(?<!\bone )){name}", text),
        "name_is_common": users / (users + 1),
    }
