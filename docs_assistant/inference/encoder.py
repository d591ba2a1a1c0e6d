"""Texts as vectors. Its calls block, so async code makes them through `asyncio.to_thread`.

All of a model's vectors lean one way, by an amount that differs from model to model. With that `Centre` taken off,
unrelated texts have a cosine near 0 under any model, and a token's signs alone keep most of its meaning.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from docs_assistant.inference.network import Network, Output
from docs_assistant.inference.ranking import Floats, normalized

T = TypeVar("T")

NEUTRAL_TEXTS = Path(__file__).with_name("neutral.txt")
"""Lines on many subjects, which have nothing in common but being text."""


class Centre(NamedTuple):
    pooled: Floats
    token: Floats

    @classmethod
    def of(cls, network: Network, *, with_inner: bool) -> "Centre":
        prefixes = network.usage.query_prefix, network.usage.passage_prefix
        lines = NEUTRAL_TEXTS.read_text("utf-8").splitlines()
        outputs = [network.run(prefixes[number % 2], line, with_inner=with_inner) for number, line in enumerate(lines)]
        tokens = np.concatenate([each.tokens for each in outputs])
        return cls(np.mean([each.pooled for each in outputs], axis=0), tokens.mean(axis=0))


class Encoder:
    def __init__(self, network: Network, centre: Centre, identity: str) -> None:
        self._network, self._centre = network, centre
        self.identity = identity
        """Equal for equal models, wherever they were loaded from. Only their vectors can be compared."""
        self.dimensions = len(centre.pooled)

    def embed_query(self, text: str) -> Floats:
        return self.read_query(text).pooled

    def embed(self, texts: Sequence[str]) -> Floats:
        """Texts that are searched through."""
        return np.array(_each(lambda text: self._read(text).pooled, texts), np.float32).reshape(-1, self.dimensions)

    def read_query(self, text: str) -> Output:
        return self._centred(self._network.run(self._network.usage.query_prefix, text))

    def read_deeply(self, text: str) -> Output:
        """As a query, with each token's vector followed by those of some lower layers."""
        return self._centred(self._network.run(self._network.usage.query_prefix, text, with_inner=True))

    def read_passages(self, texts: Sequence[str]) -> list[Output]:
        return _each(self._read, texts)

    def knows(self, word: str) -> bool:
        """Whether this is an everyday word, as far as the model's vocabulary tells."""
        return self._network.token_count(word) == 1

    def _read(self, text: str) -> Output:
        return self._centred(self._network.run(self._network.usage.passage_prefix, text))

    def _centred(self, output: Output) -> Output:
        pooled = output.pooled - self._centre.pooled
        tokens = output.tokens - self._centre.token[: output.tokens.shape[1]]
        return Output(normalized(pooled), normalized(tokens), output.ends)


def _each(work: Callable[[str], T], texts: Sequence[str]) -> list[T]:
    if len(texts) < 8:
        return [work(text) for text in texts]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(work, texts))
