"""Which files of a docs folder are pages, as the folder is now."""

import os
import re
from dataclasses import dataclass, field

from pathspec import GitIgnoreSpec

from docs_assistant.errors import InputError
from docs_assistant.library import versions
from docs_assistant.library.readers import EXTENSIONS
from docs_assistant.library.site import CONFIG_FILE, Site
from docs_assistant.text import version_numbers

MAX_PAGES = 50_000

# Git's ignore rules are not used: generated reference pages are often ignored, and still docs.
_NOT_DOCS = frozenset(
    {"node_modules", "__pycache__", "site-packages", "venv", "_build", "_site", "_static", "_sources", "_templates"}
    | {"_includes", "_layouts", "_partials", "_snippets"}
)
_NOT_PAGES = re.compile(r"_(?!index\.)|(requirements.*|constraints|robots|cmakelists|llms(-full)?)\.txt$")


@dataclass
class Listing:
    stamps: dict[str, str] = field(default_factory=dict)
    """Each page, relative to the folder, with a value that changes whenever the file does."""
    skipped: dict[str, str] = field(default_factory=dict)
    folder_versions: dict[str, str] = field(default_factory=dict)
    """The version of each page that lies in a version's folder."""


def stamp(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def scan(site: Site) -> Listing:
    listing = Listing()
    excluded = _exclusions(site)
    pending = [("", "")]
    while pending:
        prefix, version = pending.pop()
        try:
            entries = list(os.scandir(site.root / prefix))
        except OSError as error:
            listing.skipped[prefix or "."] = f"cannot be listed: {error.strerror}"
            continue
        folders = []
        for entry in entries:
            name, page = entry.name.lower(), prefix + entry.name
            if name.startswith(".") or name in _NOT_DOCS:
                continue
            if site.exclude and excluded.match_file(f"{page}/" if os.path.isdir(entry.path) else page):
                continue
            is_page = name.endswith(EXTENSIONS) and not _NOT_PAGES.match(name)
            if not page.isprintable():
                listing.skipped[ascii(page)] = "its name has characters that cannot be shown"
            elif entry.is_dir(follow_symlinks=False):
                folders.append(entry.name)
            elif entry.is_symlink() and (problem := _link_problem(entry.path, site)):
                if is_page or not os.path.isfile(entry.path):
                    listing.skipped[page] = problem
            elif is_page and entry.is_file():
                try:
                    listing.stamps[page] = stamp(entry.stat())
                except OSError as error:
                    listing.skipped[page] = f"cannot be read: {error.strerror}"
                if version:
                    listing.folder_versions[page] = version
        pending += [(f"{prefix}{name}/", version or _version(name, folders, site)) for name in folders]
        if len(listing.stamps) > MAX_PAGES:
            raise InputError(
                f"{site.root} holds more than {MAX_PAGES:,} pages, which is the limit. "
                f"Point --pages at a part of it, or list folders under `exclude` in {CONFIG_FILE}."
            )
    return listing


def _link_problem(path: str, site: Site) -> str | None:
    target = os.path.realpath(path)
    if not os.path.exists(target):
        return "a link that leads nowhere, or in a loop"
    if os.path.commonpath([target, site.root]) != str(site.root):
        return "a link that leaves the docs folder"
    return "a link to a folder that is read under its own name" if os.path.isdir(target) else None


def _version(name: str, siblings: list[str], site: Site) -> str:
    if name in site.versions:
        return name
    if name == "docs" and "versioned_docs" in siblings:  # Docusaurus keeps the unreleased version there
        return "next"
    if name in version_numbers.UNRELEASED and any(map(versions.of_folder, siblings)):
        return name
    return versions.of_folder(name) or ""


def _exclusions(site: Site) -> GitIgnoreSpec:
    """As in .gitignore, though a path may also be written with backslashes or a leading `./`."""
    try:
        return GitIgnoreSpec.from_lines(each.replace("\\", "/").removeprefix("./") for each in site.exclude)
    except ValueError as error:
        raise InputError(f"In {site.root / CONFIG_FILE}, {error}. Write `exclude` as in .gitignore.") from error
