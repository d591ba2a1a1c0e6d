"""Turning text into search terms, the same way for docs and memory, on every database.

Memory stores these terms, so changing how they are made needs a migration. Porter's stemmer is frozen.
"""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

STOP_WORDS = frozenset(
    """a about after again all also am an and any anyone are as at be because been being both but by can cannot
    could d did didn do does doesn doing don each else for from get gets got had has have having he her here hers
    him his how i if im in into is isn it its itself just ll m may me might mine my myself need of on or our ours
    please re really s shall she should so some someone something such t than that the their theirs them then
    there these they this those though to too us ve very via want was wasn way we were what whats when where
    whether which while who whom whose why will with won would you your yours""".split()  # noqa: SIM905
)

ASKING_FOR_MORE = frozenset({"tell", "more", "explain", "details"})
CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"([{CJK}]+)|([^\W_{CJK}]+(?:(?:[-_.]|::)[^\W_{CJK}]+)*)")
_PIECE = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_ACCENT = re.compile("[\u0300-\u036f]")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<!\.\.\.)\s+|(?<=[。！？])|\n+")
_QUESTION_START = re.compile(
    r"\W*(?:(?:and|so|but|ok|okay|hey|hi|also|then)\W+)?(?:how|what|whats|which|who|where|why|"
    r"when (?:is|are|do|does|did|was|will|can|should)|is|are|am|was|were|do (?:i|we|you)|does|did|can|could|"
    r"should|would|will|have (?:i|we|you)|has)\b",
    re.IGNORECASE,
)
_MAX_TERM_CHARS = 64


class _Stemmers(threading.local):
    """One for each thread, since a stemmer must not be shared between them."""

    def __init__(self) -> None:
        self.own = Stemmer.Stemmer("porter", 50_000)


_stemmers = _Stemmers()


def stem(word: str) -> str:
    return str(_stemmers.own.stemWord(word)) if len(word) > 2 else word


def words(text: str) -> list[str]:
    """Lower-case words. `max-retries`, `max_retries` and `maxRetries` each give `max`, `retries` and
    `maxretries`, so that spellings meet and the whole name counts extra. CJK text gives character pairs."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    found: list[str] = []
    for run, token in _TOKEN.findall(text):
        if run:
            found += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
        elif token.isalpha() and token[1:].islower():
            found.append(token.lower())
        else:
            pieces = _PIECE.findall(_HUMP.sub(" ", token).lower())
            found += [*pieces, "".join(pieces)] if len(pieces) > 1 else pieces
    return [word for word in found if len(word) <= _MAX_TERM_CHARS]


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def terms(text: str) -> list[str]:
    """Stems of the content words. A term holds only letters and digits, so it is inert in a search query."""
    return [term for piece in text.split() for term in (_common_terms if len(piece) < 32 else _terms)(piece)]


def _terms(piece: str) -> tuple[str, ...]:
    return tuple(map(stem, content_words(piece)))


_common_terms = lru_cache(20_000)(_terms)


def is_cjk(word: str) -> bool:
    match = _TOKEN.match(word)
    return bool(match and match[1])


def sentences(text: str) -> list[str]:
    """Split prose, though never inside a `code span`."""
    found: list[str] = []
    is_open = False
    for piece in filter(None, _SENTENCE_END.split(text)):
        if is_open and len(found[-1]) < 1000:
            found[-1] += " " + piece
        else:
            found.append(piece.strip())
        is_open = len(re.findall("`+", found[-1])) % 2 == 1
    return [sentence for sentence in found if sentence]


def is_question(sentence: str) -> bool:
    return sentence.rstrip().endswith(("?", "？")) or bool(_QUESTION_START.match(sentence))


def has_question(text: str) -> bool:
    return any(map(is_question, sentences(text)))


def has_name(text: str, name: str) -> bool:
    """Letter for letter, and whole: `--force` does not stand in `--force-all`."""
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))
