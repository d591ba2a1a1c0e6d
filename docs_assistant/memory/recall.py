"""Finding episodes by words, meaning and time.

A message means little alone: an answer often lacks its question's words. So the score sums evidence from the
message, its neighbours and its whole conversation. docs/benchmarks.md says how the weights were fitted.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from docs_assistant.inference import ranking
from docs_assistant.inference.ranking import Floats
from docs_assistant.memory import episodes, periods, wordindex
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.scopes import Kind, Scope
from docs_assistant.text import words
from docs_assistant.text.vocabulary import TALKING_TERMS

_MAX_TERMS = 24
_DAY = 86_400
_NEIGHBOURS = {-1: 0.8, 1: 0.6, -2: 0.6, 2: 0.5}  # how much a term counts when it stands so many messages away
_RELATED_SIMILARITY = 0.27
_RELATED_COVERAGE = 0.5
_RELATED_COVERAGE_ALONE = 0.34  # without embeddings, words are all there is to go by
_CLOSE_SIMILARITY = 0.15
_MEANING_SCALE = 1.5  # set by hand: the weights below date from an encoder that put related texts nearer
_SMALL = 50  # up to so many episodes, weak evidence would only let in noise
_NEVER_THE_SUBJECT = frozenset(words.terms("ask tell told say said talk discuss mention remember remind earlier"))


class _Timeline:
    """A scope's episodes in conversation order, which is not the order of arrival once a session is resumed."""

    def __init__(self, traits: NDArray[np.void]) -> None:
        alive = np.flatnonzero(traits["alive"])
        self.numbers = alive[np.argsort(traits["conversation"][alive], kind="stable")]
        self.traits = {name: traits[name][self.numbers] for name in episodes.TRAITS.names or ()}
        self.conversation = self.traits["conversation"]
        self.size = len(self.numbers)
        self._total = len(traits)
        self._together = {step: np.roll(self.conversation, -step) == self.conversation for step in _NEIGHBOURS}
        for step, together in self._together.items():
            together[slice(-step, None) if step > 0 else slice(-step)] = False

    def marked(self, numbers: NDArray[np.int64]) -> Floats:
        marks = np.zeros(self._total, np.float32)
        marks[numbers[numbers < self._total]] = 1
        return marks[self.numbers]

    def neighbour(self, values: NDArray[Any], step: int) -> Floats:
        """For each episode, the value of the one `step` later in its conversation, or 0."""
        return np.asarray(np.roll(values, -step) * self._together[step], np.float32)


@dataclass(frozen=True)
class Search:
    """A query, read against one user's episodes. Its `text` can now be embedded, outside any transaction."""

    scope: Scope
    timeline: _Timeline
    text: str
    """The query without the time and the speakers that it names."""
    period: periods.Period | None
    speakers: list[str]
    asks_when: bool


def prepare(connection: Connection, scope: Scope, query: str, now: float) -> Search:
    line = _Timeline(episodes.traits(connection, scope))
    period = periods.find(query, now)
    text = period.rest if period else query
    authors = set(np.unique(line.traits["author"]).tolist()) - {0}
    speakers = [word for word in words.content_words(text) if episodes.author_code(word) in authors]
    for name in speakers:
        text = re.sub(rf"(?i)\b{re.escape(name)}\b('s)?", "", text)
    return Search(scope, line, text, period, speakers, bool(re.match(r"(?i)\W*(when|how long)\b", query)))


def rank(connection: Connection, search: Search, similarities: Floats | None, limit: int) -> list[Episode]:
    """Best first. `similarities` holds each episode's likeness to the search's text, by the episode's number."""
    scope, line, period, named = search.scope, search.timeline, search.period, search.speakers
    if not line.size:
        return []
    terms = list(dict.fromkeys(words.terms(search.text)))[:_MAX_TERMS]
    subject = [] if set(terms) <= TALKING_TERMS else [term for term in terms if term not in _NEVER_THE_SUBJECT]

    scores, coverage = _word_evidence(connection, scope, line, subject)
    related = coverage >= (_RELATED_COVERAGE_ALONE if similarities is None else _RELATED_COVERAGE)
    is_close = coverage > 0
    if similarities is not None and subject:
        meaning, closeness = _meaning_evidence(line, similarities[line.numbers])
        scores += _MEANING_SCALE * meaning
        related |= closeness + 0.3 * coverage >= _RELATED_SIMILARITY
        is_close |= closeness >= _CLOSE_SIMILARITY
    if related.any():  # once the subject is plainly known, weaker evidence will do
        is_close |= np.isin(line.conversation, line.conversation[related])
        related |= is_close if line.size > _SMALL else coverage > 0
    by_named = np.isin(line.traits["author"], [episodes.author_code(name) for name in named])
    scores += 2.5 * by_named + _prior(line, asks_when=search.asks_when)
    if not subject:  # "what did we talk about yesterday?" asks for a time or a speaker alone
        related = by_named if named else np.full(line.size, bool(terms or period))
        scores[:] = np.argsort(np.argsort(line.traits["at"], kind="stable")) / line.size
    if period:
        at = line.traits["at"]
        within = (at >= period.start) & (at < period.end)
        soon_after = (at >= period.start - _DAY) & (at < period.end + 7 * _DAY)  # events are told of afterwards
        scores += 2.2 * within + 3.7 * (within if period.is_relative else soon_after)
        if not subject or (period.is_relative and (related & within).any()):
            related &= within
    recency = (line.traits["at"] - line.traits["at"].min()) / max(np.ptp(line.traits["at"]), 1)
    top = ranking.best(np.where(related, scores + 0.05 * recency, -np.inf), limit)
    found = episodes.numbered(connection, scope, line.numbers[top].tolist())
    return [found[number] for number in line.numbers[top].tolist() if number in found]


def _word_evidence(connection: Connection, scope: Scope, line: _Timeline, terms: list[str]) -> tuple[Floats, Floats]:
    """A score for each episode, and the share of the query's words that stand in or next to it."""
    scores, coverage = np.zeros((2, line.size), np.float32)
    by_conversation = np.zeros(scope.conversations)
    total = missing = 0.0
    for term in terms:
        own = line.marked(wordindex.holders(connection, scope, Kind.EPISODE, term))
        in_summary = wordindex.holders(connection, scope, Kind.SUMMARY, term)
        counts = np.bincount(line.conversation, own, scope.conversations).astype(np.float32)
        counts[in_summary[in_summary < scope.conversations]] += 0.5
        if not counts.any():
            missing += ranking.rarity(1, line.size + 8)
            continue
        rarity = ranking.rarity(int(own.sum()), line.size + 8)  # the 8 keep words distinctive in a tiny memory
        total += rarity
        near = own.copy()
        for step, weight in _NEIGHBOURS.items():
            np.maximum(near, weight * line.neighbour(own, step), out=near)
        scores += rarity * (1.45 * near + 0.1 * own + 0.15 * line.neighbour(own * line.traits["asks"], -1))
        adjacent = np.maximum(own, np.maximum(line.neighbour(own, -1), line.neighbour(own, 1)))
        coverage += rarity * np.maximum(adjacent, np.isin(line.conversation, in_summary) * (not own.any()))
        by_conversation += ranking.rarity(int(np.count_nonzero(counts)), len(counts)) * counts / (counts + 1)
    scores += 1.8 * by_conversation[line.conversation]
    return scores / np.float32(max(total, 1e-6) ** 0.5), coverage / np.float32(max(total + 0.6 * missing, 1e-6))


def _meaning_evidence(line: _Timeline, similarity: Floats) -> tuple[Floats, Floats]:
    """A score for each episode, and the best similarity in or next to it."""
    known = ~np.isnan(similarity)
    usual = float(similarity[known].mean()) if known.any() else 0.0
    above = np.where(known, similarity - usual, 0).astype(np.float32)
    scores = 4.5 * above + 2.4 * line.neighbour(above * line.traits["asks"], -1) + 0.3 * line.neighbour(above, 1)
    scores += 0.9 * (line.neighbour(above, -2) + line.neighbour(above, 2))
    scores += 3.3 * ranking.group_maxima(above, line.conversation)
    own = np.nan_to_num(similarity)
    return scores, np.maximum(own, np.maximum(line.neighbour(own, -1), line.neighbour(own, 1)))


def _prior(line: _Timeline, *, asks_when: bool) -> Floats:
    """Openings state the topic, and statements hold more than questions do."""
    opens = line.neighbour(np.ones(line.size), -1) == 0
    traits = line.traits
    prior = 0.2 * np.log1p(traits["length"]) + 1.0 * opens - 0.6 * traits["ends_asking"]
    return np.asarray(prior + (1.9 if asks_when else 0.4) * traits["names_time"], np.float32)
