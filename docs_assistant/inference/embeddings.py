"""Finding the configured encoder on this machine, or downloading it once."""

import asyncio
import os
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from docs_assistant.folders import private_folder
from docs_assistant.inference.encoder import Encoder
from docs_assistant.notices import notice, notice_once
from docs_assistant.text.strings import digest, one_line

OFF = "off"
_MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_RETRY_AFTER_SECONDS = 3600


class Embeddings:
    """The configured model, loaded at first use. Without one, searches go by keyword."""

    def __init__(self, name: str, cache_folder: Path) -> None:
        self.name = name
        self.problem = "embeddings are off" if name.lower() == OFF else ""
        self._failure_mark = cache_folder / f"download-failed-{digest(name)}"
        self._encoder: Encoder | None = None
        self._loading = threading.Lock()

    def encoder(self) -> Encoder | None:
        """The first call loads the model, and may download it."""
        with self._loading:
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

    async def load(self) -> Encoder | None:
        """`encoder`, for async code."""
        return self._encoder if self._encoder or self.problem else await asyncio.to_thread(self.encoder)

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


@cache
def _load(model_file: Path, tokenizer_file: Path) -> Encoder:
    return Encoder(model_file, tokenizer_file)


def _hub_cache() -> Path:
    """The hub's documented cache folder."""
    cache_home = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    hub_home = os.environ.get("HF_HOME") or f"{cache_home}/huggingface"
    return Path(os.environ.get("HF_HUB_CACHE") or f"{hub_home}/hub").expanduser()
