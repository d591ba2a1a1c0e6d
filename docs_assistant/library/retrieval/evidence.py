"""Where a query's words and meaning are found in an index. The features are made from this."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from docs_assistant.inference import ranking
from docs_assistant.inference.ranking import Floats
from docs_assistant.library import symbols, terms
from docs_assistant.library.indexes.index import Index, Layout
from docs_assistant.library.indexes.matches import Matches, token_matches
from docs_assistant.library.questions.query import Query
from docs_assistant.library.retrieval.candidates import Reading
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.library.splitting.units import Unit, units_of
from docs_assistant.text import words


class Evidence:
    """Each array has a value for every passage, in the order of `rows`."""

    def __init__(self, query: Query, index: Index, layout: Layout) -> None:
        self.query, self.index, self.layout = query, index, layout
        self.rows = rows = layout.rows
        self.rarity: dict[str, float] = {}
        """What each of the query's terms is worth."""
        self.in_passage, self.in_heading, self.in_page = np.zeros((3, len(rows)), np.float32)
        edition = query.edition
        self.is_shown, self.is_foreign = edition.shown(rows), ~edition.native(rows)
        """Whether it may answer a question in this language, and whether it is then the worse for being in another."""
        self.in_manual: NDArray[np.bool_] = (rows["is_history"] == 0) | rows["is_history"][self.is_shown].all()
        # Neither a changelog's repetitions nor pages in other languages must make a word seem common, or rare.
        is_read = ~self.is_foreign if edition.is_default and not self.is_foreign.all() else self.is_shown.copy()
        self.size = int(is_read.sum())
        is_counted = self.in_manual & is_read
        manual_size = max(int(is_counted.sum()), 1)
        page_sizes, numbers = np.bincount(rows["page"]), np.arange(len(rows))
        self.places = numbers - np.maximum.accumulate(numbers * (np.diff(rows["page"], prepend=-1) != 0))
        """How many passages of its page go before it."""
        read_pages = np.bincount(rows["page"][is_read], minlength=len(page_sizes)) > 0
        pages = max(int(read_pages.sum()), 1)
        self._holds = np.zeros((len(query.terms), len(rows)), bool)
        for number, (term, weight) in enumerate(query.terms.items()):
            holders = self.rows_with(term)
            self._holds[number, holders] = True
            self.rarity[term] = rarity = weight * ranking.rarity(max(int(is_counted[holders].sum()), 1), manual_size)
            self.in_passage[holders] += rarity
            self.in_heading[self.rows_with(term, "heading")] += rarity
            counts = np.bincount(rows["page"][holders], minlength=len(page_sizes))
            saturated = counts / (counts + 0.3 + 0.9 * page_sizes * pages / max(self.size, 1))  # BM25, over pages
            page_rarity = ranking.rarity(int(np.count_nonzero(counts[read_pages])), pages)
            self.in_page += weight * page_rarity * saturated[rows["page"]]
        # A page that alone has something of the question is as good as any, whatever its language.
        only_abroad = self._holds[~(self._holds & ~self.is_foreign).any(axis=1)].any(axis=0)
        self.is_shown, self.is_foreign = self.is_shown | only_abroad, self.is_foreign & ~only_abroad
        self.rarest = ranking.rarity(1, manual_size)
        self.whole_question = max(sum(self.rarity.values()) + query.missing * self.rarest, 1e-6)
        """What a passage with every word of the question would have."""
        self.scale: float = 1 / max(sum(self.rarity.values()), 1e-6) ** 0.5
        """Evens out long and short questions."""
        self.meaning = np.zeros(len(rows), np.float32)
        if query.meaning:
            self.meaning = index.vectors.similarities(query.meaning.pooled[None])[rows["text"], 0]
        self.page_meaning = ranking.group_maxima(self.meaning, rows["page"])
        self._term_weights = self.scale * np.array(list(self.rarity.values()), np.float32)
        self._token_weights = self._weigh_tokens()
        self.terms_of = cache(terms.of)
        """For headings and paths, which many passages share."""
        self._readings: dict[int, Reading] = {}

    def row_of(self, passage_id: int) -> int:
        return int(np.searchsorted(self.rows["id"], passage_id))

    def rows_with(self, term: str, column: str = "") -> NDArray[np.intp]:
        return np.searchsorted(self.rows["id"], self.query.edition.holders(term, column))

    def readings(self, rows: Iterable[int]) -> list[Reading]:
        rows = list(rows)
        unread = {int(self.rows["id"][at]): at for at in rows if at not in self._readings}
        for number, passage in self.index.passages(unread).items() if unread else ():
            self._readings[unread[number]] = self._read(unread[number], passage)
        return [self._readings[at] for at in rows]

    def unread_share(self, reading: Reading) -> float:
        """How much of the question a passage has in its front matter, which the encoder has not read, or in a script
        that the encoder can hardly read."""
        held = compress(self.rarity, reading.words.best)
        unread = (term for term in held if term in reading.labels or not (term.isascii() or symbols.is_term(term)))
        return sum(map(self.rarity.__getitem__, unread)) / self.whole_question

    def _read(self, row: int, passage: Passage) -> Reading:
        units = units_of(passage)
        unit_terms, packed_tokens = self.index.contents(int(self.rows["id"][row]))
        own_heading = f"{passage.heading.rpartition(' > ')[2]} {passage.name}"
        parts = [self.terms_of(own_heading), *unit_terms]
        held = [{*self.terms_of(passage.setting), *parts[0]}, *map(set, unit_terms)]
        unworded = set(compress(self.rarity, self._holds[:, row].tolist())).difference(*held)
        labels = self._place(unworded, row, units, held) if unworded else set()
        found = np.array([[term in part for part in held] for term in self.rarity], np.float32).reshape(-1, len(held))
        values, nearness = np.zeros((0, len(held)), np.float32), np.zeros(len(held), np.float32)
        if self.query.meaning:
            values, nearness = token_matches(packed_tokens, self.query.meaning, len(held))
        even = np.full(len(values), 1 / max(len(values), 1), np.float32)
        asked = [at for at, unit in enumerate(units) if unit.field and set(terms.of(unit.field)) & self.rarity.keys()]
        tokens, rare, asking = (Matches(values, each) for each in (even, *self._token_weights))
        by_words = Matches(found, self._term_weights)
        return Reading(passage, row, units, parts, by_words, tokens, rare, asking, nearness, asked, labels)

    def _place(self, unworded: set[str], row: int, units: list[Unit], held: list[set[str]]) -> set[str]:
        """Add the terms that are not among a passage's words to the parts that hold them. Those that only the front
        matter has count as the heading's, and are returned."""
        for unit, part in zip(units, held[1:], strict=True):
            part.update(unworded.intersection(unit.lesser_terms))
        held[0].update(term for term in unworded if row in self.rows_with(term, "heading"))
        labels = unworded.difference(*held)
        held[0].update(labels)
        return labels

    def _weigh_tokens(self) -> tuple[Floats, Floats]:
        """A word's rarity is shared among its tokens, and one that the docs lack is as rare as can be. The second array
        leaves out the sentences that ask nothing."""
        ends = np.array(self.query.meaning.ends if self.query.meaning else [])
        weights = np.zeros(len(ends), np.float32)
        for word in re.finditer(r"\w+", self.query.said):
            own = (ends > word.start()) & (ends <= word.end())
            rarity = max((self.rarity.get(term, self.rarest) for term in terms.of(word[0])), default=0.0)
            weights[own] = rarity / max(int(own.sum()), 1)
        asks, start = np.zeros(len(ends), bool), 0
        for sentence in words.sentences(self.query.said):
            asks[(ends > start) & (ends <= start + len(sentence))] = words.is_question(sentence)
            start += len(sentence) + 1
        return _summing_to_one(weights), _summing_to_one(weights * asks if weights @ asks else weights)


def _summing_to_one(weights: Floats) -> Floats:
    return np.asarray(weights / max(float(weights.sum()), 1e-6), np.float32)
