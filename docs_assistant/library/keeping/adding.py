"""What `docs add` and `docs update` do: fetch a set, and index it, for someone who waits."""

from contextlib import closing
from dataclasses import dataclass

from docs_assistant.errors import InputError
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.library.indexes.upkeep import Report
from docs_assistant.library.opening import library_of
from docs_assistant.library.sets import refreshing
from docs_assistant.library.sets.catalog import Catalog
from docs_assistant.library.sets.records import DocsSet
from docs_assistant.library.sources.credentials import Credentials
from docs_assistant.notices import Progress


@dataclass(frozen=True)
class Ready:
    """A set that can be asked."""

    outcome: str
    """`added`, `replaced`, `updated` or `unchanged`."""
    report: Report
    versions: tuple[str, ...]


@dataclass(frozen=True)
class Keeper:
    catalog: Catalog
    embeddings: Embeddings
    progress: Progress

    def add(self, docs_set: DocsSet, secret: Credentials, *, replace: bool = False) -> Ready:
        """Nothing is added, and nothing replaced, unless it has pages."""
        other = next((each for each in self.catalog.sets() if each.slug == docs_set.slug), None)
        if other == docs_set:
            return self.update(docs_set, secret)
        self.catalog.check_name(docs_set, replace=replace)
        try:
            self._refresh(docs_set, secret)
            self.catalog.put(docs_set, replace=replace)
        finally:
            self.catalog.clear_if_unlisted(docs_set)
        try:
            ready = self._index(docs_set, "replaced" if other else "added")
        except InputError:
            if other:
                self.catalog.put(other, replace=True)
            else:
                self.catalog.remove(docs_set)
            raise
        refreshing.drop_other_copies(self.catalog.cache_of(docs_set))
        return ready

    def update(self, docs_set: DocsSet, secret: Credentials | None = None) -> Ready:
        has_changed = self._refresh(docs_set, secret)
        return self._index(docs_set, "updated" if has_changed or docs_set.is_folder else "unchanged")

    def _refresh(self, docs_set: DocsSet, secret: Credentials | None) -> bool:
        return refreshing.refresh(docs_set, self.catalog.cache_of(docs_set), self.progress, secret, may_prompt=True)

    def _index(self, docs_set: DocsSet, outcome: str) -> Ready:
        with closing(library_of(self.catalog, docs_set, self.embeddings, self.progress)) as library:
            library.complete_in_foreground()
            ready = Ready(outcome, library.report(), library.versions.known)
        if not ready.report.pages:
            reasons = "".join(f" ({page}: {why})" for page, why in list(ready.report.skipped.items())[:1])
            raise InputError(f"{docs_set.location} holds no pages that can be read{reasons}. Give the docs' location.")
        return ready
