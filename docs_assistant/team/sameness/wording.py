"""A question as it is compared: without the product's name, and word by word."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from docs_assistant.inference.encoder import Encoder
from docs_assistant.inference.ranking import Floats, normalized
from docs_assistant.inference.weights import networks
from docs_assistant.text import words
from docs_assistant.text.product_names import name_pattern

MOST_WORDS = 48
TRAITS = (
    "stop",
    "number",
    "has_digit",
    "flag",
    "joined",
    "capitals",
    "everyday",
    "known",
    "foreign",
    "length",
    "first",
    "last",
)

_SHORT_FLAG = r"(?<![\w-])-[A-Za-z]\b"
_WORD = re.compile(rf"{_SHORT_FLAG}|[{words.CJK}]|\d+(?:\.\d+)*|(?:(?![{words.CJK}])[^\W\d_])+(?:\+\+|#)?|[<>=^~*$@]+")
_JOINED = re.compile(r"\w[-_./:=]+\w|[a-z][A-Z]|\d[A-Za-z]|[A-Za-z]\d|^\W*[./]\w")


@dataclass(frozen=True)
class Wording:
    words: list[str]
    stems: list[str]
    chunks: list[str]
    """For each word, the letters and digits of all that stands between the spaces around it."""
    traits: Floats
    """A row of `TRAITS` for each word."""
    vectors: Floats
    """By layer of the encoder, the last one first, and by word. Without an encoder there are no layers."""
    pooled: Floats

    @property
    def is_content(self) -> NDArray[np.bool_]:
        return np.asarray(self.traits[:, TRAITS.index("stop")] == 0)


def without_product(question: str, product: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", question).replace("’", "'").split())
    if not product.strip():
        return text
    name = name_pattern(product)
    aside = rf"(?i:\b(?:in|with|for|on|using) ){name}(?: ?[,:]|(?= ?(?:[?.!]|$)))"
    rest = " ".join(re.sub(rf" ?{aside}| ?{name}(?:'s\b|[,:](?= ))?", "", text).split())
    return rest if _WORD.search(rest) else text


def spelling(text: str) -> str:
    """Equal for the same words, whatever their case, punctuation and spacing. But -v is not -V, nor is 1.2 12."""
    text = text.casefold() if text.isupper() else text
    kept = re.sub(r"(?<=\d)\W+(?=\d)|(?<=\w)#|(?<![\w-])-(?=[A-Z]\b)", "+", text).casefold()
    return "".join(
        each for each in kept if each in "^$" or unicodedata.category(each).startswith(("L", "M", "N", "Sm"))
    )


@lru_cache(256)
def read(text: str, encoder: Encoder | None) -> Wording:
    found = list(_WORD.finditer(text))[:MOST_WORDS]
    said = [each[0] if each[0].startswith("-") else each[0].casefold() for each in found]
    chunks = [text[: each.start()].rpartition(" ")[2] + text[each.start() :].partition(" ")[0] for each in found]
    traits = [
        (*_traits(word, each[0], chunk, encoder), at == 0, at == len(said) - 1)
        for at, (word, each, chunk) in enumerate(zip(said, found, chunks, strict=True))
    ]
    return Wording(
        said,
        [words.stem(each) for each in said],
        [spelling(each) for each in chunks],
        np.array(traits, np.float32).reshape(-1, len(TRAITS)),
        *_meanings(text, found, encoder),
    )


def _traits(word: str, written: str, chunk: str, encoder: Encoder | None) -> tuple[float, ...]:
    return (
        word in words.STOP_WORDS,
        word[0].isdigit(),
        any(map(str.isdigit, chunk)),
        chunk.lstrip("`'\"(").startswith("-"),
        bool(_JOINED.search(chunk)),
        len(written) > 1 and written.isupper(),
        words.stem(word) in networks.everyday_terms(),
        bool(encoder and encoder.knows(word)),
        not word.isascii(),
        min(len(word), 12) / 12,
    )


def _meanings(text: str, found: list[re.Match[str]], encoder: Encoder | None) -> tuple[Floats, Floats]:
    if not encoder:
        return np.zeros((0, len(found), 0), np.float32), np.zeros(0, np.float32)
    output = encoder.read_deeply(text)
    ends = np.array(output.ends)
    starts = np.minimum(np.concatenate([[0], ends])[:-1], ends - 1)
    holds = np.array([(starts < each.end()) & (ends > each.start()) for each in found], np.float32)
    summed = holds.reshape(len(found), len(ends)) @ output.tokens
    layers = normalized(summed.reshape(len(found), summed.shape[1] // encoder.dimensions, encoder.dimensions))
    return layers.swapaxes(0, 1), output.pooled
