"""Finding episodes by words, meaning and time.

A first pass scores every episode from the indexes. A second reads the best of them and their neighbours, orders them
and leaves out what is unrelated. The features are in `relevance`, and every weight and threshold is in a `RecallFit`.
"""

import numpy as np
from sqlalchemy import Connection

from docs_assistant.inference.weights import recall as weights
from docs_assistant.inference.weights.recall import RecallFit
from docs_assistant.memory import episodes
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.relevance import first_pass, relatedness, second_pass
from docs_assistant.memory.relevance.evidence import Evidence, Meaning, gather
from docs_assistant.memory.relevance.search import Search, prepare, spoken_by
from docs_assistant.memory.relevance.shortlist import Shortlist
from docs_assistant.memory.relevance.timeline import Places
from docs_assistant.text import words

__all__ = ["Meaning", "Search", "prepare", "rank"]


def rank(
    connection: Connection, search: Search, meaning: Meaning | None, limit: int, fit: RecallFit | None = None
) -> list[Episode]:
    """Best first, and none for an unrelated query. `fit` is for trying other weights than the shipped ones."""
    if not search.timeline.size:
        return []
    if meaning and not meaning.store.has_vectors(search.scope):
        meaning = None
    if search.subject:
        fit = fit or weights.load(by_meaning=meaning is not None)
        numbers = _on_subject(connection, gather(connection, search, meaning), fit)[:limit].tolist()
    else:
        numbers = _latest(search)[:limit].tolist()
    found = episodes.numbered(connection, search.scope, numbers)
    return [found[number] for number in numbers if number in found]


def _latest(search: Search) -> Places:
    """For a query that asks for a time or a speaker alone."""
    line = search.timeline
    is_wanted = np.full(line.size, bool(search.speakers or search.period or words.terms(search.text)))
    if search.speakers:
        is_wanted &= spoken_by(line, search.speakers)
    if search.period:
        is_wanted &= search.in_period(line)
    oldest_first = np.argsort(line.traits["at"][is_wanted], kind="stable")
    return np.asarray(line.numbers[is_wanted][oldest_first[::-1]])


def _on_subject(connection: Connection, evidence: Evidence, fit: RecallFit) -> Places:
    """Given "last week", other weeks are searched only if that one has nothing."""
    search, scores = evidence.search, weights.scores(fit.first_pass, first_pass.features(evidence))
    if search.period and search.period.is_relative and (within := search.in_period(evidence.line)).any():
        numbers = _second_pass(Shortlist(connection, evidence, np.where(within, scores, -np.inf)), fit)
        if len(numbers):
            return numbers
    return _second_pass(Shortlist(connection, evidence, scores), fit)


def _second_pass(found: Shortlist, fit: RecallFit) -> Places:
    """Of equals, the later comes first."""
    if not (is_related := relatedness.admitted(found, fit.gate)).any():
        return np.empty(0, np.int64)
    scores = weights.scores(fit.second_pass, second_pass.features(found))
    order = np.lexsort((-found.line.traits["at"][found.candidates], -scores))
    return found.numbers[order[is_related[order]]]
