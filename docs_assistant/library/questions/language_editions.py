"""The docs as a reader of one language has them, and which language a question is in."""

from collections.abc import Iterable
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from docs_assistant.library.indexes.index import Index
from docs_assistant.library.questions import language_cues
from docs_assistant.library.sites.languages import ENGLISH, base
from docs_assistant.text import words

Mask = NDArray[np.bool_]

_MAX_WORDS = 48
_STRAY = 0.1
"""A word is not a language's own if another has it this many times over: that is a line left untranslated."""


class Edition:
    """The pages in one language, and of those that it lacks, the originals. Other translations are not there."""

    def __init__(self, index: Index, languages: list[str], number: int = 0) -> None:
        """`number` is the language's place in `languages`, where the default is first."""
        self._index, self._number = index, number
        self._is_whole = len(languages) == 1
        self.language = base(languages[number]) or (ENGLISH if ENGLISH not in map(base, languages) else "")
        self._holders: dict[tuple[str, str], NDArray[np.int64]] = {}

    @property
    def is_default(self) -> bool:
        return not self._number

    @property
    def is_embedded(self) -> bool:
        """The encoder reads English, so translations into other languages are searched by keyword."""
        return self.is_default or self.language == ENGLISH

    def native(self, rows: NDArray[np.void]) -> Mask:
        return np.asarray(rows["language"] == self._number)

    def shown(self, rows: NDArray[np.void]) -> Mask:
        is_original, native = rows["original"] == 0, self.native(rows)
        if self.is_default:
            return np.asarray(is_original)
        return np.asarray(native | (is_original & ~np.isin(rows["page"], rows["original"][native])))

    def holders(self, term: str, column: str = "") -> NDArray[np.int64]:
        """As `Index.holders`. A translation may lag behind, so a term that it lacks is looked for in its original."""
        if (term, column) not in self._holders:
            ids = self._index.holders(term, column)
            if not self._is_whole:
                at = np.searchsorted(self._rows["id"], ids)
                is_shown = self._shown[at]
                ids = ids[is_shown if is_shown.any() or column else self._rows["original"][at] == 0]
            self._holders[term, column] = ids
        return self._holders[term, column]

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        found = self._index.frequencies(terms)
        return found if self._is_whole else {term: count for term in found if (count := len(self.holders(term)))}

    def completion(self, prefix: str) -> str | None:
        return next((term for term in self._index.completions(prefix) if len(self.holders(term)) > 2), None)

    @cached_property
    def _rows(self) -> NDArray[np.void]:
        return self._index.layout().rows

    @cached_property
    def _shown(self) -> Mask:
        return self.shown(self._rows)


def for_question(text: str, index: Index, followed_pages: tuple[str, ...] = ()) -> Edition:
    """Each word speaks for the languages whose pages hold it. A tie goes to that of the last answer, or the default."""
    languages = index.languages()
    editions = [Edition(index, languages, number) for number in range(len(languages))]
    if len(editions) == 1:
        return editions[0]
    rows = index.layout().rows
    sizes = np.maximum(np.bincount(rows["language"], minlength=len(languages)), 1)
    asked = list(dict.fromkeys(language_cues.all_words(text)))[:_MAX_WORDS]
    counts = np.zeros((len(asked), len(languages)), int)
    for at, word in enumerate(asked):
        holders = np.searchsorted(rows["id"], [] if word in words.STOP_WORDS else index.holders(words.stem(word)))
        counts[at] = np.bincount(rows["language"][holders], minlength=len(languages))
    is_own = (counts > 0) & (_is_common(counts) | _is_common(counts / sizes))
    votes = [_votes(asked, is_own[:, number], each.language) for number, each in enumerate(editions)]
    followed = set(rows["language"][np.isin(rows["page"], index.page_ids(list(followed_pages)))].tolist())
    likelihood = np.log((counts + 0.1) / (sizes + 1)).sum(axis=0)  # for kindred languages, which share most words
    best = max(range(len(editions)), key=lambda at: (votes[at], at in followed, not at, likelihood[at]))
    # What only a translation has is found there, if nothing else was asked.
    matter = [at for at, word in enumerate(asked) if word not in language_cues.function_words(editions[best].language)]
    has_all = counts[matter].all(axis=0)
    if matter and has_all.any() and not editions[best].frequencies(words.stem(asked[at]) for at in matter):
        best = int(has_all.argmax())
    return editions[best]


def _is_common(amounts: NDArray[np.number]) -> Mask:
    return np.asarray(amounts >= _STRAY * amounts.max(axis=1, keepdims=True))


def _votes(asked: list[str], is_own: Mask, language: str) -> float:
    """A name or a command stands in every translation, so one in another script needs a word in that script."""
    held = set(compress(asked, is_own))
    in_script = sum(
        language_cues.is_in_script(word, language) or (word in held and not word.isascii()) for word in asked
    )
    if language_cues.has_own_script(language) and not in_script:
        return 0.0
    asking = language_cues.function_words(language).intersection(asked)
    return len(held | asking) + (len(asking) + in_script) / 2
