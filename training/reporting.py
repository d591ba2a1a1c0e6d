"""Tables of what came of labelled questions."""

from itertools import pairwise

from docs_assistant.evaluation import scoring
from docs_assistant.evaluation.scoring import Outcome

_BANDS = (0, 0.2, 0.35, 0.5, 0.65, 0.8, 1)


def figures(groups: dict[str, list[Outcome]]) -> None:
    """`eval`'s figures, with `declined` for the questions near the topic alone; then the shares that are gaps."""
    print(f"{'':16}questions  {'  '.join(scoring.METRICS)}  gap if answerable  gap if near")
    for name, outcomes in groups.items():
        answerable = [each for each in outcomes if each.question.pages]
        near = [each for each in outcomes if not (each.question.pages or each.question.is_off_topic)]
        scores = scoring.percentages(outcomes) | scoring.percentages(near)
        cells = [f"{scores.get(metric, float('nan')):{len(metric)}.1f}" for metric in scoring.METRICS]
        if answerable:
            print(f"{name:16}{len(answerable):9}  {'  '.join(cells)}  {_gaps(answerable):17.1f}  {_gaps(near):11.1f}")


def calibration(outcomes: list[Outcome]) -> None:
    """A reply to an unanswerable question counts as wrong."""
    rated = [(each.answer.confidence, each.marks.get("answer", False)) for each in outcomes if each.answer]
    for low, high in pairwise(_BANDS):
        if band := [is_right for confidence, is_right in rated if confidence is not None and low < confidence <= high]:
            print(f"Confidence {low:.2f} to {high:.2f}: {100 * sum(band) / len(band):.0f}% right, of {len(band)}")


def _gaps(outcomes: list[Outcome]) -> float:
    return 100 * sum(bool(each.answer and each.answer.docs_gap) for each in outcomes) / max(len(outcomes), 1)
