"""Opening the docs that a command is to use."""

from functools import partial

from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.library.collection import Collection
from docs_assistant.library.indexes.origins import AddedSet, Folder
from docs_assistant.library.library import Library
from docs_assistant.library.sets.catalog import Catalog
from docs_assistant.library.sets.records import DocsSet
from docs_assistant.notices import Progress, no_progress
from docs_assistant.settings import Settings


def library_of(
    catalog: Catalog, docs_set: DocsSet, embeddings: Embeddings, progress: Progress = no_progress
) -> Library:
    return Library(AddedSet(catalog, docs_set), embeddings, progress)


def collection_for(settings: Settings, embeddings: Embeddings, progress: Progress = no_progress) -> Collection:
    if sets := sets_for(settings):
        catalog = Catalog(settings.folders)
        libraries = [library_of(catalog, each, embeddings, progress) for each in sets]
        return Collection(libraries, partial(catalog.keep_fresh, sets))
    return Collection([Library(Folder(settings.pages, settings.folders.cache), embeddings, progress)])


def sets_for(settings: Settings) -> list[DocsSet]:
    catalog = Catalog(settings.folders)
    if settings.docs:
        return list(dict.fromkeys(map(catalog.named, settings.docs)))
    return [] if settings.docs is None else catalog.sets()
