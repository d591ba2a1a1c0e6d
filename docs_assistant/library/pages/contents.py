"""A library's pages as they are now: in one folder, or in a folder for each release.

A release's pages are named as if they lay in a folder called by its version, like `1.4.2/install.md`.
"""

import hashlib
import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from docs_assistant.library.pages import links
from docs_assistant.library.pages.loading import PageLoader, current_stamp
from docs_assistant.library.readers.document import Document
from docs_assistant.library.sites import scanning
from docs_assistant.library.sites.scanning import Listing
from docs_assistant.library.sites.site import Site
from docs_assistant.text import version_numbers


@dataclass(frozen=True)
class Contents:
    sites: Mapping[str, Site]
    """By release, oldest first. The only one is under "" where versions are not tags."""
    releases: tuple[str, ...] = ()
    """All that there are, fetched or not."""
    key: str = ""
    """Of fetched pages, which stay as they are for as long as this does. Empty for a folder of the user's."""
    addresses: Path | None = None
    """Of a site that was fetched: the file with its pages' URLs."""
    without_docs: Collection[str] = ()
    """The releases that proved to have none."""
    trouble: str = ""
    """Why the last refresh failed, if it did."""

    @property
    def site(self) -> Site:
        return next(reversed(list(self.sites.values())))

    def site_of(self, page: str) -> Site:
        return self.sites.get(page.partition("/")[0], self.site)

    def file(self, page: str) -> Path:
        return self.site_of(page).root / self._within(page)

    def scan(self) -> Listing:
        listing = scanning.scan(self.site) if not self.releases else self._scan_releases()
        if self.key:  # a new copy has new file times throughout, and few new pages
            listing.stamps = {page: _content_stamp(self.file(page)) for page in listing.stamps}
        return listing

    def load(self, page: str, dependencies: dict[str, str]) -> Document:
        """`dependencies` gets the stamp of each other file that was looked at, even if the page is unreadable."""
        prefix = page.removesuffix(self._within(page))
        loader = PageLoader(self.site_of(page), self._within(page))
        try:
            document = loader.load()
        finally:
            dependencies |= {prefix + path: stamp for path, stamp in loader.dependencies.items()}
        blocks = [each._replace(source=prefix + each.source) if each.source else each for each in document.blocks]
        return replace(document, blocks=blocks)

    def are_unchanged(self, dependencies: Mapping[str, str]) -> bool:
        return all(current_stamp(self.file(path)) == stamp for path, stamp in dependencies.items())

    def address(self, page: str, front_matter: Mapping[str, Any]) -> str:
        if self.addresses:
            return self._fetched_from.get(page, "")
        return links.address(self.site_of(page), self._within(page), front_matter)

    @cached_property
    def _fetched_from(self) -> dict[str, str]:
        return dict(json.loads(self.addresses.read_bytes())) if self.addresses else {}

    def _within(self, page: str) -> str:
        return page.partition("/")[2] if self.releases else page

    def _scan_releases(self) -> Listing:
        """A release's docs may carry those of earlier ones, which are left out."""
        whole = Listing()
        for release, site in self.sites.items():
            own = scanning.scan(site)
            last = max(own.folder_versions.values(), key=version_numbers.order, default="")
            for page, stamp in own.stamps.items():
                if own.folder_versions.get(page, last) == last:
                    whole.stamps[f"{release}/{page}"], whole.folder_versions[f"{release}/{page}"] = stamp, release
            whole.skipped |= {f"{release}/{page}": reason for page, reason in own.skipped.items()}
            whole.unread += own.unread
        return whole


def _content_stamp(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return ""
