"""Bringing the index up to date with the folder: read what changed, then embed what is new."""

import json
import math
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pydantic import BaseModel

from docs_assistant.errors import InputError
from docs_assistant.inference import ranking
from docs_assistant.inference.encoder import Encoder
from docs_assistant.library.indexes.index import Index, PageRecord
from docs_assistant.library.indexes.matches import packed_tokens
from docs_assistant.library.pages.contents import Contents
from docs_assistant.library.pages.loading import MAX_PAGE_BYTES
from docs_assistant.library.readers.document import UnreadableError
from docs_assistant.library.sites import languages
from docs_assistant.library.sites.scanning import Listing
from docs_assistant.library.sites.site import Site
from docs_assistant.library.splitting import passages
from docs_assistant.library.splitting.units import units_of
from docs_assistant.library.versions import VersionMarkers
from docs_assistant.notices import Progress
from docs_assistant.text import words
from docs_assistant.text.strings import digest

_WRITE_EVERY_SECONDS = 0.5
_EMBEDDING_BATCH = 64
_FEW_PAGES = 40
_LARGE_PAGE_BYTES = 2**16
_LEAST_PAGE_SECONDS = 0.3
MOST_PAGE_SECONDS = 60.0
_WHAT_IS_READ = "Point at a folder of Markdown, reStructuredText, AsciiDoc, HTML, text, notebooks, OpenAPI or PDF."


class Survey(BaseModel):
    """What a look at the files tells, besides their pages."""

    versions: list[str] = []
    """Those that have a folder."""
    skipped: dict[str, str] = {}
    unread: dict[str, int] = {}


def bring_up_to_date(
    index: Index, contents: Contents, progress: Progress, deadline: float = math.inf, question: str = ""
) -> tuple[Survey, int]:
    """Also returns how many pages there was no time for."""
    if contents.key and index.get("listing") == contents.key:  # fetched pages need no look
        return Survey.model_validate_json(index.get("survey")), 0
    listing = contents.scan()
    if not listing.stamps:
        raise InputError(f"{contents.site.root} holds no pages{_but_other_files(listing)}. {_WHAT_IS_READ}")
    survey = Survey(
        versions=sorted(set(listing.folder_versions.values())), skipped=listing.skipped, unread=listing.unread
    )
    if contents.key:
        with index.transaction(write=True):
            index.set(survey=survey.model_dump_json())
    return survey, _read_pages(index, contents, listing, progress, deadline, question)


def _but_other_files(listing: Listing) -> str:
    return f", only files that cannot be read ({', '.join(sorted(listing.unread)[:5])})" if listing.unread else ""


def _read_pages(
    index: Index, contents: Contents, listing: Listing, progress: Progress, deadline: float, question: str
) -> int:
    """Those that changed, likeliest for the question first. Returns how many there was no time for."""
    settings = {site.root: _settings_stamp(site) for site in contents.sites.values()}
    stamps = {
        page: f"{at} {listing.folder_versions.get(page)} {settings[contents.site_of(page).root]}"
        for page, at in listing.stamps.items()
    }
    fingerprint = contents.key or digest(*stamps, *stamps.values())
    if index.get("listing") == fingerprint and contents.are_unchanged(json.loads(index.get("dependencies"))):
        return 0
    with index.transaction(write=True):
        index.set(language=languages.default_of(contents.site))
    stored = index.pages()
    current = {
        each.path
        for each in stored
        if stamps.get(each.path) == each.stamp and contents.are_unchanged(each.dependencies)
    }
    if removed := [each.path for each in stored if each.path not in current]:
        index.replace_pages([], removed)
    pending = sorted(stamps.keys() - current)
    if question and len(pending) > _FEW_PAGES:
        pending = _likeliest_first(pending, contents, question)
    slow = index.slow_pages() if deadline < math.inf else {}
    wanted = sorted((each for each in pending if slow.get(each) != stamps[each]), key=partial(_bulk, contents))
    markers = VersionMarkers(contents.site.product)
    batch: list[PageRecord] = []
    done, written_at = 0, time.monotonic()
    for page in wanted:
        blank = PageRecord(page, stamps[page])
        patience = min(max(deadline - time.monotonic(), _LEAST_PAGE_SECONDS), MOST_PAGE_SECONDS)
        record = _within(patience, partial(_read_page, contents, blank, markers, listing.folder_versions.get(page, "")))
        if not record and patience < MOST_PAGE_SECONDS:
            index.mark_slow(page, stamps[page])
            break
        batch.append(record or replace(blank, problem=f"takes over {patience:.0f} s to parse; split or simplify it"))
        done += 1
        if time.monotonic() - written_at > _WRITE_EVERY_SECONDS:
            index.replace_pages(batch)
            batch, written_at = [], time.monotonic()
            progress("Reading pages", done, len(pending))
            if written_at > deadline:
                break
    if batch:
        index.replace_pages(batch)
        progress("Reading pages", done, len(pending))
    if done == len(pending):
        index.mark_current(fingerprint, stamps)
    return len(pending) - done


def embed_passages(index: Index, encoder: Encoder, progress: Progress) -> int:
    """Returns how many texts were embedded."""
    total, done = len(index.vectors.unembedded()), 0
    while index.vectors.model == encoder.identity:  # a process with another model may have taken over
        with index.transaction():
            batch = list(index.passages(index.vectors.unembedded(_EMBEDDING_BATCH).values()).values())
        if not batch:
            break
        parts = [[each.setting, *(unit.text for unit in units_of(each))] for each in batch]
        outputs = encoder.read_passages(["\n".join(each) for each in parts])
        vectors = (ranking.quantize(each.pooled) for each in outputs)
        index.vectors.store(encoder.identity, zip(batch, vectors, map(packed_tokens, outputs, parts), strict=True))
        done += len(batch)
        progress("Embedding passages", done, max(total, done))
    return done


def as_first_released(contents: Contents, page: str) -> set[str]:
    """The fingerprints that release 1.0 would give a page's passages now."""
    try:
        return passages.first_release_fingerprints(page, contents.load(page, {}), VersionMarkers(contents.site.product))
    except UnreadableError:
        return set()


def _settings_stamp(site: Site) -> str:
    """Of all that goes into a page's record from outside its file."""
    return digest(site.product, site.url, site.forge, site.builder.text if site.builder else "")


def _bulk(contents: Contents, page: str) -> int:
    """Large pages come last, so that one of them cannot use up the time for all the others."""
    with suppress(OSError):
        return contents.file(page).stat().st_size // _LARGE_PAGE_BYTES
    return 0


def _within(seconds: float, read: Callable[[], PageRecord]) -> PageRecord | None:
    """A parser cannot be interrupted, so one that overruns is left in its thread, which ends with the process."""
    outcome: Future[PageRecord] = Future()

    def work() -> None:
        try:
            outcome.set_result(read())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    for _ in range(steps := math.ceil(seconds)):  # so that Ctrl-Z or a sleeping laptop uses up only one step
        with suppress(TimeoutError):
            return outcome.result(seconds / steps)
    return None


def _read_page(contents: Contents, record: PageRecord, markers: VersionMarkers, version: str) -> PageRecord:
    dependencies: dict[str, str] = {}
    try:
        document = contents.load(record.path, dependencies)
    except UnreadableError as error:
        return replace(record, problem=str(error), dependencies=dependencies)
    return replace(
        record,
        dependencies=dependencies,
        title=passages.title_of(record.path, document),
        scope=passages.declared_scope(document),
        passages=passages.split(record.path, document, markers, version),
        address=contents.address(record.path, document.front_matter),
        omission=document.omission,
    )


def _likeliest_first(pages: list[str], contents: Contents, question: str) -> list[str]:
    """Looking for the question's words in raw bytes is hundreds of times faster than parsing."""
    wanted = [term.removesuffix("i").encode() for term in dict.fromkeys(words.terms(question[:500]))][:12]
    found: dict[str, list[bytes]] = {}
    for page in pages:
        with suppress(OSError), contents.file(page).open("rb") as file:
            data = file.read(MAX_PAGE_BYTES).lower()
            found[page] = [term for term in wanted if term in data]
    holders = Counter(term for terms in found.values() for term in terms)
    return sorted(pages, key=lambda page: -sum(ranking.rarity(holders[t], len(pages)) for t in found.get(page, ())))
