"""Which folders hold one version's docs."""

import os
import re
from pathlib import Path

from docs_assistant.library import versions
from docs_assistant.library.sites import docusaurus, generators
from docs_assistant.library.sites.generators import Generator
from docs_assistant.library.sites.site import Site
from docs_assistant.text.version_numbers import NEWEST_NAMES, UNRELEASED, overlaps

_POSTS = re.compile(r"(?i)_?(?:blog|news|posts|change-?logs?|release[-_]?notes)|docusaurus-plugin-content-blog.*")
_COPIES = re.compile(r"(?:versioned_docs|archive|plugin-content-docs)[^/]*/$")


class VersionFolders:
    """Is asked about each folder of one scan, from the top down, until a folder has a version."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._named: dict[str, str] = {}
        """The folders that Docusaurus sites give a version, by their whole path."""
        self._projects: list[str] = []
        """Those sites' own folders. No other folder in them is a version, apart from archived copies of those."""
        if site.builder and site.builder.kind == "docusaurus":
            self._add(site.builder)

    def within(self, prefix: str, folders: list[str]) -> list[str]:
        """The version of each folder in the one at `prefix`. Empty for those that have none."""
        parent = os.path.normpath(f"{self._site.root}/{prefix}") + os.sep
        if "versioned_docs" in folders and parent not in self._projects:
            project = Path(parent)
            self._add(generators.at(project) or Generator("docusaurus", project / "docusaurus.config.js", project))
        named = [self._named.get(parent + name, "") for name in folders]
        is_in_project = parent.startswith(tuple(self._projects)) and not _COPIES.search(prefix)
        if is_in_project or any(map(_POSTS.fullmatch, prefix.split("/"))):
            return named
        return [version or self._by_name(name, folders) for name, version in zip(folders, named, strict=True)]

    def _add(self, generator: Generator) -> None:
        named = docusaurus.version_folders(generator)
        self._projects += [f"{generator.folder}{os.sep}"] if named else []
        # docs-assistant.toml may name the version that the site's settings leave without a number.
        declared = self._site.versions[-1:]
        if declared and not any(overlaps(declared[0], each) for each in named.values()):
            named = {path: declared[0] if name in UNRELEASED else name for path, name in named.items()}
        self._named |= named

    def _by_name(self, name: str, siblings: list[str]) -> str:
        if name in self._site.versions:
            return name
        if name.lower() not in UNRELEASED:
            return versions.of_folder(name) or ""
        # Alone, `dev` or `beta` may well be a part of the manual.
        names = [each.lower() for each in siblings if each.lower() in UNRELEASED]
        is_pair = any(each in NEWEST_NAMES for each in names) and len(names) > 1
        return name if is_pair or any(map(versions.of_folder, siblings)) else ""
