"""Keeping one library's index in step with its pages, between processes and within what a question can wait."""

import math
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from docs_assistant.errors import AssistantError
from docs_assistant.folders import private_folder
from docs_assistant.inference.embeddings import OFF, Embeddings
from docs_assistant.library.indexes import indexing
from docs_assistant.library.indexes.index import Index
from docs_assistant.library.indexes.indexing import Survey
from docs_assistant.library.indexes.origins import Origin
from docs_assistant.library.pages.contents import Contents
from docs_assistant.library.sites.product_names import slug_of
from docs_assistant.library.sites.site import Site
from docs_assistant.library.versions import Versions
from docs_assistant.notices import Progress, no_progress, notice, notice_once
from docs_assistant.processes import from_anywhere
from docs_assistant.text.strings import counted

T = TypeVar("T")

READING_SECONDS = 3.0
MOST_TO_EMBED_AT_ONCE = 150
"""A question waits this long for pages to be read, and for this many passages to be embedded. The rest is left to
a background process."""


@dataclass(frozen=True)
class Report:
    pages: int
    passages: int
    unembedded: int
    skipped: dict[str, str]
    """Why, for each file that was left out, or that was read only in part."""
    unread: dict[str, int]
    """By extension, how many files are of formats that no reader takes."""


class Patience:
    """How long one question still waits, for all its libraries together."""

    def __init__(self) -> None:
        self.deadline = time.monotonic() + READING_SECONDS
        self.passages = MOST_TO_EMBED_AT_ONCE


class IndexedPages:
    """Its calls read files and run the encoder, so async code makes them in a thread."""

    def __init__(self, origin: Origin, embeddings: Embeddings, progress: Progress = no_progress) -> None:
        self.origin = origin
        self.embeddings = embeddings
        self.versions = Versions()
        """Known once the pages have been read."""
        self.is_partly_read = False
        """Whether the last refresh left pages to a background process."""
        self._progress = progress
        self._path = origin.index_path
        self._open: Index | None = None
        self._busy = threading.RLock()
        self._survey = Survey()

    @cached_property
    def contents(self) -> Contents:
        return self.origin.look()

    @property
    def site(self) -> Site:
        return self.contents.site

    @property
    def name(self) -> str:
        return self.origin.name or self.site.product

    @property
    def slug(self) -> str:
        """The name as it stands in state keys and tool names."""
        return slug_of(self.name)

    def refresh(self, question: str = "", patience: Patience | None = None) -> None:
        """Catch up with the pages, as far as a question can wait."""
        self._updating(lambda index: self._catch_up(index, question, patience or Patience()))

    def complete(self) -> int:
        """Index everything, however long that takes. Returns how many passages were embedded."""
        return self._updating(self._finish)

    def complete_in_foreground(self) -> int:
        """`complete`, for someone who waits: a background process gives way, and a failed download is retried."""
        self.embeddings.retry_download()
        if self.is_being_indexed:
            notice(f"Waiting for another process that is indexing the {self.name} docs…")
        with _lock(self._path.with_suffix(".index")):
            return self.complete()

    def read_whole(self, releases: Iterable[str]) -> None:
        """For someone who waits: fetch any of these that is not here, and read every page. Nothing is embedded."""
        for release in set(releases) & set(self.contents.releases) - self.contents.sites.keys():
            notice(f"Fetching the docs for {self.name} {release}…")
            self.origin.fetch(release, self._progress)
        self._updating(self._read)

    @property
    def is_being_indexed(self) -> bool:
        """For someone who waits."""
        return _is_held(self._path.with_suffix(".index"))

    @property
    def has_index(self) -> bool:
        return self._path.exists()

    def report(self) -> Report:
        with self._index() as index:
            pages = index.pages()
            problems = {page.path: page.problem for page in pages if page.problem}
            counts = len(pages) - len(problems), len(index.layout().rows), len(index.vectors.unembedded())
            skipped = self._survey.skipped | problems | index.omissions()
            return Report(*counts, dict(sorted(skipped.items())), self._survey.unread)

    def close(self) -> None:
        if self._open and self._busy.acquire(blocking=False):  # not while an abandoned refresh is still at work
            self._open.close()
            self._open = None
            self._busy.release()

    def _catch_up(self, index: Index, question: str, patience: Patience) -> None:
        unread = self._read(index, patience.deadline, question)
        encoder = self.embeddings.encoder()
        if encoder:
            index.vectors.use_model(encoder.identity)
        waiting = len(index.vectors.unembedded(patience.passages + 1)) if encoder else 0
        if unread or waiting > patience.passages:
            self._continue_in_background(unread)
        elif encoder and waiting:
            patience.passages -= indexing.embed_passages(index, encoder, self._progress)
        elif self.embeddings.name.lower() == OFF:
            notice_once("Searching by keyword only: DOCS_ASSISTANT_EMBEDDINGS is off.")

    def _finish(self, index: Index) -> int:
        self._read(index)
        if not (encoder := self.embeddings.encoder()):
            return 0
        index.vectors.use_model(encoder.identity)
        return indexing.embed_passages(index, encoder, self._progress)

    def _read(self, index: Index, deadline: float = math.inf, question: str = "") -> int:
        self.contents = contents = self.origin.look()
        self._survey, unread = indexing.bring_up_to_date(index, contents, self._progress, deadline, question)
        with index.transaction():
            layout = index.layout()
        marked = {mark for scope in layout.scopes for mark in scope.split(",") if mark.endswith(".x")}
        found = set(self._survey.versions) or marked | set(layout.declared)
        known = self.site.versions or (tuple(sorted(found)) if len(found) > 1 else ())
        self.versions = Versions(contents.releases or known, layout.has_notes or bool(found), bool(contents.releases))
        self.is_partly_read = unread > 0
        return unread

    def _continue_in_background(self, unread: int) -> None:
        if not _is_held(self.origin.worker_lock):
            model = self.embeddings.name if not self.embeddings.problem else OFF
            self.origin.start_worker(from_anywhere(model))
        reading = f"{counted(unread, 'page')} {'is' if unread == 1 else 'are'} still being read"
        work = reading if unread else "the docs are being embedded"
        notice_once(f"Searching by keyword for now: {work} in the background. `docs-assistant index` waits for that.")

    @contextmanager
    def _index(self) -> Iterator[Index]:
        with self._busy:
            try:
                if self._open is None:
                    private_folder(self._path.parent)
                    self._open = Index(self._path, self.name)
                    if self._open.is_new():
                        with _lock(self._path.with_suffix(".creating")):
                            self._open.create()
                yield self._open
            except (sqlite3.Error, OSError) as error:
                raise AssistantError(
                    f"The docs index {self._path} failed ({error}). Check the disk; the file is safe to delete."
                ) from error

    def _updating(self, work: Callable[[Index], T]) -> T:
        """If the index turns out to be damaged, the work is done again on a new one."""
        try:
            with self._index() as index:
                return work(index)
        except AssistantError as error:
            if not getattr(error.__cause__, "sqlite_errorname", "").startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                raise
        notice("The docs index was damaged, and is being built again.")
        self.close()
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)
        with self._index() as index:
            return work(index)


def _lock(path: Path) -> FileLock:
    return FileLock(private_folder(path.parent) / path.name, mode=0o600)


def _is_held(path: Path) -> bool:
    with suppress(Timeout), _lock(path).acquire(blocking=False):
        return False
    return True
