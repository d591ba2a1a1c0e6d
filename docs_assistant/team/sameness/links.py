"""What ties each word of one question to each word of another, before anything is fitted."""

from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docs_assistant.inference.ranking import Floats, normalized
from docs_assistant.team.sameness.wording import Wording

Flags = NDArray[np.bool_]


class Links(NamedTuple):
    between: Floats
    """By word of the one question, word of the other, and kind of likeness."""
    one: Floats
    """For each word, its traits and how it stands to the two questions as wholes."""
    other: Floats
    whole: Floats
    """How alike the questions are, and the words that only one of them has."""


def links_of(one: Wording, other: Wording) -> Links:
    stems = np.equal.outer(one.stems, other.stems)
    spelt = np.array([[_spelt_alike(own, each) for each in other.words] for own in one.words])
    edged = np.pad(stems, 1)
    edged[0, 0] = edged[-1, -1] = True
    likenesses = [
        stems,
        *spelt.transpose(2, 0, 1),
        np.equal.outer(one.chunks, other.chunks),
        _initials(one, other) | _initials(other, one).T,
        edged[:-2, :-2],
        edged[2:, 2:],
        _crossed(stems & np.outer(one.is_content, other.is_content)),
        *one.vectors @ other.vectors.swapaxes(1, 2),
    ]
    rests = _rest(one, stems), _rest(other, stems.T)
    return Links(
        np.stack(likenesses, axis=-1).clip(0).astype(np.float32),
        _standing(one, other, rests[1]),
        _standing(other, one, rests[0]),
        np.array([one.pooled @ other.pooled, *(rests[0] * rests[1]).sum(axis=-1)], np.float32),
    )


def _rest(wording: Wording, is_tied: Flags) -> Floats:
    """By layer, a vector for the words that the other question lacks."""
    is_shared = is_tied.any(axis=1)
    return normalized(((0.3 + 0.7 * wording.is_content) * ~is_shared).astype(np.float32) @ wording.vectors)


def _standing(own: Wording, other: Wording, their_rest: Floats) -> Floats:
    to_wholes = own.vectors[:1] @ np.stack([own.pooled, other.pooled], axis=-1)
    return np.hstack([own.traits, *to_wholes, *(own.vectors @ their_rest[..., None])])


def _crossed(is_tied: Flags) -> Flags:
    """The ties between words that have changed places with others."""
    rows, columns = np.nonzero(is_tied)
    crossed = np.zeros_like(is_tied)
    crossed[rows, columns] = (np.subtract.outer(rows, rows) * np.subtract.outer(columns, columns) < 0).any(axis=1)
    return crossed


@lru_cache(50_000)
def _spelt_alike(one: str, other: str) -> tuple[float, ...]:
    if one == other:
        return 1, 1, 1, 1, 0
    short, long = sorted((one, other), key=lambda word: (len(word), word))
    if not (short + long).isalpha() or len(set(short) & set(long)) < 2:
        return 0, 0, 0, 0, 0
    is_typo = len(long) > 3 and not _shortened(short).isdisjoint(_shortened(long))
    letters = SequenceMatcher(None, short[:30], long[:30]).ratio()
    return 0, max(2 * letters - 1, 0), is_typo, long.startswith(short), len(short) > 2 and long.endswith(short)


def _shortened(word: str) -> set[str]:
    return {word[:at] + word[at + 1 : 30] for at in range(min(len(word), 30) + 1)}


def _initials(one: Wording, other: Wording) -> Flags:
    """Where a word of the one is made of the first letters of several of the other's."""
    found = np.zeros((len(one.words), len(other.words)), bool)
    initials = "".join(word[0] for word in other.words)
    for row, word in zip(found, one.words, strict=True):
        if len(word) > 1 and (start := initials.find(word)) >= 0:
            row[start : start + len(word)] = True
    return found
