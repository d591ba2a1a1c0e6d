"""Fitting what counts as related: the two chances, and the threshold of each."""

from dataclasses import dataclass, replace

import numpy as np

from docs_assistant.inference.weights import Chance
from docs_assistant.inference.weights.recall import Columns, Gate, chances
from docs_assistant.memory.relevance import relatedness
from docs_assistant.memory.relevance.shortlist import Shortlist
from docs_assistant.memory.relevance.timeline import Flags
from training.regression import logistic_weights
from training.remembering.examples import Example

_PENALTY = 1.0
_STRAYS_FOR_AN_ANSWER = 4  # showing so many unrelated messages is as bad as hiding one answer
_FALSE_FINDS = 0.2  # the share of unrelated queries that may find something
_THRESHOLDS = np.linspace(0.01, 0.99, 99).round(2).tolist()


@dataclass(frozen=True)
class _Case:
    """One query's candidates."""

    features: Columns
    is_answer: Flags
    is_stray: Flags
    """Beside the point of a related query. In a long conversation, turns that are not evidence may still be on it."""
    has_evidence: Flags
    has_a_word: Flags
    has_all_words: bool
    is_related: bool


def fit(shortlists: list[tuple[Example, Shortlist]], seed: int) -> Gate:
    sizes = [found.search.timeline.size for _, found in shortlists]
    span, chance = (min(sizes), max(sizes)), np.random.default_rng(seed)
    cases = [_case(example, found, span) for example, found in shortlists]
    cases = [_without_speaker(each) if chance.random() < 0.5 else each for each in cases]
    episode, episode_from = _for_episodes(cases)
    showing = [
        each
        for each in cases
        if (each.has_a_word | (each.has_evidence & (chances(episode, each.features) >= episode_from))).any()
    ]
    anything, anything_from = _for_queries(showing, sum(not each.is_related for each in cases))
    return Gate(
        memory_sizes=span, anything=anything, anything_from=anything_from, episode=episode, episode_from=episode_from
    )


def _case(example: Example, found: Shortlist, sizes: tuple[int, int]) -> _Case:
    is_answer, is_related = example.is_answer(found.numbers), bool(example.query.evidence)
    is_stray = ~is_answer & (is_related and not example.history.is_long)
    rules = relatedness.has_evidence(found), relatedness.has_a_word(found), relatedness.has_all_words(found)
    return _Case(relatedness.features(found, sizes), is_answer, is_stray, *rules, is_related)


def _without_speaker(case: _Case) -> _Case:
    """Nearly all questions on long conversations name a speaker. A large memory must answer others too."""
    return replace(case, features={**case.features, "names_speaker": np.zeros(len(case.is_answer), np.float32)})


def _for_episodes(cases: list[_Case]) -> tuple[Chance, float]:
    features = {name: np.concatenate([each.features[name] for each in cases]) for name in cases[0].features}
    is_answer, is_stray = np.concatenate([c.is_answer for c in cases]), np.concatenate([c.is_stray for c in cases])
    is_labelled = is_answer | is_stray
    model = _chance({name: column[is_labelled] for name, column in features.items()}, is_answer[is_labelled])
    is_at_stake = np.concatenate([each.has_evidence & ~each.has_a_word for each in cases])
    worth, found = is_at_stake * (_STRAYS_FOR_AN_ANSWER * is_answer - 1 * is_stray), chances(model, features)
    return model, max(_THRESHOLDS, key=lambda threshold: worth[found >= threshold].sum())


def _for_queries(cases: list[_Case], unrelated: int) -> tuple[Chance, float]:
    """`cases` are those that would find something, and `unrelated` counts the others too."""
    rows = [relatedness.highest(each.features) for each in cases]
    features = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
    is_related = np.array([each.is_related for each in cases])
    model = _chance(features, is_related)
    found = np.where([each.has_all_words for each in cases], 1, chances(model, features))[~is_related]
    strict_enough = (each for each in _THRESHOLDS if (found >= each).sum() <= _FALSE_FINDS * unrelated)
    return model, next(strict_enough, _THRESHOLDS[-1])


def _chance(features: Columns, is_true: Flags) -> Chance:
    weights, bias = logistic_weights(np.column_stack(list(features.values())).astype(float), is_true, _PENALTY)
    return Chance(weights=dict(zip(features, weights.round(4).tolist(), strict=True)), bias=round(bias, 4))
