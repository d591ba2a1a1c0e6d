"""From examples to a `RecallFit`. Each stage is fitted on what the one before it gives."""

import numpy as np
from sqlalchemy import Connection

from docs_assistant.inference.weights.recall import Columns, RecallFit, scores
from docs_assistant.memory.relevance import first_pass, second_pass
from docs_assistant.memory.relevance.shortlist import Shortlist
from docs_assistant.memory.relevance.timeline import Places
from training.remembering import gate, ranker
from training.remembering.examples import Example

_FIRST_PENALTY = 3.0
_SECOND_PENALTY = 6.0


def fit(connection: Connection, examples: list[Example], encoder: str, seed: int) -> RecallFit:
    examples = [each for each in examples if each.evidence.search.subject]
    cheap = [(each, first_pass.features(each.evidence)) for each in examples]
    first = ranker.fit(
        [_ranking(each, features, each.evidence.line.numbers) for each, features in cheap if _is_ranked(each)],
        _FIRST_PENALTY,
    )
    shortlists = [(each, Shortlist(connection, each.evidence, scores(first, features))) for each, features in cheap]
    second = ranker.fit(
        [
            _ranking(each, second_pass.features(found), found.numbers)
            for each, found in shortlists
            if each.answers and _is_ranked(each)
        ],
        _SECOND_PENALTY,
    )
    return RecallFit(encoder=encoder, first_pass=first, second_pass=second, gate=gate.fit(shortlists, seed))


def _is_ranked(example: Example) -> bool:
    """A joined history repeats its users' queries. It is there for the gate, which goes by a memory's size."""
    return not example.history.is_joined


def _ranking(example: Example, features: Columns, numbers: Places) -> ranker.Ranking:
    """A query's answers share a gain of 1, as in recall@10."""
    gains = example.is_answer(numbers) / max(len(example.query.evidence), 1)
    return ranker.Ranking(features, gains.astype(np.float32))
