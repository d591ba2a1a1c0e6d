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

from docs_assistant.inference import ranking
from docs_assistant.inference.encoder import Encoder
from docs_assistant.library import passages
from docs_assistant.library.index import Index, PageRecord
from docs_assistant.library.loading import MAX_PAGE_BYTES, PageLoader, current_stamp
from docs_assistant.library.matches import packed_tokens
from docs_assistant.library.readers.document import UnreadableError
from docs_assistant.library.scanning import Listing
from docs_assistant.library.site import Site
from docs_assistant.library.units import units_of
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


def read_pages(
    index: Index, site: Site, listing: Listing, progress: Progress, *, seconds: float = math.inf, question: str = ""
) -> int:
    """Read the pages that changed, likeliest for the question first. Returns how many there was no time for."""
    deadline = time.monotonic() + seconds
    stamps = {page: f"{at} {listing.folder_versions.get(page)} {site.product}" for page, at in listing.stamps.items()}
    fingerprint = digest(*stamps, *stamps.values())
    if index.get("listing") == fingerprint and _unchanged(json.loads(index.get("dependencies")), site):
        return 0
    stored = index.pages()
    current = {
        each.path for each in stored if stamps.get(each.path) == each.stamp and _unchanged(each.dependencies, site)
    }
    if removed := [each.path for each in stored if each.path not in current]:
        index.replace_pages([], removed)
    pending = sorted(stamps.keys() - current)
    if question and len(pending) > _FEW_PAGES:
        pending = _likeliest_first(pending, site, question)
    slow = index.slow_pages() if seconds < math.inf else {}
    wanted = sorted((each for each in pending if slow.get(each) != stamps[each]), key=partial(_bulk, site))
    markers = VersionMarkers(site.product)
    batch: list[PageRecord] = []
    done, written_at = 0, time.monotonic()
    for page in wanted:
        blank = PageRecord(page, stamps[page])
        patience = min(max(deadline - time.monotonic(), _LEAST_PAGE_SECONDS), MOST_PAGE_SECONDS)
        record = _within(patience, partial(_read_page, site, blank, markers, listing.folder_versions.get(page, "")))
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
    total, done = len(index.unembedded()), 0
    while index.get("model") == encoder.identity:  # a process with another model may have taken over
        with index.transaction():
            batch = list(index.passages(index.unembedded(_EMBEDDING_BATCH).values()).values())
        if not batch:
            break
        parts = [[each.setting, *(unit.text for unit in units_of(each))] for each in batch]
        outputs = encoder.read_passages(["\n".join(each) for each in parts])
        vectors = (ranking.quantize(each.pooled) for each in outputs)
        index.store_vectors(encoder.identity, zip(batch, vectors, map(packed_tokens, outputs, parts), strict=True))
        done += len(batch)
        progress("Embedding passages", done, max(total, done))
    return done


def as_first_released(site: Site, page: str) -> set[str]:
    """The fingerprints that release 1.0 would give a page's passages now."""
    try:
        return passages.first_release_fingerprints(
            page, PageLoader(site.root, page).load(), VersionMarkers(site.product)
        )
    except UnreadableError:
        return set()


def _unchanged(dependencies: dict[str, str], site: Site) -> bool:
    return all(current_stamp(site.root / path) == stamp for path, stamp in dependencies.items())


def _bulk(site: Site, page: str) -> int:
    """Large pages come last, so that one of them cannot use up the time for all the others."""
    with suppress(OSError):
        return (site.root / page).stat().st_size // _LARGE_PAGE_BYTES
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


def _read_page(site: Site, record: PageRecord, markers: VersionMarkers, version: str) -> PageRecord:
    loader = PageLoader(site.root, record.path)
    try:
        document = loader.load()
    except UnreadableError as error:
        return replace(record, problem=str(error), dependencies=loader.dependencies)
    return replace(
        record,
        dependencies=loader.dependencies,
        title=passages.title_of(record.path, document),
        scope=passages.declared_scope(document),
        passages=passages.split(record.path, document, markers, version),
    )


def _likeliest_first(pages: list[str], site: Site, question: str) -> list[str]:
    """Looking for the question's words in raw bytes is hundreds of times faster than parsing."""
    wanted = [term.removesuffix("i").encode() for term in dict.fromkeys(words.terms(question[:500]))][:12]
    found: dict[str, list[bytes]] = {}
    for page in pages:
        with suppress(OSError), (site.root / page).open("rb") as file:
            data = file.read(MAX_PAGE_BYTES).lower()
            found[page] = [term for term in wanted if term in data]
    holders = Counter(term for terms in found.values() for term in terms)
    return sorted(pages, key=lambda page: -sum(ranking.rarity(holders[t], len(pages)) for t in found.get(page, ())))
