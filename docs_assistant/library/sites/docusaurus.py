"""How a Docusaurus site is laid out: its manuals, their versions, and where each page is published."""

import json
import os
import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from docs_assistant.library.sites.generators import Generator, as_text, read_text, within
from docs_assistant.text.version_numbers import NUMBER, STAGE, is_prerelease, numbers

CURRENT = "current"
"""Docusaurus's name for the version that is being edited, whether or not it has been released."""
_IN_LABEL = re.compile(rf"(?i)(?<![\w.])v?({NUMBER}(?:[-.]?{STAGE})?)(?!\w)")
_NUMBER_PREFIX = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_TRANSLATED = re.compile(r"i18n/([^/]+)/docusaurus-plugin-content-([^/]+)/(.+)")
_DATED = re.compile(r"(.*?)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*)")


@dataclass(frozen=True)
class Manual:
    """One instance of the docs plugin. Most sites have just one."""

    project: Path
    options: Mapping[str, Any]

    @cached_property
    def id(self) -> str:
        """Empty for the main one."""
        return as_text(self.options.get("id")).removeprefix("default")

    @cached_property
    def frozen_versions(self) -> list[str]:
        """Those that have a folder of their own, newest first."""
        present = [each.removeprefix("version-") for each in _names_in(self.project / self._named("versioned_docs"))]
        unlisted = sorted(set(present) - set(self._listed), key=numbers, reverse=True)
        return [each for each in self._listed if each in present] + unlisted

    @property
    def last_version(self) -> str:
        """The newest release."""
        named = as_text(self.options.get("lastVersion")) or next(iter(self._listed or self.frozen_versions), "")
        return named if named in self.frozen_versions else CURRENT

    def folder_of(self, version: str) -> str:
        if version == CURRENT:
            return posixpath.normpath(as_text(self.options.get("path")) or "docs")
        return f"{self._named('versioned_docs')}/version-{version}"

    def translated_folder_of(self, version: str, language: str) -> str:
        plugin = "-".join(filter(None, ("docusaurus-plugin-content-docs", self.id)))
        return f"i18n/{language}/{plugin}/{version if version == CURRENT else f'version-{version}'}"

    def name_of(self, version: str) -> str:
        """What a user would call it. One that the site shows as unreleased gets the name of a pre-release."""
        said = [self._option(version, "label"), self._option(version, "path")]
        if version == CURRENT:
            said += [as_text(self.options.get("lastVersion")), *self._listed[:1]]
            said = [each for each in said if each not in self.frozen_versions]
        number = next((found[1] for each in said if (found := _IN_LABEL.search(each))), "")
        taken = any(number == each for each in self.frozen_versions if each != version)
        if version != CURRENT and (numbers(version) or not number or taken):
            number = version.removeprefix("v") if _IN_LABEL.fullmatch(version) else version
        if not self._is_unreleased(version):
            return CURRENT if not number or (taken and version == CURRENT) else number
        return number if is_prerelease(number) else f"{number}-dev" if number and not taken else "next"

    def route(self, version: str, page: str, front_matter: Mapping[str, Any]) -> str:
        """`page` is relative to the version's folder, and has no extension."""
        usual = "" if version == self.last_version else "next" if version == CURRENT else version
        own, section = within(self.options, "versions", version, "path"), self.options.get("routeBasePath")
        start = f"{section if isinstance(section, str) else 'docs'}/{own if isinstance(own, str) else usual}"
        *folders, name = page.split("/")
        is_index = name.lower() in ("index", "readme", *(each.lower() for each in folders[-1:]))
        if "false" not in (self.options.get("numberPrefixParser"), as_text(front_matter.get("parse_number_prefixes"))):
            *folders, name = (_NUMBER_PREFIX.sub("", each) for each in (*folders, name))
        slug = as_text(front_matter.get("slug")) or ("" if is_index else as_text(front_matter.get("id")) or name)
        return f"{start}/{posixpath.join(*folders, slug)}"

    @cached_property
    def _listed(self) -> list[str]:
        with suppress(ValueError, RecursionError):
            listed = json.loads(read_text(self.project / self._named("versions.json")), parse_float=str)
            return list(filter(None, map(as_text, listed))) if isinstance(listed, list) else []
        return []

    def _named(self, name: str) -> str:
        return f"{self.id}_{name}" if self.id else name

    def _option(self, version: str, name: str) -> str:
        return as_text(within(self.options, "versions", version, name))

    def _is_unreleased(self, version: str) -> bool:
        if banner := self._option(version, "banner"):
            return banner == "unreleased" or (version == CURRENT != self.last_version and not self._has_number())
        if version == CURRENT:
            return self.last_version != CURRENT and within(self.options, "versions", CURRENT, "path") not in ("", "/")
        is_named = self.options.get("lastVersion") in self.frozen_versions
        return is_named and numbers(version) > numbers(self.last_version) > ()

    def _has_number(self) -> bool:
        return bool(_IN_LABEL.search(self._option(CURRENT, "label")))


def manuals(generator: Generator) -> list[Manual]:
    """The main one is always among them."""
    found = [each["docs"] for _, each in _entries(generator, "presets") if isinstance(each.get("docs"), dict)]
    found += [options for name, options in _entries(generator, "plugins") if name.endswith("content-docs")]
    listed = [Manual(generator.folder, each) for each in found]
    return listed if any(not each.id for each in listed) else [*listed, Manual(generator.folder, {})]


def version_folders(generator: Generator) -> dict[str, str]:
    """The version of each folder that holds one, translations too, by its whole path."""
    found: dict[str, str] = {}
    languages = _names_in(generator.folder / "i18n")
    for manual in manuals(generator):
        for version in [CURRENT, *manual.frozen_versions] if manual.frozen_versions else []:
            folders = [manual.folder_of(version), *(manual.translated_folder_of(version, each) for each in languages)]
            paths = (os.path.normpath(f"{generator.folder}/{each}") for each in folders)
            found |= dict.fromkeys(paths, manual.name_of(version).replace(",", " "))
    return found


def route(generator: Generator, page: str, front_matter: Mapping[str, Any]) -> str | None:
    """`page` is relative to the project, and has no extension."""
    translated = _TRANSLATED.fullmatch(page)
    language = translated[1] if translated else ""
    start = "" if language == (generator.value("i18n", "defaultLocale") or "en") else language
    for manual in sorted(manuals(generator), key=lambda each: -len(each.folder_of(CURRENT))):
        for version in [*manual.frozen_versions, CURRENT]:
            folder = manual.translated_folder_of(version, language) if language else manual.folder_of(version)
            if folder == "." or page.startswith(f"{folder}/"):
                return f"{start}/{manual.route(version, page.removeprefix(f'{folder}/'), front_matter)}"
    section, _, rest = (f"{translated[2]}/{translated[3]}" if translated else page.removeprefix("src/")).partition("/")
    slug, rest = as_text(front_matter.get("slug")), re.sub(r"(^|/)index$", "", rest)
    if section == "blog":
        blog = next((within(each, "blog", "routeBasePath") for _, each in _entries(generator, "presets")), None)
        dated = _DATED.fullmatch(rest)
        usual = f"{dated[2]}/{dated[3]}/{dated[4]}/{dated[1]}{dated[5]}" if dated else rest
        return f"{start}/{blog if isinstance(blog, str) else 'blog'}/{slug or usual}"
    return f"{start}/{slug or rest}" if section == "pages" else None


def _entries(generator: Generator, key: str) -> list[tuple[str, dict[str, Any]]]:
    """The presets or plugins that have options, with their names."""
    listed = generator.settings.get(key)
    pairs = [each for each in listed if isinstance(each, list) and len(each) == 2] if isinstance(listed, list) else []
    return [(as_text(name), options) for name, options in pairs if isinstance(options, dict)]


def _names_in(folder: Path) -> list[str]:
    with suppress(OSError):
        return [each.name for each in os.scandir(folder) if each.is_dir() and not each.name.startswith(".")]
    return []
