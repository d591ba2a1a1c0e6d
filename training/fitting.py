"""From labelled questions to a `Fit`: the passages' weights, the units', and then the chances that rest on both."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from docs_assistant.evaluation.questions import LabelledQuestion
from docs_assistant.inference.weights import Chance, Features, Fit
from docs_assistant.library.features import answers, passages, units
from docs_assistant.library.quotes import quoting
from docs_assistant.library.retrieval.shortlist import Shortlist
from docs_assistant.library.scoring import finding, search
from docs_assistant.library.splitting.passages import Passage
from training.regression import Array, Choice, logistic_weights, softmax_weights

PENALTY = 8.0
"""On the squares of the weights, with each feature scaled to a spread of 1."""
PAGE_WEIGHT = 0.3
"""How much finding a listed page counts, beside finding the passage that holds the answer."""
RIGHT_IF_ANSWERED = 0.82
"""`answered` starts at the confidence from which this share of the replies to answerable questions is right."""
WRONGLY_DISMISSED = 0.025
WRONGLY_GAPS = 0.1
"""The shares of answerable questions that may be `not_found`, and may be listed as gaps."""


@dataclass
class Example:
    question: LabelledQuestion
    found: Shortlist
    product: str

    @property
    def has_meaning(self) -> bool:
        return self.found.query.meaning is not None

    @cached_property
    def passage_features(self) -> list[Features]:
        wanted = passages.ALL if self.has_meaning else passages.BY_WORDS
        return [search.features_of(self.found, each, wanted) for each in self.found.readings]

    @cached_property
    def passage_choices(self) -> list[Choice]:
        rows, shown = _matrix(self.passage_features), [each.passage for each in self.found.readings]
        listed, holding = (np.array(list(map(test, shown)), bool) for test in (self._is_listed, self._holds_answer))
        return [Choice(rows, holding), Choice(rows, listed, PAGE_WEIGHT)]

    @cached_property
    def unit_choices(self) -> list[Choice]:
        wanted = (units.ALL if self.has_meaning else units.BY_WORDS).values()
        holding = [each for each in self.found.readings if self._holds_answer(each.passage)]
        return [
            Choice(
                np.column_stack([feature(self.found.query, each) for feature in wanted]).astype(float),
                np.array([self.question.is_answered_by(unit.text) for unit in each.units]),
                1 / len(holding),
            )
            for each in holding
        ]

    def outcome(self, fit: Fit) -> tuple[Features, bool] | None:
        """The features of the answer that it gets, and whether that is right. None if nothing is found."""
        if not (ranked := search.ranked(self.found, fit, self.passage_features)):
            return None
        attempt = finding.attempt(self.found, ranked, self.product, fit)
        wanted = answers.ALL if self.has_meaning else answers.BY_WORDS
        reply = " ".join(f"{quoting.label(each.passages[0].heading)} {each.text}" for each in attempt.quote.pieces)
        return {name: float(feature(attempt)) for name, feature in wanted.items()}, self.question.is_answered_by(reply)

    def _is_listed(self, passage: Passage) -> bool:
        return bool({passage.page, passage.host} & set(self.question.pages)) and not passage.is_history

    def _holds_answer(self, passage: Passage) -> bool:
        return self._is_listed(passage) and self.question.is_answered_by(f"{passage.heading} {passage.text}")


def fit(examples: list[Example], encoder: str, identity: str, seed: int) -> Fit:
    has_meaning = examples[0].has_meaning
    of_passages = softmax_weights([one for each in examples for one in each.passage_choices], PENALTY, seed)
    of_units = softmax_weights([one for each in examples for one in each.unit_choices], PENALTY, seed)
    unfitted = Chance(weights={}, bias=0)
    ranker = Fit(
        encoder=encoder,
        identity=identity,
        passages=_named(passages.ALL if has_meaning else passages.BY_WORDS, of_passages),
        units=_named(units.ALL if has_meaning else units.BY_WORDS, of_units),
        right=unfitted,
        covered=unfitted,
        on_topic=unfitted,
        answered_from=0,
        gap_below=0,
        not_found_below=0,
    )
    asked = [(each.question, *outcome) for each in examples if (outcome := each.outcome(ranker))]
    features = [features for _, features, _ in asked]
    is_right = np.array([is_right for _, _, is_right in asked])
    is_answerable = np.array([bool(question.pages) for question, _, _ in asked])
    is_off_topic = np.array([question.is_off_topic for question, _, _ in asked])

    right, right_chances = _chance(features, is_right, is_answerable)
    covered, covered_chances = _chance(features, is_answerable, np.ones(len(asked), bool))
    on_topic, topic_chances = _chance(features, is_answerable, is_answerable | is_off_topic)
    thresholds = {
        "answered_from": _least_sure((covered_chances * right_chances)[is_answerable], is_right[is_answerable]),
        "gap_below": _rounded(np.quantile(covered_chances[is_answerable], WRONGLY_GAPS)),
        "not_found_below": _rounded(np.quantile(topic_chances[is_answerable], WRONGLY_DISMISSED)),
    }
    return ranker.model_copy(update={"right": right, "covered": covered, "on_topic": on_topic, **thresholds})


def _chance(features: list[Features], is_true: NDArray[np.bool_], is_used: NDArray[np.bool_]) -> tuple[Chance, Array]:
    """The model, and its chance for each of the rows."""
    weights, bias = logistic_weights(_matrix(features)[is_used], is_true[is_used], PENALTY)
    model = Chance(weights=_named(features[0], weights), bias=_rounded(bias))
    return model, np.array([model.of(each) for each in features])


def _least_sure(confidences: Array, is_right: NDArray[np.bool_]) -> float:
    """Never under a half, since `answered` means probably right."""
    order = np.argsort(-confidences)
    precision = np.cumsum(is_right[order]) / np.arange(1, len(order) + 1)
    return _rounded(max(confidences[order][precision >= RIGHT_IF_ANSWERED].min(initial=1), 0.5))


def _matrix(rows: list[Features]) -> Array:
    return np.array([list(each.values()) for each in rows], float)


def _named(names: Collection[str], weights: Array) -> dict[str, float]:
    return {name: _rounded(weight) for name, weight in zip(names, weights, strict=True)}


def _rounded(value: float) -> float:
    return round(float(value), 3)
