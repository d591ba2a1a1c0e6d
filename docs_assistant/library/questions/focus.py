"""The few sentences of a long, chatty message that the docs should be asked."""

import numpy as np

from docs_assistant.inference.encoder import Encoder
from docs_assistant.library import terms
from docs_assistant.library.indexes.index import Index
from docs_assistant.text import words

_LONG_WORDS = 60
_FEW_SENTENCES, _MOST_SENTENCES = 5, 40


def focused(text: str, index: Index, encoder: Encoder | None) -> str:
    """The question that is nearest to the docs, what leads up to it, and the nearest sentence of any kind."""
    sentences = words.sentences(text)
    if len(sentences) <= 3 or (len(text.split()) <= _LONG_WORDS and len(sentences) <= _FEW_SENTENCES):
        return text
    asks = [words.is_question(each) for each in sentences]
    likeliest = sorted(range(len(sentences)), key=lambda at: not any(asks[at : at + 2]))[:_MOST_SENTENCES]
    sentences = [sentences[at] for at in sorted(likeliest)]
    nearness = _by_meaning(sentences, index, encoder) if encoder else _by_words(sentences, index)
    nearest_first = sorted(range(len(sentences)), key=lambda at: -nearness[at])
    asking = next((at for at in nearest_first if words.is_question(sentences[at])), nearest_first[1])
    kept = {asking, nearest_first[0]}
    if asking and nearness[asking - 1] > np.median(nearness):
        kept.add(asking - 1)
    return " ".join(sentences[at] for at in sorted(kept))


def _by_meaning(sentences: list[str], index: Index, encoder: Encoder) -> list[float]:
    vectors = np.array([encoder.embed_query(each) for each in sentences])
    return [float(each) for each in index.vectors.similarities(vectors).max(axis=0)]


def _by_words(sentences: list[str], index: Index) -> list[float]:
    """How many more of its words the docs have than lack."""
    held = [set(terms.of(each)) for each in sentences]
    known = index.frequencies(set().union(*held)).keys()
    return [len(each & known) - len(each - known) for each in held]
