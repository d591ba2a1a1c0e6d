"""The two kinds of model that are fitted. Both are linear, and give weights for the features as they are."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Choice:
    """One choice among several rows, of which some are right."""

    features: Array
    is_right: NDArray[np.bool_]
    weight: float = 1.0


def softmax_weights(choices: list[Choice], penalty: float, seed: int) -> Array:
    """Makes it as likely as can be that a right row is chosen. That has local optima, so the start is seeded."""
    choices = [each for each in choices if each.is_right.any() and not each.is_right.all()]
    rows = np.concatenate([each.features - each.features.mean(axis=0) for each in choices])
    spread = spread_of(rows)
    rows, is_right = rows / spread, np.concatenate([each.is_right for each in choices])
    sizes, counts = np.array([len(each.is_right) for each in choices]), np.array([each.weight for each in choices])
    starts = np.cumsum(sizes) - sizes

    def loss(weights: Array) -> tuple[float, Array]:
        scores = rows @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        total, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts) + 1e-300
        slope = odds * (np.repeat(counts / total, sizes) - is_right * np.repeat(counts / right, sizes))
        return counts @ np.log(total / right) + penalty * weights @ weights, slope @ rows + 2 * penalty * weights

    start = np.random.default_rng(seed).normal(0, 0.01, rows.shape[1])
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B").x / spread)


def logistic_weights(rows: Array, is_true: NDArray[np.bool_], penalty: float) -> tuple[Array, float]:
    """The weights and the bias."""
    mean, spread = rows.mean(axis=0), spread_of(rows)
    standard = (rows - mean) / spread

    def loss(values: Array) -> tuple[float, Array]:
        weights, scores = values[1:], standard @ values[1:] + values[0]
        errors = expit(scores) - is_true
        total = np.logaddexp(0, scores).sum() - scores @ is_true + penalty * weights @ weights
        return total, np.concatenate([[errors.sum()], errors @ standard + 2 * penalty * weights])

    found = minimize(loss, np.zeros(rows.shape[1] + 1), jac=True, method="L-BFGS-B").x
    return found[1:] / spread, float(found[0] - (found[1:] / spread) @ mean)


def spread_of(rows: Array) -> Array:
    """Of each column, and 1 for one that never varies."""
    spread = rows.std(axis=0)
    return np.where(spread > 1e-9, spread, 1.0)
