"""Where a query's words and meaning are found in an index. The features are made from this."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from docs_assistant.inference import ranking
from docs_assistant.inference.ranking import Floats
from docs_assistant.library.candidates import Reading
from docs_assistant.library.index import Index, Layout
from docs_assistant.library.matches import Matches, token_matches
from docs_assistant.library.passages import Passage
from docs_assistant.library.query import Query
from docs_assistant.library.units import units_of
from docs_assistant.text import words


class Evidence:
    """Each array has a value for every passage, in the order of `rows`."""

    def __init__(self, query: Query, index: Index, layout: Layout) -> None:
        self.query, self.index, self.layout = query, index, layout
        self.rows = rows = layout.rows
        self.rarity: dict[str, float] = {}
        """What each of the query's terms is worth."""
        self.in_passage, self.in_heading, self.in_page = np.zeros((3, len(rows)), np.float32)
        # A changelog's repetitions must not make a word seem common.
        self.in_manual: NDArray[np.bool_] = (rows["is_history"] == 0) | rows["is_history"].all()
        manual_size = max(int(self.in_manual.sum()), 1)
        page_sizes, numbers = np.bincount(rows["page"]), np.arange(len(rows))
        self.places = numbers - np.maximum.accumulate(numbers * (np.diff(rows["page"], prepend=-1) != 0))
        """How many passages of its page go before it."""
        pages = max(int(np.count_nonzero(page_sizes)), 1)
        for term, weight in query.terms.items():
            holders = np.searchsorted(rows["id"], index.holders(term))
            self.rarity[term] = rarity = weight * ranking.rarity(
                max(int(self.in_manual[holders].sum()), 1), manual_size
            )
            self.in_passage[holders] += rarity
            self.in_heading[np.searchsorted(rows["id"], index.holders(term, "heading"))] += rarity
            counts = np.bincount(rows["page"][holders], minlength=len(page_sizes))
            saturated = counts / (counts + 0.3 + 0.9 * page_sizes * pages / max(len(rows), 1))  # BM25, over pages
            self.in_page += weight * ranking.rarity(int(np.count_nonzero(counts)), pages) * saturated[rows["page"]]
        self.rarest = ranking.rarity(1, manual_size)
        self.whole_question = max(sum(self.rarity.values()) + query.missing * self.rarest, 1e-6)
        """What a passage with every word of the question would have."""
        self.scale: float = 1 / max(sum(self.rarity.values()), 1e-6) ** 0.5
        """Evens out long and short questions."""
        self.meaning = np.zeros(len(rows), np.float32)
        if query.meaning:
            self.meaning = index.text_similarities(query.meaning.pooled[None])[rows["text"], 0]
        self.page_meaning = ranking.group_maxima(self.meaning, rows["page"])
        self._term_weights = self.scale * np.array(list(self.rarity.values()), np.float32)
        self._token_weights = self._weigh_tokens()
        self.terms_of = cache(words.terms)
        """For headings and paths, which many passages share."""
        self._readings: dict[int, Reading] = {}

    def row_of(self, passage_id: int) -> int:
        return int(np.searchsorted(self.rows["id"], passage_id))

    def readings(self, rows: Iterable[int]) -> list[Reading]:
        rows = list(rows)
        unread = {int(self.rows["id"][at]): at for at in rows if at not in self._readings}
        for number, passage in self.index.passages(unread).items() if unread else ():
            self._readings[unread[number]] = self._read(unread[number], passage)
        return [self._readings[at] for at in rows]

    def _read(self, row: int, passage: Passage) -> Reading:
        units = units_of(passage)
        unit_terms, packed_tokens = self.index.contents(int(self.rows["id"][row]))
        own_heading = f"{passage.heading.rpartition(' > ')[2]} {passage.name}"
        terms = [self.terms_of(own_heading), *unit_terms]
        held = [{*self.terms_of(passage.setting), *terms[0]}, *map(set, unit_terms)]
        found = np.array([[term in part for part in held] for term in self.rarity], np.float32).reshape(-1, len(held))
        values, nearness = np.zeros((0, len(held)), np.float32), np.zeros(len(held), np.float32)
        if self.query.meaning:
            values, nearness = token_matches(packed_tokens, self.query.meaning, len(held))
        even = np.full(len(values), 1 / max(len(values), 1), np.float32)
        asked = [
            at for at, unit in enumerate(units) if unit.field and set(words.terms(unit.field)) & self.rarity.keys()
        ]
        tokens, rare, asking = (Matches(values, each) for each in (even, *self._token_weights))
        return Reading(
            passage, row, units, terms, Matches(found, self._term_weights), tokens, rare, asking, nearness, asked
        )

    def _weigh_tokens(self) -> tuple[Floats, Floats]:
        """A word's rarity is shared among its tokens, and one that the docs lack is as rare as can be. The second array
        leaves out the sentences that ask nothing."""
        ends = np.array(self.query.meaning.ends if self.query.meaning else [])
        weights = np.zeros(len(ends), np.float32)
        for word in re.finditer(r"\w+", self.query.said):
            own = (ends > word.start()) & (ends <= word.end())
            rarity = max((self.rarity.get(term, self.rarest) for term in words.terms(word[0])), default=0.0)
            weights[own] = rarity / max(int(own.sum()), 1)
        asks, start = np.zeros(len(ends), bool), 0
        for sentence in words.sentences(self.query.said):
            asks[(ends > start) & (ends <= start + len(sentence))] = words.is_question(sentence)
            start += len(sentence) + 1
        return _summing_to_one(weights), _summing_to_one(weights * asks if weights @ asks else weights)


def _summing_to_one(weights: Floats) -> Floats:
    return np.asarray(weights / max(float(weights.sum()), 1e-6), np.float32)
