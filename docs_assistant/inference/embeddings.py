"""Local sentence embeddings: an ONNX model, downloaded once."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from docs_assistant.folders import private_folder
from docs_assistant.inference.ranking import Floats
from docs_assistant.notices import notice, notice_once
from docs_assistant.text.strings import digest, one_line

T = TypeVar("T")

OFF = "off"
_MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_MAX_TOKENS = 384
_RETRY_AFTER_SECONDS = 3600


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


class Embeddings:
    """The configured model, loaded at first use. Without one, searches go by keyword."""

    def __init__(self, name: str, cache_folder: Path) -> None:
        self.name = name
        self.problem = "embeddings are off" if name.lower() == OFF else ""
        self._failure_mark = cache_folder / f"download-failed-{digest(name)}"
        self._encoder: Encoder | None = None

    def encoder(self) -> Encoder | None:
        if self._encoder is None and not self.problem:
            try:
                self._encoder = _load(*(self.files() or self._download()))
            except Exception as error:  # the hub, ONNX and the tokenizer each raise kinds of their own
                self.problem = f"the embedding model {self.name} is not available ({one_line(str(error), 100)})"
                notice_once(
                    f"Searching by keyword only: {self.problem}. Run `docs-assistant index` to try again, "
                    "or set DOCS_ASSISTANT_EMBEDDINGS to a local folder or to off."
                )
        return self._encoder

    def retry_download(self) -> None:
        self._failure_mark.unlink(missing_ok=True)

    def files(self) -> tuple[Path, Path] | None:
        """The model and its tokenizer, if they are on this machine. Importing the hub's client would be slower."""
        folder = Path(self.name).expanduser()
        if not folder.is_dir():
            repository = _hub_cache() / f"models--{self.name.replace('/', '--')}"
            with suppress(OSError):
                folder = repository / "snapshots" / (repository / "refs" / "main").read_text().strip()
        model = next((folder / name for name in _MODEL_FILES if (folder / name).is_file()), None)
        return (model, folder / "tokenizer.json") if model and (folder / "tokenizer.json").is_file() else None

    def _download(self) -> tuple[Path, Path]:
        if self.name.startswith(("/", ".", "~")) or Path(self.name).is_dir():
            raise FileNotFoundError("the folder must hold model.onnx and tokenizer.json")
        with suppress(OSError):  # an offline machine should not wait for the hub at every question
            if time.time() - self._failure_mark.stat().st_mtime < _RETRY_AFTER_SECONDS:
                raise LookupError(self._failure_mark.read_text())
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import EntryNotFoundError

        notice(f"Downloading the embedding model {self.name}, once.")
        try:
            tokenizer = Path(hf_hub_download(self.name, "tokenizer.json"))
            for name in _MODEL_FILES:
                with suppress(EntryNotFoundError):
                    return Path(hf_hub_download(self.name, name)), tokenizer
            raise LookupError("it has no ONNX file")
        except Exception as error:
            reason = f"the download failed: {type(error).__name__}"
            private_folder(self._failure_mark.parent)
            self._failure_mark.write_text(reason)
            raise LookupError(reason) from error


def _pooled(vectors: Floats) -> Floats:
    mean = vectors.mean(axis=0)
    return np.asarray(mean / max(float(np.linalg.norm(mean)), 1e-9), np.float32)


def _each(work: Callable[[T], Floats], items: Sequence[T]) -> list[Floats]:
    if len(items) < 8:
        return [work(item) for item in items]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(work, items))


@cache
def _load(model_file: Path, tokenizer_file: Path) -> Encoder:
    return Encoder(model_file, tokenizer_file)


def _hub_cache() -> Path:
    """The hub's documented cache folder."""
    cache_home = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    hub_home = os.environ.get("HF_HOME") or f"{cache_home}/huggingface"
    return Path(os.environ.get("HF_HUB_CACHE") or f"{hub_home}/hub").expanduser()
