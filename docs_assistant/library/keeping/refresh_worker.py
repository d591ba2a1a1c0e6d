"""The process that refreshes sets, and then indexes them, so that no question waits for either."""

import os
import sys
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock

from docs_assistant.errors import AssistantError
from docs_assistant.folders import Folders
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.library.opening import library_of
from docs_assistant.library.sets.catalog import Catalog
from docs_assistant.library.sets.records import DocsSet
from docs_assistant.library.sets.refreshing import refresh
from docs_assistant.notices import Progress


def main(model: str, folders: Folders, slugs: list[str]) -> None:
    os.nice(10)
    catalog, embeddings = Catalog(folders), Embeddings(model, folders.cache)
    changed = [each for each in catalog.sets() if each.slug in slugs and _refresh(catalog, each)]
    for docs_set in changed:
        library = library_of(catalog, docs_set, embeddings, _stop_if_removed(catalog, docs_set))
        with suppress(AssistantError), closing(library), FileLock(library.origin.worker_lock, mode=0o600):
            library.complete()
        catalog.clear_if_unlisted(docs_set)


def _refresh(catalog: Catalog, docs_set: DocsSet) -> bool:
    """One set's failure, which is kept as its trouble, does not stop the others."""
    try:
        return refresh(docs_set, catalog.cache_of(docs_set), _stop_if_removed(catalog, docs_set), only_if_behind=True)
    except Exception:
        return False
    finally:
        catalog.clear_if_unlisted(docs_set)


def _stop_if_removed(catalog: Catalog, docs_set: DocsSet) -> Progress:
    def check(*_: object) -> None:
        if docs_set not in catalog.sets():
            raise AssistantError(f"The {docs_set.name} docs were removed.")

    return check


if __name__ == "__main__":
    main(sys.argv[1], Folders(*map(Path, sys.argv[2:5])), sys.argv[5:])
