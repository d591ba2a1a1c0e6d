"""Reading one page from disk, with the files that it includes. Nothing outside the docs folder is opened."""

import os
import re
import textwrap
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from docs_assistant.library.pages import include_paths, included_code
from docs_assistant.library.pages.selecting import Lines, Selection
from docs_assistant.library.pages.variables import Variables
from docs_assistant.library.readers import binary_reader_for, reader_for
from docs_assistant.library.readers.document import Block, Document, Reader, UnreadableError
from docs_assistant.library.readers.files import read_bytes
from docs_assistant.library.sites.scanning import stamp
from docs_assistant.library.sites.site import Site
from docs_assistant.text.strings import decode, repair

MAX_PAGE_BYTES = 4 * 2**20
_MAX_INCLUDES = 200
_SMALL_BYTES = MAX_PAGE_BYTES // _MAX_INCLUDES
_MOST_BYTES_SEARCHED = 8 * MAX_PAGE_BYTES
_ACCENTS_IN_A_ROW = re.compile("[\xa1-\u02dd]{6,}")  # what another script becomes when it is read as a Latin one
_PARTIAL_EXTENSIONS = ("", ".inc", ".include", ".part", ".partial", ".snippet", ".tmpl", ".tpl", ".in", ".j2", ".txt")


def read_text(path: Path) -> str:
    data = read_bytes(path, MAX_PAGE_BYTES, "a page")
    text = decode(data)
    if len(re.findall("[\0-\x08\x0e-\x1a\ufffd]", text[:4000])) > max(len(text[:4000]) // 20, 4):
        raise UnreadableError("not a text file")
    if _is_garbled(text, data):
        raise UnreadableError("its encoding is mixed, or cannot be told; save it as UTF-8")
    return "\n".join(line.rstrip() for line in repair(text).replace("\xa0", " ").split("\n"))


def _is_garbled(text: str, data: bytes) -> bool:
    """Better left out by name than quoted with its commands misspelt."""
    as_utf8 = data.decode("utf-8", "replace")
    if not (broken := as_utf8.count("\ufffd") - data.count("\ufffd".encode())):
        return False
    intact = re.findall("[^\0-\x7f\ufeff\ufffd]", as_utf8)
    is_misread_utf8 = len(intact) > 2 * broken and not set(intact) <= set(text)
    return is_misread_utf8 or any(len(set(run)) > 3 for run in _ACCENTS_IN_A_ROW.findall(text))


def current_stamp(path: Path) -> str:
    try:
        return stamp(path.stat())
    except (OSError, ValueError):
        return ""


class PageLoader:
    def __init__(self, site: Site, page: str) -> None:
        self._site = site
        self._root = site.root
        self._page = site.root / page
        self._includes_left = _MAX_INCLUDES
        self._bytes_left = MAX_PAGE_BYTES
        self._bytes_searched = 0
        self._shown: set[Path] = set()
        self._variables: Variables | None = None
        self.dependencies: dict[str, str] = {}
        """The stamp of each file that was included or looked for: the page is read again when one changes."""

    def load(self) -> Document:
        try:
            if read_file := binary_reader_for(self._page.name):
                return read_file(self._page)
            if not (reader := reader_for(self._page.name)):
                raise UnreadableError("not a known format")
            return self._read_page(reader)
        except UnreadableError:
            raise
        except Exception as error:  # whatever one page does to a parser must not stop the others
            raise UnreadableError(f"cannot be parsed ({type(error).__name__})") from error

    def _read_page(self, reader: Reader) -> Document:
        from docs_assistant.library.readers import front_matter  # YAML is slow to import, and seldom needed

        text = read_text(self._page)
        if reader in (reader_for("any.md"), reader_for("any.mdx")):
            self._variables = Variables(self._site, front_matter.split(text)[0], self._watch)
        document = reader(self._filled_in(text))
        if front_matter.is_draft(document.front_matter):
            raise UnreadableError("a draft")
        return replace(document, blocks=self._resolved(document.blocks, reader, (self._page.resolve(),)))

    def _filled_in(self, text: str) -> str:
        return self._variables.filled_in(text) if self._variables else text

    def _resolved(self, blocks: list[Block], reader: Reader, chain: tuple[Path, ...]) -> list[Block]:
        """With what the last file of `chain` includes. All of that is weighed before any is parsed."""
        selections = {at: Selection.of(each) for at, each in enumerate(blocks) if each.kind == "include"}
        paths = {at: self._find(each, chain[-1].parent) for at, each in list(selections.items())[: self._includes_left]}
        self._includes_left -= len(paths)
        parts = {at: self._admit(selections[at], path, chain) for at, path in paths.items() if path}
        resolved: list[Block] = []
        for at, block in enumerate(blocks):
            if at not in selections:
                resolved.append(block)
            elif (path := paths.get(at)) and parts[at]:
                name = path.relative_to(self._root).as_posix()
                inner = self._include(selections[at], parts[at], reader, (*chain, path))
                resolved += [each._replace(source=each.source or name, included_at=block.line) for each in inner]
            elif at in paths and not path and resolved:
                resolved += included_code.note_of_absence(block, resolved[-1])
        return resolved

    def _admit(self, selection: Selection, path: Path, chain: tuple[Path, ...]) -> Lines:
        """The lines to include."""
        if path in chain and not (selection.is_partial or selection.as_code):
            return []
        size = path.stat().st_size
        if size > MAX_PAGE_BYTES or chain.count(path) > 1:
            return []
        if selection.as_code and not selection.is_partial and size > _SMALL_BYTES:  # once is enough
            if path in self._shown:
                return []
            self._shown.add(path)
        try:
            lines = selection.lines_of(read_text(path))
        except UnreadableError:
            return []
        self._bytes_searched += size
        self._bytes_left -= sum(len(line.encode()) + 1 for _, line in lines)
        if self._bytes_left < 0 or self._bytes_searched > _MOST_BYTES_SEARCHED:
            raise UnreadableError(f"includes over {MAX_PAGE_BYTES >> 20} MiB in all; include less, or split it")
        return lines

    def _include(self, selection: Selection, lines: Lines, reader: Reader, chain: tuple[Path, ...]) -> list[Block]:
        """The blocks of the last file of `chain`, each at its line there."""
        path = chain[-1]
        own_reader = reader if path.suffix.lower() in _PARTIAL_EXTENSIONS else reader_for(path.name)
        if selection.as_code or own_reader is None:
            return included_code.blocks(lines, selection)
        text = "\n".join(line for _, line in lines)
        try:
            blocks = own_reader(self._filled_in(textwrap.dedent(text) if selection.is_partial else text)).blocks
        except UnreadableError:
            return []
        placed = [each._replace(line=lines[min(each.line, len(lines)) - 1][0]) for each in blocks]
        return [
            each._replace(level=each.level + selection.heading_offset) if each.kind == "heading" else each
            for each in self._resolved(placed, own_reader, chain)
        ]

    def _find(self, selection: Selection, beside: Path) -> Path | None:
        found = self._first_file(selection.target, beside)
        if not found and "anywhere" in selection.options:
            elsewhere = self._files_by_name.get(Path(selection.target).name.lower())
            return self._first_file(elsewhere, self._root) if elsewhere else None
        return found

    def _first_file(self, target: str, beside: Path) -> Path | None:
        places = include_paths.candidates(target, beside, self._root)
        return next((path for path in places if self._watch(path) and os.path.isfile(path)), None)

    @cached_property
    def _files_by_name(self) -> dict[str, str]:
        return include_paths.files_by_name(self._root)

    def _watch(self, path: Path) -> str:
        return self.dependencies.setdefault(os.path.relpath(path, self._root), current_stamp(path))
