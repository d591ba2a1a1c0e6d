"""Arithmetic that docs search and memory search share."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Bytes = NDArray[np.int8]

_SCALE = 300.0  # components of a unit vector in hundreds of dimensions stay below 127 / 300
_CHUNK_ROWS = 512  # widened to floats at a time, so that the work stays in the processor's cache


def rarity(holders: int, total: int) -> float:
    """BM25's weight for a term that `holders` of `total` texts contain."""
    return math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))


def normalized(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


def softmax(scores: NDArray[np.floating]) -> NDArray[np.float64]:
    raised = np.exp(scores - scores.max(initial=-np.inf))
    return np.asarray(raised / raised.sum(), np.float64)


def quantize(vectors: Floats) -> Bytes:
    return np.asarray(np.clip(np.rint(vectors * _SCALE), -127, 127), np.int8)


def similarities(stored: Bytes, query: Floats) -> Floats:
    """The cosine between a unit vector, or each column of several, and each quantized row."""
    result = np.empty((len(stored), *query.shape[1:]), np.float32)
    for start in range(0, len(stored), _CHUNK_ROWS):
        rows = slice(start, start + _CHUNK_ROWS)
        result[rows] = stored[rows].astype(np.float32) @ query
    return result / np.float32(_SCALE)


def best(scores: NDArray[np.floating], count: int) -> list[int]:
    """The positions of the highest finite scores, highest first."""
    top = np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    return [int(at) for at in top[np.lexsort((top, -scores[top]))] if np.isfinite(scores[at])]


def id_list(joined: str | None) -> NDArray[np.int64]:
    """Row ids that the database joined with commas, which is many times faster than fetching a row for each."""
    return np.fromstring(joined, np.int64, sep=",") if joined else np.empty(0, np.int64)


def group_maxima(values: Floats, groups: NDArray[np.integer]) -> Floats:
    """For each value, the highest in its group."""
    highest = np.full(int(groups.max(initial=0)) + 1, -1.0, np.float32)
    np.maximum.at(highest, groups, values)
    return np.asarray(highest[groups])
