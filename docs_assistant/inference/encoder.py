"""A sentence encoder, run with ONNX. Its calls block, so async code makes them through `asyncio.to_thread`."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np

from docs_assistant.inference.ranking import Floats
from docs_assistant.text.strings import digest

T = TypeVar("T")

_MAX_TOKENS = 384


class Encoder:
    """A loaded model. It runs on one thread, which keeps a process safe to fork."""

    def __init__(self, model_file: Path, tokenizer_file: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(str(model_file), options, providers=["CPUExecutionProvider"])
        self._inputs = {each.name for each in self._session.get_inputs()}
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        with model_file.open("rb") as file:
            self.identity = digest(str(model_file.stat().st_size), file.read(1 << 16).hex(), length=12)
        """Equal for equal models, wherever they were loaded from. Only their vectors can be compared."""
        self.dimensions = len(self.embed_one(""))

    def embed_one(self, text: str) -> Floats:
        return _pooled(self._token_vectors(text)[0])

    def embed(self, texts: Sequence[str]) -> Floats:
        return np.array(_each(self.embed_one, texts), np.float32).reshape(-1, self.dimensions)

    def embed_in_context(self, documents: Sequence[Sequence[str]]) -> list[Floats]:
        """For each document, given in parts: a vector for the whole, then one for each part, from a single run."""
        return _each(self._embed_parts, documents)

    def _embed_parts(self, parts: Sequence[str]) -> Floats:
        vectors, starts = self._token_vectors("\n".join(parts))
        owners = np.searchsorted(np.cumsum([len(part) + 1 for part in parts]), starts, side="right")
        own = (vectors[owners == number] if len(vectors) > 1 else vectors for number in range(len(parts)))
        return np.array([_pooled(vectors), *(_pooled(rows if len(rows) else vectors) for rows in own)])

    def _token_vectors(self, text: str) -> tuple[Floats, list[int]]:
        # One text a run: a quantized model scales by the whole batch, so batching would change the vectors.
        encoding = self._tokenizer.encode(text[: _MAX_TOKENS * 8])
        ids = np.array([encoding.ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return output.reshape(-1, output.shape[-1]), [start for start, _ in encoding.offsets]

    def knows(self, word: str) -> bool:
        """Whether this is an everyday word, as far as the model's vocabulary tells."""
        return self._tokenizer.token_to_id(word) is not None


def _pooled(vectors: Floats) -> Floats:
    mean = vectors.mean(axis=0)
    return np.asarray(mean / max(float(np.linalg.norm(mean)), 1e-9), np.float32)


def _each(work: Callable[[T], Floats], items: Sequence[T]) -> list[Floats]:
    if len(items) < 8:
        return [work(item) for item in items]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(work, items))
