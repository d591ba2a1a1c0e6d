"""Floors for the quality of answers. Each lies a few questions below what was measured, since quantized models
differ a little between processors. Raise them when the figures rise."""

import asyncio
from dataclasses import replace
from pathlib import Path

import pytest

from docs_assistant import settings
from docs_assistant.agents.resources import Resources
from docs_assistant.evaluation import questions, scoring
from docs_assistant.inference import weights

OWN_SET = Path(__file__).parent
METRICS = ("hit@1", "hit@3", "answer", "screen", "answered", "right_if_answered", "found", "declined")
FLOORS = {
    "with_embeddings": dict(zip(METRICS, (81, 91, 70, 81, 58, 83, 89, 83), strict=True)),
    "keyword_only": dict(zip(METRICS, (54, 72, 45, 50, 33, 83, 75, 83), strict=True)),
}
LARGE_FLOORS = dict(zip(METRICS, (81, 95, 55, 71, 48, 80, 96, 90), strict=True))
SMALLER_SETS = ("httpx", "pagerduty", "poetry", "task")
"""These were in the fit, so their floors guard the code and say nothing of unseen docs."""


def below(floors, folders, variant="with_embeddings"):
    outcomes = []
    for folder in folders:
        chosen = {"pages": folder / "pages", **({"embeddings": "off"} if variant == "keyword_only" else {})}
        resources = Resources(replace(settings.load(), **chosen))
        outcomes += asyncio.run(scoring.ask_all(questions.read(folder / "questions.json"), resources))
    scores = scoring.percentages(outcomes)
    return {name: scores[name] for name, floor in floors.items() if scores[name] < floor}


@pytest.mark.parametrize("variant", FLOORS)
def test_answers_on_our_own_set(variant, embeddings):
    assert below(FLOORS[variant], [OWN_SET], variant) == {}


@pytest.mark.parametrize(
    ("variant", "feature"),
    [("with_embeddings", "meaning"), ("with_embeddings", "tokens"), ("keyword_only", "repeated_words")],
)
def test_the_floors_notice_a_feature_that_is_turned_round(variant, feature, embeddings, monkeypatch):
    used = weights.load(weights.KEYWORDS if variant == "keyword_only" else settings.DEFAULT_EMBEDDINGS).passages
    monkeypatch.setitem(used, feature, -used[feature])
    assert below(FLOORS[variant], [OWN_SET], variant)


def test_answers_on_real_docs(large_sets, embeddings):
    assert below(LARGE_FLOORS, [large_sets / "docs" / name for name in SMALLER_SETS]) == {}
