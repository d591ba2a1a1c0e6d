"""What the indexes say of a query, for every episode at once. No message is read."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from docs_assistant.inference import ranking
from docs_assistant.inference.network import Output
from docs_assistant.inference.ranking import Floats
from docs_assistant.memory import wordindex
from docs_assistant.memory.relevance.search import Search
from docs_assistant.memory.relevance.timeline import Column, Flags, Places, Timeline
from docs_assistant.memory.scopes import Kind
from docs_assistant.memory.vectors import VectorStore


class Meaning(NamedTuple):
    """The search's text as the encoder read it, and where that encoder's vectors are."""

    query: Output
    store: VectorStore


@dataclass(frozen=True)
class Evidence:
    search: Search
    meaning: Meaning | None
    line: Timeline
    holds: Flags
    """A row for each term of the subject, and a column for each episode."""
    rarity: Floats
    """Of each term among the episodes."""
    is_known: Flags
    """Whether any episode or summary holds each term."""
    mentions: Floats
    """A row for each term: how many messages of each conversation hold it. The summary counts as one."""
    similarity: Floats
    """Of each episode to the query, and 0 without a vector."""

    def part(self, places: Places) -> "Evidence":
        return replace(
            self, line=self.line.part(places), holds=self.holds[:, places], similarity=self.similarity[places]
        )

    def weighed(self, holds: Column) -> Floats:
        """The rarity of the terms held, on a scale that grows only slowly with the query's length."""
        return np.asarray(self.rarity * self.scale @ holds, np.float32)

    def share(self, holds: Column) -> Floats:
        """How much of the subject the terms held make up. A term that memory lacks counts as the rarest."""
        return np.asarray(self.rarity @ holds / self.rarity.sum(), np.float32)

    @cached_property
    def scale(self) -> float:
        return 1 / math.sqrt(self.rarity[self.is_known].sum() or 1)

    @cached_property
    def words(self) -> Floats:
        return self.weighed(self.holds)


def gather(connection: Connection, search: Search, meaning: Meaning | None) -> Evidence:
    scope, line = search.scope, search.timeline
    holds = np.zeros((len(search.subject), line.size), bool)
    mentions = np.zeros((len(search.subject), scope.conversations), np.float32)
    in_episodes = wordindex.holders_of_each(connection, scope, Kind.EPISODE, search.subject)
    in_summaries = wordindex.holders_of_each(connection, scope, Kind.SUMMARY, search.subject)
    for row in range(len(search.subject)):
        holds[row] = _flags(in_episodes[row], scope.episodes)[line.numbers]
        mentions[row] = np.bincount(line.conversation[holds[row]], minlength=scope.conversations)
        mentions[row] += _flags(in_summaries[row], scope.conversations)
    similarity = np.zeros(line.size, np.float32)
    if meaning:
        similarity = meaning.store.similarities(connection, scope, meaning.query.pooled)[line.numbers]
    return Evidence(search, meaning, line, holds, rarities(holds), mentions.sum(axis=1) > 0, mentions, similarity)


def rarities(holds: Column) -> Floats:
    """For each row, by how many of its columns are set."""
    total = holds.shape[1] + 1  # as if one more text held no term, so that a term in all of a few texts still counts
    return np.array([ranking.rarity(max(int(np.count_nonzero(row)), 1), total) for row in holds], np.float32)


def _flags(numbers: Places, count: int) -> Flags:
    """Numbers from `count` on were added since the search began."""
    flags = np.zeros(count, bool)
    flags[numbers[numbers < count]] = True
    return flags
