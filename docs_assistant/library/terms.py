"""The docs' search terms: those of `text.words`, with what other scripts and invisible marks need on top.

Memory stores the terms of `text.words`, which therefore cannot change. These can, with `index.FORMAT`.
"""

import re
import unicodedata
from itertools import pairwise

from docs_assistant.text import words

_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]"
)
_MAY_PART_WORDS = re.compile("[\u200b\u200c]")
_OPTIONAL = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew's vowel points and accents
    "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed"  # Arabic's, and its stretching line
    "\u093c]"  # Devanagari's dot
)
_SAME_LETTERS = str.maketrans("\u06cc\u0649\u06a9\u0671", "\u064a\u064a\u0643\u0627")  # Persian and Arabic keyboards
# Python takes the vowel signs of these scripts for no letters, and would cut a word at each.
_SPACED = "\u0900-\u0963\u0971-\u0df3"  # from Devanagari to Sinhala
_UNSPACED = "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"  # Thai, Lao, Burmese and Khmer
_WITH_VOWEL_SIGNS = re.compile(f"([{_SPACED}]+|[{_UNSPACED}]+)")
_LETTER_WITH_SIGNS = re.compile(r"\w\W*")
_WITHOUT_SPACES = re.compile(f"[{words.CJK}{_UNSPACED}]+")
_CAN_BE_A_WORD = re.compile("[\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af]")  # Han and Hangul
_MAX_TERM_CHARS = 64


def visible(text: str) -> str:
    """Without soft hyphens, joiners and the like."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


def plain(text: str) -> str:
    """Also without the marks that a writer is free to leave out."""
    if text.isascii():
        return text
    bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", visible(text)))
    return unicodedata.normalize("NFC", bare.translate(_SAME_LETTERS))


def content_words(text: str) -> list[str]:
    """A script that has no spaces gives pairs of letters."""
    if text.isascii():
        return words.content_words(text)
    parts = enumerate(_WITH_VOWEL_SIGNS.split(plain(text)))
    return [word for at, part in parts for word in (_words_with_signs if at % 2 else words.content_words)(part)]


def of(text: str) -> list[str]:
    """The terms of a text, in order. None has ASCII punctuation in it, so they are inert in a search query."""
    if text.isascii():
        return words.terms(text)
    parts = enumerate(_WITH_VOWEL_SIGNS.split(plain(text)))
    return [term for at, part in parts for term in (_words_with_signs if at % 2 else words.terms)(part)]


def lesser(text: str) -> list[str]:
    """What else the text is found by: single CJK characters, and the words on each side of an invisible space."""
    if text.isascii():
        return []
    parted = [term for piece in text.split() if _MAY_PART_WORDS.search(piece) for term in of(with_spaces(piece))]
    return [*_CAN_BE_A_WORD.findall(plain(text)), *parted]


def with_spaces(text: str) -> str:
    """In place of the invisible marks that may stand between two words as well as inside one."""
    return _MAY_PART_WORDS.sub(" ", text)


def unspaced_runs(text: str) -> list[list[str]]:
    """The letters of each stretch in a script that has no spaces."""
    return [_LETTER_WITH_SIGNS.findall(run) for run in _WITHOUT_SPACES.findall(plain(text))]


def is_unspaced(word: str) -> bool:
    return bool(_WITHOUT_SPACES.match(word))


def _words_with_signs(run: str) -> list[str]:
    if not is_unspaced(run):
        return [run[:_MAX_TERM_CHARS]]
    letters = _LETTER_WITH_SIGNS.findall(run)
    return ["".join(pair)[:_MAX_TERM_CHARS] for pair in pairwise(letters)] or letters
