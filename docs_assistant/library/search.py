"""Ranking passages: a linear sum of evidence from words and meaning, about the passage and about its page.

The weights were fitted on six projects' docs; docs/benchmarks.md gives the method.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from docs_assistant.inference import ranking
from docs_assistant.library.index import Index, Layout
from docs_assistant.library.passages import Passage
from docs_assistant.library.query import Query
from docs_assistant.library.units import Unit, units_of
from docs_assistant.library.versions import Versions
from docs_assistant.text import version_numbers, words

_CANDIDATES = 24
_ABOUT_HISTORY = re.compile(r"(?i)change ?log|release notes|what(?:'s| is| was| has)? (?:new|changed) in\b")


@dataclass(frozen=True)
class _Weights:
    words: float
    heading_words: float
    page_words: float
    unit_words: float
    length: float
    meaning: float = 0.0
    page_meaning: float = 0.0
    unit_meaning: float = 0.0
    code: float = 0.4
    code_span: float = 1.1
    exact: float = 2.0
    own_heading: float = 0.5
    page_opening: float = 1.5
    same_page: float = 3.0
    history: float = -4.7
    repeat: float = -0.5
    removed: float = -1.5


_BOTH = _Weights(1.2, 0.6, 1.7, 0.0, 0.8, meaning=6.0, page_meaning=4.5, unit_meaning=9.3)
_KEYWORD = _Weights(1.3, 1.3, 2.0, 0.6, 0.55)


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float
    similarity: float | None
    """In meaning, of the passage or its best unit; none without embeddings."""
    coverage: float
    """The share of the question's words, by rarity, that the passage holds; more if its heading has them."""
    unit_similarities: list[float]
    """Empty without embeddings."""
    term_weights: dict[str, float]
    is_overridden: bool = False
    """Whether the user's version has another command for the same thing."""

    @cached_property
    def units(self) -> list[Unit]:
        return units_of(self.passage)

    @cached_property
    def unit_words(self) -> list[float]:
        """How much of the question's wording each unit holds."""
        return [sum(self.term_weights.get(term, 0) for term in set(words.terms(unit.text))) for unit in self.units]


class Ranking:
    """One query, scored against every passage."""

    def __init__(self, query: Query, index: Index, layout: Layout, known: Versions) -> None:
        self.query = query
        self._index, self._layout, self._versions = index, layout, known
        self._weights = weights = _KEYWORD if query.vector is None else _BOTH
        self._hits: dict[int, Hit] = {}
        rows = layout.rows
        self.passages = len(rows)
        # A changelog's repetitions must not make a word seem common.
        in_manual = (rows["is_history"] == 0) | rows["is_history"].all()
        manual_size = max(int(in_manual.sum()), 1)
        self._rarity: dict[str, float] = {}
        self._words, in_heading, in_page = np.zeros((3, len(rows)), np.float32)
        page_sizes = np.bincount(rows["page"])
        pages = max(int(np.count_nonzero(page_sizes)), 1)
        for term, weight in query.terms.items():
            holders = np.searchsorted(rows["id"], index.holders(term))
            self._rarity[term] = rarity = weight * ranking.rarity(max(int(in_manual[holders].sum()), 1), manual_size)
            self._words[holders] += rarity
            in_heading[np.searchsorted(rows["id"], index.holders(term, "heading"))] += rarity
            counts = np.bincount(rows["page"][holders], minlength=len(page_sizes))
            saturated = counts / (counts + 0.3 + 0.9 * page_sizes * pages / max(len(rows), 1))
            in_page += weight * ranking.rarity(int(np.count_nonzero(counts)), pages) * saturated[rows["page"]]
        total = sum(self._rarity.values())
        self._scale = 1 / max(total, 1e-6) ** 0.5
        self._term_weights = {term: self._scale * rarity for term, rarity in self._rarity.items()}
        self._whole = total + query.missing * ranking.rarity(1, manual_size)
        substance = weights.length * np.log1p(rows["length"])
        substance += weights.code * rows["has_code"] + weights.code_span * rows["has_span"]
        self._scores = (
            self._scale * (weights.words * self._words + weights.heading_words * in_heading)
            + self._scale * weights.page_words * in_page
            + substance * min(len(rows) / 200, 1)  # a handful of passages are all worth reading
            + weights.history * rows["is_history"] * (not _ABOUT_HISTORY.search(query.text))
        )
        if query.pages:
            self._scores += weights.same_page * np.isin(rows["page"], index.page_ids(query.pages))
        if query.vector is None:
            self._scores[self._words == 0] = -np.inf
        else:
            self._meaning = index.text_similarities(query.vector)[rows["text"]]
            self._scores += weights.meaning * self._meaning
            self._scores += weights.page_meaning * ranking.group_maxima(self._meaning, rows["page"])

    def top(self, version: str | None, count: int) -> list[Hit]:
        """The best passages for one version, or for any. The same text counts once."""
        allowed = np.array([self._versions.allows(scope, version) for scope in self._layout.scopes], bool)
        scores = np.where(allowed[self._layout.rows["scope"]], self._scores, -np.inf)
        copies = 1 if version else min(max(len(self._versions.known), 1), 8)
        hits = self._examined(ranking.best(scores, max(_CANDIDATES, count * 2) * copies))
        if version:
            hits = self._for_version(hits, version)
        hits.sort(key=lambda hit: (round(hit.score, 2), version_numbers.numbers(hit.passage.scope)), reverse=True)
        distinct: dict[str, Hit] = {}
        for hit in hits:
            distinct.setdefault(hit.passage.fingerprint, hit)
        return list(distinct.values())[:count]

    def _examined(self, positions: list[int]) -> list[Hit]:
        ids = {int(self._layout.rows["id"][at]): at for at in positions if at not in self._hits}
        for number, passage in self._index.passages(ids).items():
            self._hits[ids[number]] = self._hit(ids[number], passage)
        return [self._hits[at] for at in positions]

    def _hit(self, at: int, passage: Passage) -> Hit:
        weights, query = self._weights, self.query
        score = self._scores[at]
        in_heading = sum(self._rarity.get(term, 0) for term in set(words.terms(passage.heading.rpartition(" > ")[2])))
        score += weights.own_heading * self._scale * in_heading + weights.repeat * passage.blocks[0].included
        rows = self._layout.rows
        if at == 0 or rows["page"][at - 1] != rows["page"][at]:  # a question that is just the page's title
            title = words.terms(passage.heading.partition(" > ")[0])
            score += weights.page_opening * (bool(query.terms) and query.terms.keys() <= set(title))
        if query.exact:
            text = f"{passage.heading} {passage.text}"
            found = sum(bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)) for name in query.exact)
            score += weights.exact * found / len(query.exact)
        similarity, unit_similarities = None, []
        if query.vector is not None:
            unit_similarities = self._index.unit_similarities(int(rows["text"][at]), query.vector).tolist()
            score += weights.unit_meaning * max(unit_similarities, default=0)
            similarity = max([float(self._meaning[at]), *unit_similarities])
        coverage = (float(self._words[at]) + 0.3 * in_heading) / max(self._whole, 1e-6)
        hit = Hit(passage, float(score), similarity, coverage, unit_similarities, self._term_weights)
        return replace(hit, score=hit.score + weights.unit_words * max(hit.unit_words)) if weights.unit_words else hit

    def _for_version(self, hits: list[Hit], version: str) -> list[Hit]:
        """Where a section has a command for this very version, that stands in for the section's general text."""
        hits = [
            replace(hit, score=hit.score + self._weights.removed)
            if hit.passage.until and version_numbers.has_reached(version, hit.passage.until)
            else hit
            for hit in hits
        ]
        hits.sort(key=lambda hit: -hit.score)
        for at, general in enumerate(hits[:8] if self._versions.known else ()):
            own = [
                int(np.searchsorted(self._layout.rows["id"], number))
                for number, passage in self._index.passages_of(general.passage.page, scoped_only=True).items()
                if _is_alternative(passage, general.passage) and version in self._versions.covered_by(passage.scope)
            ]
            hits[at] = replace(general, is_overridden=bool(own))
            hits += [
                replace(hit, score=general.score + 0.1, similarity=general.similarity, coverage=general.coverage)
                for hit in self._examined(own)
            ]
        return hits


def _is_alternative(passage: Passage, general: Passage) -> bool:
    under_it = passage.heading == general.heading or passage.heading.rpartition(" > ")[0] == general.heading
    is_specific = under_it and not general.scope
    return is_specific and all(re.search(r"```|`[^`\n]+ [^`\n]+`", each.text) for each in (passage, general))
