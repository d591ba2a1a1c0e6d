"""A linear ranker that is to put every answer among the first few, where `training.regression` wants one first."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from docs_assistant.inference.ranking import Floats
from docs_assistant.inference.weights.recall import Columns
from training.regression import Array, spread_of

_TOLERATED = 5  # an answer is in trouble once about so many wrong rows score as high


@dataclass(frozen=True)
class Ranking:
    features: Columns
    gains: Floats
    """What finding each row is worth, and 0 for a wrong one."""


def fit(rankings: list[Ranking], penalty: float) -> dict[str, float]:
    """Each answer competes with its ranking's wrong rows, and never with another answer. The loss is convex."""
    rankings = [each for each in rankings if each.gains.any() and not each.gains.all()]
    names = list(rankings[0].features)
    rows = np.column_stack([np.concatenate([each.features[name] for each in rankings]) for name in names]).astype(float)
    spread = spread_of(rows)
    rows = (rows - rows.mean(axis=0)) / spread
    gains, sizes = np.concatenate([each.gains for each in rankings]), [len(each.gains) for each in rankings]
    starts = np.cumsum(sizes) - sizes

    def per_ranking(combine: np.ufunc, values: Array) -> Array:
        return np.repeat(combine.reduceat(values, starts), sizes)

    def loss(weights: Array) -> tuple[float, Array]:
        scores = rows @ weights
        odds = np.exp(scores - per_ranking(np.maximum, scores)) + 1e-300
        wrong = odds * (gains == 0) / _TOLERATED
        rivals = per_ranking(np.add, wrong)
        pull = gains / (odds + rivals)
        slope = wrong * per_ranking(np.add, pull) - pull * rivals
        return gains @ np.log1p(rivals / odds) + penalty * weights @ weights, slope @ rows + 2 * penalty * weights

    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, (found / spread).round(4).tolist(), strict=True))
