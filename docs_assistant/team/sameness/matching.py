"""Finding the known question that a new one repeats. These calls block."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from docs_assistant.inference import weights
from docs_assistant.inference.encoder import Encoder
from docs_assistant.inference.ranking import Floats, best
from docs_assistant.settings import DEFAULT_EMBEDDINGS
from docs_assistant.team.sameness import fit, wording
from docs_assistant.text import words

_MOST_READ = 5


@dataclass(frozen=True)
class Known:
    question: str
    vector: Floats | None
    """From `vector_of`. None if it was made with no encoder, or another one."""


class Match(NamedTuple):
    at: int
    """Its place among the known questions."""
    chance: float
    is_same: bool
    """If not, it only may be."""


class Outline(NamedTuple):
    """What is compared without reading a question."""

    text: str
    spelling: str
    terms: frozenset[str]


def vector_of(question: str, encoder: Encoder, product: str = "") -> Floats:
    return encoder.embed_query(wording.without_product(question, product))


def closest(question: str, known: Sequence[Known], encoder: Encoder | None, product: str = "") -> Match | None:
    """None if no known question may be the same. Of several in the very same words, it gives the first."""
    asked = outline(question, product)
    if not known or not asked.spelling:
        return None
    outlines = [outline(each.question, product) for each in known]
    if (at := _in_same_words(question, asked, known, outlines)) is not None:
        return Match(at, 1.0, True)
    fitted, encoder = _fit_for(encoder)
    new = wording.read(asked.text, encoder)
    near = nearness(asked, new.pooled, outlines, [each.vector if encoder else None for each in known])
    read = {
        at: wording.read(outlines[at].text, encoder) for at in best(near, _MOST_READ) if near[at] >= fitted.near_from
    }
    chances = {at: fitted.chance(new, each) for at, each in read.items() if new.words and each.words}
    at = max(chances, key=chances.__getitem__, default=None)
    if at is None or chances[at] < fitted.maybe_from:
        return None
    return Match(at, chances[at], chances[at] >= fitted.same_from)


@lru_cache(20_000)
def outline(question: str, product: str) -> Outline:
    text = wording.without_product(question, product)
    return Outline(text, wording.spelling(text), frozenset(words.terms(text)))


def nearness(asked: Outline, vector: Floats, outlines: Sequence[Outline], vectors: Sequence[Floats | None]) -> Floats:
    """For each known question, its share of terms in common or its cosine, whichever is higher."""
    size = len(asked.terms)
    near = np.array(
        [2 * len(asked.terms & each.terms) / (size + len(each.terms) or 1) for each in outlines], np.float32
    )
    usable = {at: each for at, each in enumerate(vectors) if each is not None and each.shape == vector.shape}
    if usable:
        near[list(usable)] = np.maximum(near[list(usable)], np.array(list(usable.values())) @ vector)
    return near


def _in_same_words(question: str, asked: Outline, known: Sequence[Known], outlines: Sequence[Outline]) -> int | None:
    """Other punctuation can hide the product's name, so the questions are also compared with it."""
    whole = outline(question, "").spelling
    with_name = (at for at, each in enumerate(known) if outline(each.question, "").spelling == whole)
    without = (at for at, each in enumerate(outlines) if each.spelling == asked.spelling)
    return next(with_name, next(without, None))


def _fit_for(encoder: Encoder | None) -> tuple[fit.Fit, Encoder | None]:
    """An encoder that the networks were not fitted on is of no use to them."""
    if encoder and encoder.identity == (fitted := fit.load(fit.file_of(DEFAULT_EMBEDDINGS))).identity:
        return fitted, encoder
    return fit.load(fit.file_of(weights.KEYWORDS)), None
