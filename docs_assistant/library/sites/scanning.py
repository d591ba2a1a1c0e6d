"""Which files of a docs folder are pages, as the folder is now."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field

from pathspec import GitIgnoreSpec

from docs_assistant.errors import InputError
from docs_assistant.library.readers import is_page as is_readable
from docs_assistant.library.sites import not_docs
from docs_assistant.library.sites.site import CONFIG_FILE, Site
from docs_assistant.library.sites.version_folders import VersionFolders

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
    unread: Counter[str] = field(default_factory=Counter)
    """By extension, the files that may be docs and that no reader takes."""


def stamp(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def scan(site: Site) -> Listing:
    listing = Listing()
    excluded, version_folders = _exclusions(site), VersionFolders(site)
    project = _project_prefix(site)
    pending = [("", "")]
    while pending:
        prefix, version = pending.pop()
        try:
            entries = list(os.scandir(site.root / prefix))
        except OSError as error:
            listing.skipped[prefix or "."] = f"cannot be listed: {error.strerror}"
            continue
        left_out = _chores(site, entries) if prefix == project else _antora_parts(prefix, entries)
        folders = []
        for entry in entries:
            name, page = entry.name.lower(), prefix + entry.name
            if name.startswith(".") or name in _NOT_DOCS:
                continue
            if site.exclude and excluded.match_file(f"{page}/" if os.path.isdir(entry.path) else page):
                continue
            is_never_page = _NOT_PAGES.match(name)
            is_page = not is_never_page and is_readable(entry.path)
            if not page.isprintable():
                listing.skipped[ascii(page)] = "its name has characters that cannot be shown"
            elif entry.name in left_out:
                if prefix == project:
                    listing.skipped[page] = "it is about the website, and no part of the manual"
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
            elif not is_never_page and (kind := not_docs.unread_kind(name)) and entry.is_file():
                listing.unread[kind] += 1
        inner = [version] * len(folders) if version or not folders else version_folders.within(prefix, folders)
        pending += [(f"{prefix}{name}/", each) for name, each in zip(folders, inner, strict=True)]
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


def _project_prefix(site: Site) -> str | None:
    """Where the site generator's settings lie, if that is within the docs folder."""
    if not site.builder or not site.builder.folder.is_relative_to(site.root):
        return None
    return "".join(f"{name}/" for name in site.builder.folder.relative_to(site.root).parts)


def _chores(site: Site, entries: list[os.DirEntry[str]]) -> set[str]:
    folders = [each.name for each in entries if each.is_dir(follow_symlinks=False)]
    pages = [each.name for each in entries if each.name not in folders and is_readable(each.path)]
    return not_docs.chores(site.builder, pages, folders) if site.builder else set()


def _antora_parts(prefix: str, entries: list[os.DirEntry[str]]) -> set[str]:
    """What an Antora module holds for its pages to include, and its menu."""
    is_module = prefix.split("/")[-3:-2] == ["modules"] and any(each.name == "pages" for each in entries)
    return {"partials", "examples", "nav.adoc"} if is_module else set()


def _exclusions(site: Site) -> GitIgnoreSpec:
    """As in .gitignore, though a path may also be written with backslashes or a leading `./`."""
    try:
        return GitIgnoreSpec.from_lines(each.replace("\\", "/").removeprefix("./") for each in site.exclude)
    except ValueError as error:
        raise InputError(f"In {site.root / CONFIG_FILE}, {error}. Write `exclude` as in .gitignore.") from error
