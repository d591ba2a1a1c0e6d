"""`Library`: one docs folder, kept indexed, and everything that the rest of the product asks of it."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from docs_assistant.errors import AssistantError, InputError
from docs_assistant.folders import private_folder
from docs_assistant.inference import weights
from docs_assistant.inference.embeddings import OFF, Embeddings
from docs_assistant.inference.weights import Fit
from docs_assistant.library import indexing, naming, query, scanning, search, site
from docs_assistant.library.candidates import Candidate
from docs_assistant.library.evidence import Evidence
from docs_assistant.library.finding import QUOTABLE, Finding, assess
from docs_assistant.library.index import FORMAT, Index, PageRecord
from docs_assistant.library.passages import Passage
from docs_assistant.library.query import Question
from docs_assistant.library.shortlist import Shortlist
from docs_assistant.library.versions import Versions
from docs_assistant.notices import Progress, no_progress, notice, notice_once
from docs_assistant.processes import start_detached
from docs_assistant.records.answer import Citation
from docs_assistant.records.reasons import Reason
from docs_assistant.settings import DEFAULT_EMBEDDINGS
from docs_assistant.text import version_numbers, words
from docs_assistant.text.strings import counted, digest, listed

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


class Library:
    """Its calls read files and run the encoder, so async code makes them in a thread."""

    def __init__(self, folder: Path, cache: Path, embeddings: Embeddings, progress: Progress = no_progress) -> None:
        self.site = site.describe(folder)
        self.embeddings = embeddings
        self.versions = Versions(self.site.versions)
        """Complete once the folder has been read."""
        self.is_partly_read = False
        """Whether the last refresh left pages to a background process."""
        self.trial_fit: Fit | None = None
        """Set by the trainer, in place of the shipped weights."""
        self._cache = cache
        self._progress = progress
        self._path = cache / "indexes" / f"{digest(str(self.site.root))}-{FORMAT}.db"
        self._open: Index | None = None
        self._busy = threading.RLock()
        self._skipped: dict[str, str] = {}

    def refresh(self, question: str = "") -> None:
        """Catch up with the folder, as far as a question can wait."""
        self._updating(lambda index: self._catch_up(index, question))

    def complete(self) -> int:
        """Index everything, however long that takes. Returns how many passages were embedded."""
        return self._updating(self._finish)

    def complete_in_foreground(self) -> int:
        """`complete`, for someone who waits: a background process gives way, and a failed download is retried."""
        self.embeddings.retry_download()
        if self.is_held("index"):
            notice("Waiting for another process that is indexing this folder…")
        with self.lock("index"):
            return self.complete()

    def lock(self, role: str) -> FileLock:
        """Between processes. The roles are `index` (in the foreground), `worker` (in the background), `creating`."""
        return FileLock(private_folder(self._path.parent) / f"{self._path.stem}.{role}", mode=0o600)

    def is_held(self, role: str) -> bool:
        with suppress(Timeout), self.lock(role).acquire(blocking=False):
            return False
        return True

    @property
    def has_index(self) -> bool:
        return self._path.exists()

    def report(self) -> Report:
        with self._index() as index:
            pages = index.pages()
            problems = {page.path: page.problem for page in pages if page.problem}
            counts = len(pages) - len(problems), len(index.layout().rows), len(index.unembedded())
            return Report(*counts, dict(sorted((self._skipped | problems).items())))

    def search(self, question: str, version: str | None = None, count: int = 5) -> list[Candidate]:
        with self.evidence(Question(question)) as evidence:
            return search.ranked(Shortlist(evidence, self.versions, version, count), self.fit_for(evidence))[:count]

    def consult(self, question: Question, version: str | None, most: int = QUOTABLE) -> Finding:
        with self.evidence(question) as evidence:
            fit, encoder = self.fit_for(evidence), self.embeddings.encoder()
            shortlist = cache(partial(Shortlist, evidence, self.versions))
            finding = assess(shortlist, version, self.site.product, fit, most)
        if self.is_partly_read:
            return Finding(Reason.STILL_READING, finding.candidates)
        is_calibrated = not evidence.query.meaning or (encoder and encoder.identity == fit.identity)
        return finding if is_calibrated else replace(finding, confidence=None)

    def reread(self, question: Question, passages: list[Passage]) -> list[Candidate]:
        """Passages of one page as candidates that can be quoted, however they would rank."""
        with self.evidence(question) as evidence:
            numbers = {passage: number for number, passage in evidence.index.passages_of(passages[0].host).items()}
            fit = self.fit_for(evidence)
            readings = evidence.readings(evidence.row_of(numbers[each]) for each in passages if each in numbers)
            return [search.with_unit_shares(evidence.query, Candidate(each, {}, 0, share=1), fit) for each in readings]

    @contextmanager
    def evidence(self, question: Question) -> Iterator[Evidence]:
        encoder = self.embeddings.encoder()
        with self._index() as index, index.transaction():
            semantic = bool(encoder and index.get("model") == encoder.identity and not index.unembedded(1))
            yield Evidence(query.parse(question, self.site.product, index, encoder, semantic), index, index.layout())

    def fit_for(self, evidence: Evidence) -> Fit:
        """Any encoder ranks well enough by the default one's weights."""
        return self.trial_fit or weights.load(DEFAULT_EMBEDDINGS if evidence.query.meaning else weights.KEYWORDS)

    def cite(self, passage: Passage, line: int | None = None) -> Citation:
        """`line` is where a quotation from the passage starts."""
        return Citation(
            page=passage.page,
            line=line or passage.line,
            heading=passage.heading,
            fingerprint=passage.fingerprint,
            docs=self.site.product,
        )

    @property
    def version_key(self) -> str:
        """Where state keeps the user's version of this product."""
        return f"user:{self.site.slug}_version"

    def saved_version(self, state: Mapping[str, object]) -> str | None:
        """If the docs no longer cover it, it is returned as it is, for `checked_version` to refuse."""
        saved = state.get(self.version_key)
        return (self.versions.resolve(str(saved)) or str(saved)) if saved and self.versions else None

    def checked_version(self, typed: str) -> str:
        if version := self.versions.resolve(typed):
            return version
        product = self.site.product
        if self.versions.known:
            raise InputError(
                f"The {product} docs cover {listed(self.versions.known)}, not {typed[:40]!r}. Name one of those."
            )
        if self.versions:
            raise InputError(f"{typed[:40]!r} is not a version of {product}. Give its number, such as 1.4.")
        raise InputError(f"The {product} docs do not tell versions apart. Leave the version out.")

    def pages(self) -> list[PageRecord]:
        with self._index() as index:
            return [page for page in index.pages() if not page.problem]

    def files(self) -> list[str]:
        """All that can be cited: the pages, and the files that they include."""
        with self._index() as index:
            return list(dict.fromkeys([*(page.path for page in self.pages()), *index.included_files()]))

    def passages_of(self, page: str) -> list[Passage]:
        """Of a page, with what it includes; or of an included file."""
        with self._index() as index:
            return list(index.passages_of(page).values()) or index.passages_from(page)

    def is_unchanged(self, citation: Citation) -> bool:
        """Whether the passages that it rests on still stand on its page."""
        wanted = {citation.fingerprint, *citation.more_fingerprints}
        if not (passages := self.passages_of(citation.page)):
            return False
        return wanted <= {each.fingerprint for each in passages} or wanted <= indexing.as_first_released(
            self.site, passages[0].host
        )

    def find_page(self, name: str, version: str | None = None) -> str:
        """The page or included file that a name stands for. Only the index is read, so no name can leave the folder."""
        return naming.find(name, self.files(), lambda path: self._has_version(path, version))

    def mentions(self, name: str) -> bool:
        """Whether one passage has all its words, in any case or form."""
        with self._index() as index:
            return bool((terms := words.terms(name)) and index.passages_with(terms, 1))

    def contains(self, text: str) -> bool:
        """Whether these very characters stand somewhere in the docs, spacing aside."""
        wanted = " ".join(text.split())
        terms = words.terms(wanted)
        with self._index() as index:  # the first and last word may be parts of longer ones
            found = index.passages_with(terms, 200) or index.passages_with(terms[1:-1] or terms[-1:], 200)
        return any(wanted in " ".join(f"{each.heading} {each.text}".split()) for each in found)

    def close(self) -> None:
        if self._open and self._busy.acquire(blocking=False):  # not while an abandoned refresh is still at work
            self._open.close()
            self._open = None
            self._busy.release()

    def _catch_up(self, index: Index, question: str) -> None:
        unread = self._read(index, seconds=READING_SECONDS, question=question)
        encoder = self.embeddings.encoder()
        if encoder:
            index.use_model(encoder.identity)
        waiting = len(index.unembedded(MOST_TO_EMBED_AT_ONCE + 1)) if encoder else 0
        if unread or waiting > MOST_TO_EMBED_AT_ONCE:
            self._continue_in_background(unread)
        elif encoder and waiting:
            indexing.embed_passages(index, encoder, self._progress)
        elif self.embeddings.name.lower() == OFF:
            notice_once("Searching by keyword only: DOCS_ASSISTANT_EMBEDDINGS is off.")

    def _finish(self, index: Index) -> int:
        self._read(index)
        if not (encoder := self.embeddings.encoder()):
            return 0
        index.use_model(encoder.identity)
        return indexing.embed_passages(index, encoder, self._progress)

    def _has_version(self, page: str, version: str | None) -> bool:
        return any(self.versions.allows(passage.scope, version) for passage in self.passages_of(page))

    def _read(self, index: Index, *, seconds: float = float("inf"), question: str = "") -> int:
        self.site = site.describe(self.site.root)
        listing = scanning.scan(self.site)
        if not listing.stamps:
            raise InputError(
                f"{self.site.root} holds no pages. Point --pages at Markdown, reStructuredText, HTML or text files."
            )
        self._skipped = listing.skipped
        unread = indexing.read_pages(index, self.site, listing, self._progress, seconds=seconds, question=question)
        with index.transaction():
            layout = index.layout()
        marked = {mark for scope in layout.scopes for mark in scope.split(",") if mark}
        found = set(listing.folder_versions.values()) or {mark for mark in marked if mark.endswith(".x")} | set(
            layout.declared
        )
        known = self.site.versions or (tuple(sorted(found, key=version_numbers.numbers)) if len(found) > 1 else ())
        self.versions = Versions(known, noted=layout.has_notes or bool(found))
        self.is_partly_read = unread > 0
        return unread

    def _continue_in_background(self, unread: int) -> None:
        if not self.is_held("worker"):
            model = self.embeddings.name if not self.embeddings.problem else OFF
            model = str(Path(model).absolute()) if Path(model).is_dir() else model
            start_detached("docs_assistant.library.background", str(self.site.root), str(self._cache), model)
        reading = f"{counted(unread, 'page')} {'is' if unread == 1 else 'are'} still being read"
        work = reading if unread else "the docs are being embedded"
        notice_once(f"Searching by keyword for now: {work} in the background. `docs-assistant index` waits for that.")

    @contextmanager
    def _index(self) -> Iterator[Index]:
        with self._busy:
            try:
                if self._open is None:
                    private_folder(self._path.parent)
                    self._open = Index(self._path)
                    if self._open.is_new():
                        with self.lock("creating"):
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
