"""A model's tokenizer and its ONNX graph: from a text to a vector for each token."""

import os
import threading
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from docs_assistant.inference.models import Usage
from docs_assistant.inference.ranking import Floats, normalized

_CHARS_PER_TOKEN = 8  # at most, so that a long paste is cut before it is tokenized
REPEATED_CHARS = 256
"""A shorter text's result is kept for a while: a message is understood, searched for and remembered from one run."""

_Inferred = tuple[list[Floats], list[tuple[int, int]]]


class Output(NamedTuple):
    pooled: Floats
    """A unit vector for the whole text."""
    tokens: Floats
    """One for each of the text's own tokens."""
    ends: list[int]
    """Where each of those ends in the text."""


class Network:
    """It runs on one thread, which keeps a process safe to fork."""

    def __init__(self, graph: Path | bytes, tokenizer_file: Path, usage: Usage) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        self.usage = usage
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = {each.name for each in self._session.get_inputs()}
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(usage.max_tokens)
        self._recent = lru_cache(16)(lambda text: (threading.Lock(), cache(partial(self._infer, text))))

    def run(self, prefix: str, text: str, *, with_inner: bool = False) -> Output:
        """`with_inner` is for a graph that `graphs` built. Each token's vector then goes on with lower layers'."""
        infer = self._infer_once if len(text) < REPEATED_CHARS else self._infer
        (output, *inner), offsets = infer(prefix + text[: self.usage.max_tokens * _CHARS_PER_TOKEN])
        vectors = np.broadcast_to(output[0], (len(offsets), output.shape[-1]))  # a graph may have pooled them itself
        ends = [end - len(prefix) for _, end in offsets]
        own = [at for at, end in enumerate(ends) if end > 0]
        tokens = np.hstack([normalized(each[own]) for each in (vectors, *(layer[0] for layer in inner if with_inner))])
        return Output(normalized(self._pooled(vectors)), tokens, [ends[at] for at in own])

    def token_count(self, word: str) -> int:
        return len(self._tokenizer.encode(f" {word}", add_special_tokens=False))

    def _infer_once(self, text: str) -> _Inferred:
        """If another thread is at this text, wait for its result."""
        lock, result = self._recent(text)
        with lock:
            return result()

    def _infer(self, text: str) -> _Inferred:
        # One text a run: a quantized model scales by the whole batch, so batching would change the vectors.
        encoding = self._tokenizer.encode(text)
        ids = np.array([encoding.ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, {name: feed[name] for name in self._inputs}), encoding.offsets

    def _pooled(self, vectors: Floats) -> Floats:
        match self.usage.pooling:
            case "cls":
                return np.asarray(vectors[0])
            case "lasttoken":
                return np.asarray(vectors[-1])
            case "max":
                return np.asarray(vectors.max(axis=0))
            case _:
                return np.asarray(vectors.mean(axis=0))
