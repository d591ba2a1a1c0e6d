"""`Catalog`: the sets that a user has added. What a question calls here never waits, and imports nothing heavy."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from docs_assistant import settings
from docs_assistant.errors import InputError
from docs_assistant.folders import Folders, private_folder
from docs_assistant.library.sets import files
from docs_assistant.library.sets.cache import SetCache
from docs_assistant.library.sets.records import Copy, DocsSet, Snapshot
from docs_assistant.library.sources.credentials import hidden
from docs_assistant.notices import Progress, no_progress
from docs_assistant.processes import from_anywhere, start_detached
from docs_assistant.text.product_names import is_same
from docs_assistant.text.strings import listed

_WORKER = "docs_assistant.library.keeping.refresh_worker"


class Catalog:
    def __init__(self, folders: Folders) -> None:
        self.folders = folders
        self.file = folders.config / "docs-sets.toml"
        self._caches = folders.cache / "sets"

    def sets(self) -> list[DocsSet]:
        """In the order in which they were added."""
        if not self.file.exists():
            return []
        try:
            return [DocsSet.model_validate(each) for each in files.read_entries(self.file)]
        except ValidationError as error:
            raise InputError(f"{self.file} is damaged. Correct it, or remove it. {files.FORM}") from error

    def folder_of(self, docs_set: DocsSet) -> Path:
        """The set's own folder in the cache. It may not exist yet."""
        return self._caches / docs_set.slug

    def cache_of(self, docs_set: DocsSet) -> SetCache:
        return SetCache(self.folder_of(docs_set), docs_set)

    def copy_of(self, docs_set: DocsSet) -> Copy:
        if not docs_set.is_folder:
            return self.cache_of(docs_set).copy()
        folder = Path(docs_set.location, docs_set.path)
        if not folder.is_dir():
            return Copy(trouble=f"The folder {folder} is gone. Put it back, or remove the set.")
        return Copy(snapshots=(Snapshot(folder=folder),))

    def keep_fresh(self, sets: Iterable[DocsSet]) -> None:
        """Have one background process refresh those that are a day old."""
        if not (due := [each for each in sets if not each.is_folder and self.cache_of(each).is_due()]):
            return
        # Whoever holds the lock is starting one already. A cache that cannot be written must not fail the question.
        with (
            suppress(OSError, InputError),
            FileLock(private_folder(self._caches) / "starting.lock", timeout=0, mode=0o600),
        ):
            self._start([each for each in due if self.cache_of(each).is_due()])

    def want(self, docs_set: DocsSet, version: str) -> None:
        """Have one of the copy's `versions` fetched in the background, and kept when newer ones come."""
        copy = self.copy_of(docs_set)
        with suppress(OSError, InputError):
            is_new = version in copy.versions and self.cache_of(docs_set).mark_wanted(version)
            if is_new and all(each.version != version for each in copy.snapshots):
                self._start([docs_set])

    def fetch(self, docs_set: DocsSet, version: str = "", progress: Progress = no_progress) -> Copy:
        """`want`, for someone who waits. With no version, any copy will do."""
        copy = self.copy_of(docs_set)
        if not docs_set.is_folder and not copy.snapshots:
            copy = self._refreshed(docs_set, progress)
        if version in copy.versions:
            self.cache_of(docs_set).mark_wanted(version)
            if version not in copy.unavailable and all(each.version != version for each in copy.snapshots):
                copy = self._refreshed(docs_set, progress)
        if version in copy.unavailable:
            raise InputError(f"There are no {docs_set.name} docs for {version}. {copy.unavailable[version]}")
        return copy

    def named(self, name: str) -> DocsSet:
        sets = self.sets()
        if found := next((each for each in sets if name == each.slug or is_same(name, each.name)), None):
            return found
        there = (
            f"Those added are {listed([each.name for each in sets])}"
            if sets
            else "Add one with `docs-assistant docs add`"
        )
        raise InputError(f"No docs set is named {hidden(name)[:60]!r}. {there}.")

    def check_name(self, docs_set: DocsSet, *, replace: bool = False) -> None:
        """Refuses a name that another set has. Only a set of the same name can be replaced."""
        if other := next((each for each in self.sets() if each.slug == docs_set.slug and each != docs_set), None):
            if not is_same(other.name, docs_set.name):
                raise InputError(
                    f"{docs_set.name} and {other.name} would be stored under one key, which tells only a to z and "
                    "digits apart. Choose a name that differs in those."
                )
            if replace:
                return
            clash = "is already added" if other.name == docs_set.name else f"is too like {other.name}, which is added"
            raise InputError(
                f"{docs_set.name} {clash} from {other.location}"
                f"{' with other options' if other.location == docs_set.location else ''}. "
                "Choose another name, or put this in its place with --replace."
            )

    def put(self, docs_set: DocsSet, *, replace: bool = False) -> None:
        with self._editing():
            self.check_name(docs_set, replace=replace)
            by_slug = {each.slug: each for each in (*self.sets(), docs_set)}
            files.replace_text(self.file, files.as_toml(by_slug.values()))

    def remove(self, docs_set: DocsSet) -> None:
        """With all that was fetched and indexed for it. A folder of the user's stays."""
        with self._editing():
            files.replace_text(self.file, files.as_toml(each for each in self.sets() if each.slug != docs_set.slug))
        self.clear_if_unlisted(docs_set)

    def clear_if_unlisted(self, docs_set: DocsSet) -> None:
        if all(each.slug != docs_set.slug for each in self.sets()):
            shutil.rmtree(self.folder_of(docs_set), ignore_errors=True)

    def _refreshed(self, docs_set: DocsSet, progress: Progress) -> Copy:
        from docs_assistant.library.sets.refreshing import refresh

        refresh(docs_set, self.cache_of(docs_set), progress, only_if_behind=True)
        return self.copy_of(docs_set)

    def _editing(self) -> FileLock:
        return FileLock(private_folder(self.file.parent) / "docs-sets.lock", mode=0o600)

    def _start(self, sets: list[DocsSet]) -> None:
        if not sets:
            return
        for each in sets:
            self.cache_of(each).mark_tried()
        model = from_anywhere(settings.load().embeddings)
        places = map(str, (self.folders.config, self.folders.data, self.folders.cache))
        start_detached(_WORKER, model, *places, *(each.slug for each in sets))
