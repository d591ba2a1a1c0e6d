"""The episodes that the first pass liked best, with their neighbours, their stored text and their vectors."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from docs_assistant.inference import ranking
from docs_assistant.inference.ranking import Floats, normalized
from docs_assistant.memory import episodes
from docs_assistant.memory.relevance.evidence import Evidence
from docs_assistant.memory.relevance.timeline import Column, Features
from docs_assistant.text import words

SIZE = 80
_READ_CHARS = 600  # of each message, so that long ones cannot slow a search; the word index still covers the rest


class Sentence(NamedTuple):
    text: str
    terms: list[str]


class Shortlist:
    """Columns here have a value for each episode of `line`, of which only the `candidates` can be found."""

    def __init__(self, connection: Connection, everything: Evidence, first_scores: Floats) -> None:
        best = np.array(ranking.best(first_scores, SIZE), np.int64)
        places = everything.line.with_neighbours(best)
        self.evidence = everything.part(places)
        self.search, self.line = everything.search, self.evidence.line
        self.candidates = np.searchsorted(places, best)
        self.numbers = self.line.numbers[self.candidates]
        self.chances = np.zeros(len(places), np.float32)
        """Of being the answer, by the first pass."""
        self.chances[self.candidates] = ranking.softmax(first_scores[best])

        scope, numbers = self.search.scope, self.line.numbers.tolist()
        stored = episodes.texts(connection, scope, numbers, _READ_CHARS)
        self.texts = [stored.get(number, "") for number in numbers]
        self.vectors = self.query = self.tokens = np.empty(0, np.float32)
        if meaning := everything.meaning:
            self.vectors = meaning.store.vectors(connection, scope, numbers)
            self.query, self.tokens = meaning.query.pooled, meaning.query.tokens

    def of_candidates(self, columns: Features) -> Features:
        return {name: column[self.candidates].astype(np.float32) for name, column in columns.items()}

    @cached_property
    def sentences(self) -> list[list[Sentence]]:
        return [_sentences(text) for text in self.texts]

    @cached_property
    def terms(self) -> list[set[str]]:
        return [{term for sentence in each for term in sentence.terms} for each in self.sentences]

    @cached_property
    def rarity(self) -> dict[str, float]:
        """Of each term within the shortlist, which stands in for all of memory."""
        counts = Counter(term for each in self.terms for term in each)
        return {term: ranking.rarity(count, self.line.size) for term, count in counts.items()}

    @cached_property
    def similarity(self) -> Column:
        return self.vectors @ self.query

    @cached_property
    def distinct(self) -> Floats:
        """The vectors without what they have in common, which tells none of them from another."""
        return normalized((self.vectors - self.common) * self.vectors.any(axis=1, keepdims=True))

    @cached_property
    def distinct_query(self) -> Floats:
        return normalized(self.query - self.common)

    @cached_property
    def common(self) -> Floats:
        """The mean, with one zero vector added so that a lone episode keeps its direction."""
        return np.asarray(self.vectors.sum(axis=0) / (self.line.size + 1), np.float32)


def _sentences(text: str) -> list[Sentence]:
    return [Sentence(each, words.terms(each)) for each in words.sentences(text)]
