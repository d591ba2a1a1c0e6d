"""The thresholds for fitted networks, from questions on products that those have not seen."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from docs_assistant.inference.encoder import Encoder
from docs_assistant.team.sameness import matching, wording
from docs_assistant.team.sameness.fit import Fit
from training.sameness.examples import blocks_in

CALIBRATION = Path(__file__).with_name("calibration.txt")
_NEIGHBOURS_TAKEN, _NEIGHBOURS_MENTIONED = 0.02, 0.1
_TAKEN_BY_SPELLING = 0.01
"""Lower, since what spelling tells carries over less well to other products."""
_PARAPHRASES_UNREAD = 0.005


def calibrated(fitted: Fit, encoder: Encoder | None) -> Fit:
    rows = []
    for product, ((first, *same), *others) in blocks_in(CALIBRATION):
        for text in (*same, *(each for line in others for each in line)):
            outlines = [matching.outline(each, product) for each in (text, first)]
            one, other = (wording.read(each.text, encoder) for each in outlines)
            [near] = matching.nearness(outlines[0], one.pooled, outlines[1:], [other.pooled])
            rows.append((text in same, near, fitted.chance(one, other)))
    is_same, near, chances = map(np.array, zip(*rows, strict=True))
    near_from = max(float(np.quantile(near[is_same], _PARAPHRASES_UNREAD)), 0.01)
    neighbours = (chances * (near >= near_from))[~is_same]
    taken = _NEIGHBOURS_TAKEN if encoder else _TAKEN_BY_SPELLING
    same_from, maybe_from = np.quantile(neighbours, [1 - taken, 1 - _NEIGHBOURS_MENTIONED])
    return replace(fitted, near_from=near_from, maybe_from=maybe_from, same_from=same_from)
