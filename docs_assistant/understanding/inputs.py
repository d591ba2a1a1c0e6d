"""A text as the network takes it: for each word, its spelling as hashes and its meaning from the encoder."""

import re
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from docs_assistant.inference.encoder import Encoder
from docs_assistant.inference.ranking import normalized
from docs_assistant.text import words
from docs_assistant.text.product_names import spelt

BUCKETS = 8192
_GRAMS = 10
_WORD = re.compile(r"\w+(?:[.'’:/@=*-]+\w+)*[+#]*|\n+|[^\w\s]+")


class Inputs(NamedTuple):
    """Arrays with a row for each word. The network takes them with a further first axis, over texts."""

    is_word: Any
    """0 for padding."""
    hashes: Any
    """Of the word, its shape, its ending and its runs of three letters. 0 is none."""
    stems: Any
    vectors: Any
    """With no columns where there is no encoder."""
    pooled: Any
    """One vector for the whole text."""


@dataclass(frozen=True)
class Text:
    text: str
    spans: list[tuple[int, int]]
    """Where each word, or run of punctuation, stands."""
    inputs: Inputs


def spans_in(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _WORD.finditer(text)]


def read(text: str, product: str, encoder: Encoder | None) -> Text:
    """`text` must hold a word. The product's name is read as that, whatever else it means."""
    name = re.compile(rf"(?<![^\W_]){spelt(product)}(?![^\W\d_])" if product else "(?!)")
    spans = _with_names_whole(spans_in(text), [each.span() for each in name.finditer(text)])
    spelled = [text[start:end].replace("’", "'") for start, end in spans]
    plain = [name.sub("§", word.lower()) for word in spelled]
    hashes = [_hashes(word, _shape(word if "§" in word else typed)) for word, typed in zip(plain, spelled, strict=True)]
    stems = [zlib.crc32(words.stem(word).encode(errors="replace")) >> 1 for word in plain]
    vectors, pooled = np.zeros((len(spans), 0), np.float32), np.zeros(0, np.float32)
    if encoder:
        output = encoder.read_deeply(text)
        starts, ends = np.array(spans).T[:, :, None]
        token_ends = np.array(output.ends)
        is_within = (token_ends > starts) & (np.concatenate([[0], token_ends])[:-1] < ends)
        vectors, pooled = normalized(is_within.astype(np.float32) @ output.tokens), output.pooled
    inputs = Inputs(np.ones(len(spans), np.float32), np.array(hashes), np.array(stems), vectors, pooled)
    return Text(text, spans, inputs)


def _with_names_whole(spans: list[tuple[int, int]], names: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """A name of several words counts as one word."""
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        if joined and any(first < joined[-1][1] and start < last for first, last in names):
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _shape(word: str) -> str:
    """ "Xx" for "Orla", and "0:0" for "9:01"."""
    for pattern, sign in ((r"[^\W\dA-Z_]+", "x"), ("[A-Z]+", "X"), (r"\d+", "0")):
        word = re.sub(pattern, sign, word)
    return word[:6]


@lru_cache(20_000)
def _hashes(word: str, shape: str) -> tuple[int, ...]:
    word = re.sub(r"\d", "0", word.replace("'", "") or word)  # no version is likelier than another
    grams = [f"<{word}>"[at : at + 3] for at in range(min(len(word), _GRAMS))]
    features = [f"word {word}", f"shape {shape}", f"end {word[-3:]}", *grams]
    hashes = [1 + zlib.crc32(each.encode(errors="replace")) % (BUCKETS - 1) for each in features]
    return (*hashes, *[0] * (_GRAMS - len(grams)))
