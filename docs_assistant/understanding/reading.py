"""Running the network: a text's parts with the chance of each label, and how two texts stand to each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from docs_assistant.inference.encoder import Encoder
from docs_assistant.inference.layers import Array
from docs_assistant.inference.ranking import softmax
from docs_assistant.understanding import inputs
from docs_assistant.understanding.inputs import Inputs
from docs_assistant.understanding.labels import TOPICS, Label, Mark
from docs_assistant.understanding.network import Network, Tagged

Chances = NDArray[np.float64]

MOST_WORDS = 64
"""Of the texts that the network was fitted on. A longer one is read in pieces."""


@dataclass(frozen=True)
class Span:
    mark: Mark
    start: int
    end: int
    text: str
    chance: float
    topic: str


@dataclass(frozen=True, eq=False)
class Segment:
    start: int
    end: int
    text: str
    chances: Chances
    """Of each `Label`."""
    topic: str
    spans: tuple[Span, ...]

    @property
    def label(self) -> Label:
        return Label(int(self.chances.argmax()))

    def chance(self, *labels: Label) -> float:
        """That it is any of these."""
        return float(self.chances[list(labels)].sum())

    def marked(self, mark: Mark) -> list[Span]:
        return [each for each in self.spans if each.mark is mark]


class Reader:
    """Its calls block."""

    def __init__(self, weights: Mapping[str, Array], encoder: Encoder | None) -> None:
        self._network, self._encoder = Network(weights), encoder
        self._tag = lru_cache(64)(self._tag_anew)

    def segments(self, text: str, product: str = "") -> list[Segment]:
        """In order. Together they hold all of the text but its spaces."""
        found = []
        for start, end in _pieces(text):
            read, (_, tagged) = self._tag(text[start:end], product)
            words = _Words(text, [(start + a, start + b) for a, b in read], Tagged(*(each[0] for each in tagged)))
            found += [words.segment(first, last) for first, last in words.parts()]
        return found

    def whole(self, text: str) -> Segment:
        """For a text that is known to be one part. It must not be blank."""
        read, (_, tagged) = self._tag(_beginning(text), "")
        return _Words(text, read, Tagged(*(each[0] for each in tagged))).segment(0, len(read))

    def compare(self, fact: str, later: str) -> tuple[Chances, Chances]:
        """The chance of each `Bearing`, and of each `Effect`. Neither text may be blank."""
        bearings, effects = self._network.compare(*(self._tag(_beginning(each), "")[1] for each in (fact, later)))
        return softmax(bearings[0]), softmax(effects[0])

    def _tag_anew(self, text: str, product: str) -> tuple[list[tuple[int, int]], tuple[Inputs, Tagged]]:
        read = inputs.read(text, product, self._encoder)
        batch = Inputs(*(each[None] for each in read.inputs))
        return read.spans, (batch, self._network.tag(batch))


@dataclass(frozen=True)
class _Words:
    text: str
    spans: list[tuple[int, int]]
    tagged: Tagged

    def parts(self) -> list[tuple[int, int]]:
        """The likeliest way to cut the words into parts of one label each (Viterbi)."""
        labels = self.tagged.labels - np.logaddexp.reduce(self.tagged.labels, axis=1, keepdims=True)
        scores = labels[0].copy()
        starts: list[tuple[int, ...]] = [(0,)] * len(Label)
        for at in range(1, len(labels)):
            best = int(scores.argmax())
            anew = scores[best] + self.tagged.starts[at]
            starts = [(*starts[best], at) if anew > score else own for score, own in zip(scores, starts, strict=True)]
            scores = np.maximum(scores, anew) + labels[at]
        found = starts[int(scores.argmax())]
        return list(zip(found, (*found[1:], len(labels)), strict=True))

    def segment(self, first: int, last: int) -> Segment:
        start, end, spans = self.spans[first][0], self.spans[last - 1][1], []
        for mark, run in groupby(range(first, last), lambda at: Mark(int(self.tagged.marks[at].argmax()))):
            if mark is not Mark.NONE:
                own = list(run)
                since, until = self.spans[own[0]][0], self.spans[own[-1]][1]
                chance = float(np.mean([softmax(self.tagged.marks[at])[mark] for at in own]))
                spans.append(Span(mark, since, until, self.text[since:until], chance, self._topic(own)))
        chances = softmax(self.tagged.labels[first:last].mean(axis=0))
        return Segment(start, end, self.text[start:end], chances, self._topic(list(range(first, last))), tuple(spans))

    def _topic(self, places: list[int]) -> str:
        return TOPICS[int(self.tagged.topics[places].mean(axis=0).argmax())]


def _pieces(text: str) -> list[tuple[int, int]]:
    """Cut after a sentence, where there is one to cut after."""
    spans, pieces = inputs.spans_in(text), []
    while spans:
        ends = [at + 1 for at, (_, end) in enumerate(spans[:MOST_WORDS]) if text[end - 1] in ".?!\n"]
        count = max(ends, default=MOST_WORDS) if len(spans) > MOST_WORDS else len(spans)
        pieces.append((spans[0][0], spans[count - 1][1]))
        spans = spans[count:]
    return pieces


def _beginning(text: str) -> str:
    return text[: inputs.spans_in(text)[:MOST_WORDS][-1][1]]
