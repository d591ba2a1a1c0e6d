"""`eval`."""

from argparse import Namespace
from pathlib import Path

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console
from docs_assistant.errors import AssistantError, InputError
from docs_assistant.evaluation import questions, scoring
from docs_assistant.evaluation.scoring import METRICS, Outcome
from docs_assistant.text.strings import listed

_USUAL_METRIC = "hit@3"


async def evaluate(options: Namespace, resources: Resources) -> None:
    thresholds = dict(map(_threshold, options.fail_under))
    outcomes = await scoring.ask_all(questions.read(Path(options.questions)), resources)
    scores, misses = scoring.percentages(outcomes), [each for each in outcomes if each.missed]
    if options.json:
        console.emit({"questions": len(outcomes), **scores, "misses": list(map(_record, misses))})
    else:
        for miss in misses:
            expected, found = (", ".join(pages) or "nothing" for pages in (miss.question.pages, miss.pages[:3]))
            console.say(f"Missed {listed(miss.missed)}: {miss.question.question}")
            console.say(f"  {miss.status}; expected {expected}; found {found}")
        console.say()
        rows = [(name, f"{score:g}%", METRICS[name]) for name, score in scores.items()]
        console.table(rows, ("METRIC", "SCORE", "MEANING"))
    if low := [
        f"{name} is {scores.get(name, 0):g}%, under {least:g}%"
        for name, least in thresholds.items()
        if scores.get(name, 0) < least
    ]:
        raise AssistantError(f"{listed(low)}. Mend the docs for the misses above, or lower --fail-under.")


def _record(miss: Outcome) -> dict[str, object]:
    about = {"question": miss.question.question, "missed": miss.missed, "status": miss.status}
    return {**about, "expected": miss.question.pages, "found": miss.pages[:3]}


def _threshold(text: str) -> tuple[str, float]:
    name, _, number = text.removesuffix("%").rpartition("=")
    if (name or _USUAL_METRIC) not in METRICS or not number.replace(".", "", 1).isdecimal():
        raise InputError(
            f"--fail-under {text} is wrong. Give PERCENT, or METRIC=PERCENT with one of: {', '.join(METRICS)}."
        )
    return name or _USUAL_METRIC, float(number)
