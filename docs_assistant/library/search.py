"""Ranking passages by the weighted sum of their `features`."""

import re
from dataclasses import replace

import numpy as np

from docs_assistant.inference import ranking, weights
from docs_assistant.library import features
from docs_assistant.library.candidates import Candidate
from docs_assistant.library.evidence import Evidence
from docs_assistant.library.index import Index, Layout
from docs_assistant.library.passages import Passage
from docs_assistant.library.query import Query
from docs_assistant.library.versions import Versions
from docs_assistant.text import version_numbers

_CANDIDATES = 24
_MOST_VERSIONS = 8
_CHECKED_FOR_ALTERNATIVES = 8


class Ranking:
    """One query, scored against every passage."""

    def __init__(self, query: Query, index: Index, layout: Layout, versions: Versions) -> None:
        self.query = query
        self.passage_count = len(layout.rows)
        self._index, self._layout, self._versions = index, layout, versions
        self._evidence = Evidence(query, index, layout)
        self._weights = weights.load("passages", "keyword_only" if query.vector is None else "with_embeddings")
        self._broad = {name: make(self._evidence) for name, make in features.BROAD.items() if name in self._weights}
        self._broad_scores = np.zeros(self.passage_count)
        for name, values in self._broad.items():
            self._broad_scores += self._weights[name] * values
        if query.vector is None:
            self._broad_scores[self._evidence.in_passage == 0] = -np.inf
        self._loaded: dict[int, Candidate] = {}

    def top(self, version: str | None, count: int) -> list[Candidate]:
        """The best passages for one version, or for any. The same text counts once."""
        allowed = np.array([self._versions.allows(scope, version) for scope in self._layout.scopes], bool)
        scores = np.where(allowed[self._layout.rows["scope"]], self._broad_scores, -np.inf)
        copies = 1 if version else min(max(len(self._versions.known), 1), _MOST_VERSIONS)
        found = self._scored(ranking.best(scores, max(_CANDIDATES, count * 2) * copies), version)
        if version and self._versions.known:
            found = self._with_alternatives(found, version)
        found.sort(key=lambda each: (round(each.score, 2), version_numbers.numbers(each.passage.scope)), reverse=True)
        distinct: dict[str, Candidate] = {}
        for candidate in found:
            distinct.setdefault(candidate.passage.fingerprint, candidate)
        return list(distinct.values())[:count]

    def _scored(self, rows: list[int], version: str | None) -> list[Candidate]:
        unloaded = {int(self._layout.rows["id"][at]): at for at in rows if at not in self._loaded}
        for number, passage in self._index.passages(unloaded).items():
            self._loaded[unloaded[number]] = self._evidence.candidate(unloaded[number], passage)
        close = {name: make for name, make in features.CLOSE.items() if name in self._weights}
        scored = []
        for at in rows:
            values = {name: float(column[at]) for name, column in self._broad.items()}
            values |= {name: float(make(self._evidence, self._loaded[at], version)) for name, make in close.items()}
            score = sum(self._weights[name] * value for name, value in values.items())
            scored.append(replace(self._loaded[at], features=values, score=score))
        return scored

    def _with_alternatives(self, found: list[Candidate], version: str) -> list[Candidate]:
        """Where a section has a command for this very version, that goes just ahead of the section's general text."""
        found = sorted(found, key=lambda each: -each.score)
        for at, general in enumerate(found[:_CHECKED_FOR_ALTERNATIVES]):
            rows = [
                int(np.searchsorted(self._layout.rows["id"], number))
                for number, passage in self._index.passages_of(general.passage.page, scoped_only=True).items()
                if _is_alternative(passage, general.passage) and version in self._versions.covered_by(passage.scope)
            ]
            found[at] = replace(general, is_overridden=bool(rows))
            found += [
                replace(each, score=general.score + 0.1, similarity=general.similarity, coverage=general.coverage)
                for each in self._scored(rows, version)
            ]
        return found


def _is_alternative(passage: Passage, general: Passage) -> bool:
    under_it = passage.heading == general.heading or passage.heading.rpartition(" > ")[0] == general.heading
    is_specific = under_it and not general.scope
    return is_specific and all(re.search(r"```|`[^`\n]+ [^`\n]+`", each.text) for each in (passage, general))
