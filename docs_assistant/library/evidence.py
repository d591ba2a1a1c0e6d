"""Where a query's words and meaning are found in an index. The features are made from this."""

import numpy as np

from docs_assistant.inference import ranking
from docs_assistant.library.candidates import Candidate
from docs_assistant.library.index import Index, Layout
from docs_assistant.library.passages import Passage
from docs_assistant.library.query import Query
from docs_assistant.text import words

_HEADING_BONUS = 0.3


class Evidence:
    """Each array has a value for every passage, in the order of `rows`."""

    def __init__(self, query: Query, index: Index, layout: Layout) -> None:
        self.query, self.index = query, index
        self.rows = rows = layout.rows
        self.rarity: dict[str, float] = {}
        """What each of the query's terms is worth."""
        self.in_passage, self.in_heading, self.in_page = np.zeros((3, len(rows)), np.float32)
        # A changelog's repetitions must not make a word seem common.
        in_manual = (rows["is_history"] == 0) | rows["is_history"].all()
        manual_size = max(int(in_manual.sum()), 1)
        page_sizes = np.bincount(rows["page"])
        pages = max(int(np.count_nonzero(page_sizes)), 1)
        for term, weight in query.terms.items():
            holders = np.searchsorted(rows["id"], index.holders(term))
            self.rarity[term] = rarity = weight * ranking.rarity(max(int(in_manual[holders].sum()), 1), manual_size)
            self.in_passage[holders] += rarity
            self.in_heading[np.searchsorted(rows["id"], index.holders(term, "heading"))] += rarity
            counts = np.bincount(rows["page"][holders], minlength=len(page_sizes))
            saturated = counts / (counts + 0.3 + 0.9 * page_sizes * pages / max(len(rows), 1))  # BM25, over pages
            self.in_page += weight * ranking.rarity(int(np.count_nonzero(counts)), pages) * saturated[rows["page"]]
        total = sum(self.rarity.values())
        self.scale: float = 1 / max(total, 1e-6) ** 0.5
        """Evens out long and short questions."""
        self._term_weights = {term: self.scale * rarity for term, rarity in self.rarity.items()}
        self._whole_question = total + query.missing * ranking.rarity(1, manual_size)
        self.meaning = np.zeros(len(rows), np.float32)
        if query.vector is not None:
            self.meaning = index.text_similarities(query.vector)[rows["text"]]

    def in_own_heading(self, passage: Passage) -> float:
        """The last heading of the trail alone."""
        return sum(self.rarity.get(term, 0) for term in set(words.terms(passage.heading.rpartition(" > ")[2])))

    def candidate(self, at: int, passage: Passage) -> Candidate:
        """The passage of row `at`, not yet scored."""
        similarity, unit_similarities = None, []
        if self.query.vector is not None:
            unit_similarities = self.index.unit_similarities(int(self.rows["text"][at]), self.query.vector).tolist()
            similarity = max([float(self.meaning[at]), *unit_similarities])
        found = float(self.in_passage[at]) + _HEADING_BONUS * self.in_own_heading(passage)
        opens_page = at == 0 or bool(self.rows["page"][at - 1] != self.rows["page"][at])
        coverage = found / max(self._whole_question, 1e-6)
        return Candidate(passage, similarity, coverage, unit_similarities, self._term_weights, opens_page)
