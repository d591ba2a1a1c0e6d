"""Bringing a set's copy up to date. Whatever happens meanwhile, the last good copy stays."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import Timeout

from docs_assistant.errors import AssistantError
from docs_assistant.library import sources
from docs_assistant.library.sets.cache import DAY, SetCache, State, read_state
from docs_assistant.library.sets.records import DocsSet
from docs_assistant.library.sources import drafts
from docs_assistant.library.sources.credentials import Credentials, hidden
from docs_assistant.library.sources.records import BusyError, Order
from docs_assistant.notices import Progress, notice
from docs_assistant.text.strings import one_line

OLD_SNAPSHOTS_STAY_SECONDS = DAY
"""For a command that began before the switch."""


def refresh(
    docs_set: DocsSet,
    cache: SetCache,
    progress: Progress,
    secret: Credentials | None = None,
    *,
    may_prompt: bool = False,
    only_if_behind: bool = False,
) -> bool:
    """Whether there are new pages. A failure is raised, and kept as the set's trouble."""
    with _locked(cache, docs_set.name):
        before = cache.read()
        if only_if_behind and not cache.is_behind(before):
            return False
        cache.mark_tried()
        _clear_unused(cache)
        order = Order(
            location=docs_set.location,
            snapshots=cache.snapshots,
            path=docs_set.path,
            ref=docs_set.ref,
            tags=docs_set.tags,
            wanted=frozenset(cache.wanted()),
            previous=before.fetched,
            credentials=secret or Credentials(),
            may_prompt=may_prompt,
            progress=progress,
        )
        try:
            after = State(fetched=sources.fetch(order), checked_at=time.time())
        except Exception as error:
            with suppress(OSError):  # a full disk may be the trouble
                cache.write(_after_failure(before, error))
            raise
        _retire(cache, before)
        cache.write(after)
        cache.mark_done()
        return _folder_names(after) != _folder_names(before)


def drop_other_copies(cache: SetCache) -> None:
    """Those of a set that this one has replaced."""
    for file in set(cache.folder.glob("copy-*.json")) - {cache.state_file}:
        _retire(cache, read_state(file))
        file.unlink(missing_ok=True)


@contextmanager
def _locked(cache: SetCache, name: str) -> Iterator[None]:
    lock = cache.lock()
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        notice(f"Waiting for another process that is fetching the {name} docs…")
        held = lock.acquire()
    with held:
        yield


def _after_failure(state: State, error: Exception) -> State:
    trouble = str(error) if isinstance(error, AssistantError) else hidden(f"{type(error).__name__}: {error}")
    return State(
        fetched=state.fetched,
        checked_at=state.checked_at,
        trouble=one_line(trouble, 600),
        failures=state.failures + 1,
        pause_seconds=error.seconds if isinstance(error, BusyError) else 0,
    )


def _folder_names(state: State) -> set[str]:
    return {each.folder_name for each in state.fetched.editions}


def _retire(cache: SetCache, state: State) -> None:
    """A snapshot's time says when it was last current."""
    for name in _folder_names(state):
        with suppress(FileNotFoundError):
            os.utime(cache.snapshots / name)


def _clear_unused(cache: SetCache) -> None:
    current = {name for file in cache.folder.glob("copy-*.json") for name in _folder_names(read_state(file))}
    for folder in list(cache.snapshots.glob("*")):
        if folder.name.startswith(drafts.PREFIX):
            shutil.rmtree(folder, ignore_errors=True)
        elif folder.name not in current and time.time() - folder.stat().st_mtime > OLD_SNAPSHOTS_STAY_SECONDS:
            # Renamed first: were we killed halfway, what is left must not pass for a whole snapshot.
            shutil.rmtree(folder.rename(folder.with_name(drafts.PREFIX + folder.name)), ignore_errors=True)
