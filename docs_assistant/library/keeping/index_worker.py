"""The process that finishes large indexes after the question that began them has been answered."""

import os
import sys
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from docs_assistant.errors import AssistantError
from docs_assistant.folders import Folders
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.library.indexes.origins import AddedSet, Folder, Origin
from docs_assistant.library.library import Library
from docs_assistant.library.sets.catalog import Catalog


class _UnwantedError(Exception):
    """The index has been deleted, or the `index` command takes over."""


def main(model: str, cache: Path, *places: Path) -> None:
    """`places` is a docs folder; or for all added sets, the config and the data folder."""
    origins: list[Origin] = [Folder(places[0], cache)]
    if len(places) > 1:
        catalog = Catalog(Folders(places[0], places[1], cache))
        origins = [AddedSet(catalog, each) for each in catalog.sets()]
    if not origins:  # the last set has been removed meanwhile
        return
    os.nice(10)
    embeddings = Embeddings(model, cache)
    with suppress(Timeout), FileLock(origins[0].worker_lock, mode=0o600).acquire(timeout=1):
        for origin in origins:
            with suppress(_UnwantedError, AssistantError):  # a question reports a set's trouble
                _complete(origin, embeddings)


def _complete(origin: Origin, embeddings: Embeddings) -> None:
    def stop_if_unwanted(*_: object) -> None:
        if not library.has_index or library.is_being_indexed:
            raise _UnwantedError

    library = Library(origin, embeddings, stop_if_unwanted)
    with closing(library):
        library.complete()


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
