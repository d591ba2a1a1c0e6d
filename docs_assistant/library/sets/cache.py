"""One set's folder in the cache. All of it can be deleted at any time.

copy-DIGEST.json   which snapshots are current; replacing it is the switch to a new copy
snapshots/NAME/    fetched files, named after their content
wanted/VERSION     an empty file for each version that someone runs
tried              touched when a refresh is started, and removed when it has succeeded
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from docs_assistant.folders import private_folder
from docs_assistant.library.sets.files import replace_text
from docs_assistant.library.sets.records import Copy, DocsSet, Snapshot
from docs_assistant.library.sources.records import ADDRESSES, Edition, Fetched
from docs_assistant.text.strings import digest

DAY = 86_400
FIRST_RETRY_SECONDS = 15 * 60
"""Doubled after each further failure, up to a day."""


class State(BaseModel, frozen=True):
    fetched: Fetched = Fetched()
    checked_at: float = 0
    trouble: str = ""
    failures: int = 0
    pause_seconds: float = 0
    """How long the server asked to be left alone, at the last failure."""


def read_state(file: Path) -> State:
    try:
        return State.model_validate_json(file.read_bytes())
    except (OSError, ValidationError):
        return State()


class SetCache:
    def __init__(self, folder: Path, docs_set: DocsSet) -> None:
        self.folder = folder
        self.snapshots = folder / "snapshots"
        origin = digest(docs_set.location, docs_set.path, docs_set.ref, docs_set.tags)
        self.state_file = folder / f"copy-{origin}.json"
        """A set that is replaced keeps its old copy until the new one is complete."""

    def read(self) -> State:
        """If a snapshot has been deleted, the copy counts as never checked."""
        state = read_state(self.state_file)
        editions = state.fetched.editions
        present = tuple(each for each in editions if os.path.isdir(f"{self.snapshots}/{each.folder_name}/{each.path}"))
        if present == editions:
            return state
        fetched = state.fetched.model_copy(update={"editions": present})
        return state.model_copy(update={"fetched": fetched, "checked_at": 0})

    def write(self, state: State) -> None:
        replace_text(self.state_file, state.model_dump_json())

    def lock(self) -> FileLock:
        """Held while the set is refreshed."""
        return FileLock(private_folder(self.folder) / "refresh.lock", mode=0o600)

    def copy(self) -> Copy:
        state = self.read()
        return Copy(
            snapshots=tuple(map(self.snapshot_of, state.fetched.editions)),
            versions=state.fetched.versions,
            checked_at=state.checked_at,
            trouble=state.trouble,
            unavailable=state.fetched.unavailable,
            remarks=tuple(dict.fromkeys(remark for each in state.fetched.editions for remark in each.remarks)),
        )

    def snapshot_of(self, edition: Edition) -> Snapshot:
        return Snapshot(
            folder=self.snapshots.joinpath(edition.folder_name, edition.path),
            version=edition.version,
            forge=edition.forge,
            addresses=self.snapshots.joinpath(edition.folder_name, ADDRESSES) if edition.has_addresses else None,
        )

    def wanted(self) -> set[str]:
        with suppress(OSError):
            return set(os.listdir(self.folder / "wanted"))
        return set()

    def mark_wanted(self, version: str) -> bool:
        """Whether this call was the first to want it. `version` is one of the copy's own."""
        with suppress(FileExistsError):
            (private_folder(self.folder / "wanted") / version).touch(0o600, exist_ok=False)
            return True
        return False

    def mark_tried(self) -> None:
        (private_folder(self.folder) / "tried").touch(0o600)

    def mark_done(self) -> None:
        (self.folder / "tried").unlink(missing_ok=True)

    def is_behind(self, state: State) -> bool:
        """Whether the copy is a day old, or lacks a version that is wanted."""
        if abs(time.time() - state.checked_at) >= DAY:  # the clock may have been set back
            return True
        fetched = state.fetched
        lacking = set(fetched.versions) - {each.version for each in fetched.editions} - set(fetched.unavailable)
        return bool(lacking and lacking & self.wanted())

    def is_due(self) -> bool:
        """A refresh that is running, was killed or has failed is not started again for a while."""
        state = self.read()
        if not self.is_behind(state):
            return False
        try:
            waited = abs(time.time() - (self.folder / "tried").stat().st_mtime)
        except OSError:
            return True
        return waited >= min(max(FIRST_RETRY_SECONDS << max(state.failures - 1, 0), state.pause_seconds), DAY)
