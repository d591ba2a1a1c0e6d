"""Where a library's pages come from: a folder that `--pages` names, or a docs set that was added."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from docs_assistant.errors import AssistantError, InputError
from docs_assistant.library.indexes.index import FORMAT
from docs_assistant.library.pages.contents import Contents
from docs_assistant.library.sets.catalog import Catalog
from docs_assistant.library.sets.records import DocsSet, Snapshot
from docs_assistant.library.sites import site
from docs_assistant.library.sites.product_names import slug_of
from docs_assistant.library.sites.site import Site
from docs_assistant.library.versions import Versions
from docs_assistant.notices import Progress
from docs_assistant.processes import start_detached
from docs_assistant.text.strings import digest

_WORKER = "docs_assistant.library.keeping.index_worker"
_SECONDS_TO_START = 5.0
_started_at: dict[Path, float] = {}


class Origin(Protocol):
    @property
    def name(self) -> str:
        """The set's. Empty for a folder, whose product is worked out from what it holds."""

    @property
    def index_path(self) -> Path: ...

    @property
    def worker_lock(self) -> Path:
        """Held by the background process that finishes the index."""

    def look(self) -> Contents: ...

    def start_worker(self, model: str) -> None: ...

    def want(self, release: str) -> None:
        """Have a release fetched, without waiting for it."""

    def fetch(self, release: str, progress: Progress) -> None: ...


@dataclass(frozen=True)
class Folder:
    folder: Path
    cache: Path
    name: str = ""

    @property
    def index_path(self) -> Path:
        return self.cache / "indexes" / f"{digest(f'{self.folder.resolve()}{self.name}')}-{FORMAT}.db"

    @property
    def worker_lock(self) -> Path:
        return self.index_path.with_suffix(".worker")

    def look(self) -> Contents:
        found = site.describe(self.folder)
        return Contents({"": replace(found, product=self.name or found.product)})

    def start_worker(self, model: str) -> None:
        start_detached(_WORKER, model, str(self.cache), str(self.folder.resolve()))

    def want(self, release: str) -> None:
        """A folder has all its versions."""

    def fetch(self, release: str, progress: Progress) -> None:
        """Likewise."""


@dataclass(frozen=True)
class AddedSet:
    catalog: Catalog
    docs_set: DocsSet

    @property
    def name(self) -> str:
        return self.docs_set.name

    @property
    def index_path(self) -> Path:
        return self.catalog.folder_of(self.docs_set) / f"index-{FORMAT}.db"

    @property
    def worker_lock(self) -> Path:
        """One process works through all sets, since each would load the encoder."""
        return self.catalog.folders.cache / "sets.worker"

    def look(self) -> Contents:
        copy = self.catalog.copy_of(self.docs_set)
        if not copy.snapshots and self.docs_set.is_folder:
            raise InputError(copy.trouble)
        if not copy.snapshots:
            state = copy.trouble or "They are being fetched."
            raise AssistantError(
                f"The {self.name} docs are not on this machine. {state} `docs-assistant docs update` waits for them."
            )
        order = copy.versions or ("",)
        snapshots = sorted(copy.snapshots, key=lambda each: order.index(each.version) if each.version in order else -1)
        newest = Versions(copy.versions).newest or ""
        sites = {each.version: self._site(each, is_published=each.version == newest) for each in snapshots}
        key = "" if self.docs_set.is_folder else digest(self.docs_set.url, *(e.model_dump_json() for e in snapshots))
        return Contents(sites, copy.versions, key, snapshots[0].addresses, copy.unavailable, copy.trouble)

    def start_worker(self, model: str) -> None:
        if time.monotonic() - _started_at.get(self.worker_lock, -_SECONDS_TO_START) >= _SECONDS_TO_START:
            _started_at[self.worker_lock] = time.monotonic()
            folders = self.catalog.folders
            start_detached(_WORKER, model, str(folders.cache), str(folders.config), str(folders.data))

    def want(self, release: str) -> None:
        self.catalog.want(self.docs_set, release)

    def fetch(self, release: str, progress: Progress) -> None:
        self.catalog.fetch(self.docs_set, release, progress)

    def _site(self, snapshot: Snapshot, *, is_published: bool) -> Site:
        """A site shows one release, so the others' pages are linked to on the forge."""
        found = site.describe(snapshot.folder)
        url = (self.docs_set.url or found.url) if is_published else ""
        # The user may have asked the same folder with --pages. A name that is now a set's belongs to that set.
        former = {found.slug, *found.former_slugs} - {slug_of(self.name)} if self.docs_set.is_folder else set()
        former -= {slug_of(each.name) for each in self.catalog.sets()} if former else set()
        return replace(found, product=self.name, url=url, forge=snapshot.forge, former_slugs=tuple(sorted(former)))
