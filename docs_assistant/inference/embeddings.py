"""Finding the configured encoder on this machine, or downloading it once."""

import asyncio
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from docs_assistant.folders import private_folder
from docs_assistant.inference import hub, models, preparing
from docs_assistant.inference.encoder import Encoder
from docs_assistant.inference.network import REPEATED_CHARS
from docs_assistant.notices import notice, notice_once
from docs_assistant.text.strings import digest, one_line

OFF = "off"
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
                    self._encoder = preparing.load(self.name, self.folder() or self._fetch())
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

    def anticipate(self, *, queries: Sequence[str] = (), texts: Sequence[str] = ()) -> None:
        """Have another core embed what will be needed shortly. It downloads nothing, and passes over long texts."""

        def embed() -> None:
            if encoder := self.encoder():
                for each in queries:
                    encoder.embed_query(each)
                encoder.embed(texts)

        queries, texts = ([each for each in given if len(each) < REPEATED_CHARS] for given in (queries, texts))
        if (queries or texts) and not self.problem and self.folder():
            threading.Thread(target=embed).start()

    def retry_download(self) -> None:
        self._failure_mark.unlink(missing_ok=True)

    def folder(self) -> Path | None:
        """The model's, if all of it is on this machine."""
        if self._is_local:
            folder = Path(self.name).expanduser().absolute()
            return folder if models.weights_in(folder) else None
        cached = hub.folder_of(self.name)
        return cached if cached and hub.is_complete(self.name, cached) else None

    @property
    def _is_local(self) -> bool:
        return self.name.startswith(("/", ".", "~")) or Path(self.name).is_dir()

    def _fetch(self) -> Path:
        failure = "" if self._is_local else self._download()
        # A model with no config.json, or one that release 1.0 downloaded without it, is used as it is.
        folder = None if self._is_local else hub.folder_of(self.name)
        if folder and models.weights_in(folder) and (self.name not in hub.PINNED or not failure):
            return folder
        raise LookupError(failure or "it needs tokenizer.json, and model.onnx or model.safetensors")

    def _download(self) -> str:
        """Returns why that failed, if it did."""
        with suppress(OSError):  # an offline machine should not wait for the hub at every question
            if time.time() - self._failure_mark.stat().st_mtime < _RETRY_AFTER_SECONDS:
                return self._failure_mark.read_text()
        notice(f"Downloading the embedding model {self.name}, once.")
        try:
            hub.download(self.name)
        except Exception as error:  # the hub and its HTTP client raise many kinds
            private_folder(self._failure_mark.parent)
            self._failure_mark.write_text(failure := f"the download failed: {type(error).__name__}")
            return failure
        return ""
