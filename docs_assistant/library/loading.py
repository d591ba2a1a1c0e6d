"""Reading one page from disk, with the files that it includes. Nothing outside the docs folder is opened."""

import os
import re
from pathlib import Path

from docs_assistant.library.readers import reader_for
from docs_assistant.library.readers.document import AS_CODE, Block, Document, Reader, UnreadableError
from docs_assistant.library.scanning import stamp
from docs_assistant.text.strings import decode, repair

MAX_PAGE_BYTES = 4 * 2**20
_MAX_INCLUDES = 200
_SMALL_BYTES = MAX_PAGE_BYTES // _MAX_INCLUDES
_ACCENTS_IN_A_ROW = re.compile("[\xa1-\u02dd]{6,}")  # what another script becomes when it is read as a Latin one
_PARTIAL_FOLDERS = ("", "_includes", "includes", "snippets", "content")
_PARTIAL_EXTENSIONS = ("", ".inc", ".include", ".part", ".partial", ".snippet", ".tmpl", ".tpl", ".in", ".j2", ".txt")


class _TooLargeError(UnreadableError):
    """With all that it includes."""


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_PAGE_BYTES + 1)
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from error
    if len(data) > MAX_PAGE_BYTES:
        raise UnreadableError(f"over the limit of {MAX_PAGE_BYTES >> 20} MiB a page; split it")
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
    def __init__(self, root: Path, page: str) -> None:
        self._root = root
        self._page = root / page
        self._includes_left = _MAX_INCLUDES
        self._bytes_left = MAX_PAGE_BYTES
        self._shown: set[Path] = set()
        self.dependencies: dict[str, str] = {}
        """The stamp of each file that was included or looked for: the page is read again when one changes."""

    def load(self) -> Document:
        reader = reader_for(self._page.name)
        if reader is None:
            raise UnreadableError("not a known format")
        try:
            return self._read(self._page, reader, (self._page.resolve(),))
        except UnreadableError:
            raise
        except Exception as error:  # whatever one page does to a parser must not stop the others
            raise UnreadableError(f"cannot be parsed ({type(error).__name__})") from error

    def _read(self, path: Path, reader: Reader, chain: tuple[Path, ...]) -> Document:
        document = reader(read_text(path))
        included = {
            at: self._admit(each, path, chain) for at, each in enumerate(document.blocks) if each.kind == "include"
        }
        blocks = []
        for at, block in enumerate(document.blocks):
            if at not in included:
                blocks.append(block)
            elif found := included[at]:
                blocks += self._include(block, found, reader, chain)
        return Document(blocks, document.front_matter)

    def _admit(self, block: Block, source: Path, chain: tuple[Path, ...]) -> Path | None:
        """The file to include. All of a file's are weighed before any is parsed."""
        self._includes_left -= 1
        path = self._find(re.split("[:#{]", block.text)[0], source.parent) if self._includes_left >= 0 else None
        if path is None or path in chain or (size := path.stat().st_size) > MAX_PAGE_BYTES:
            return None
        if block.language == AS_CODE and size > _SMALL_BYTES:  # each time for a few of its lines; once is enough
            if path in self._shown:
                return None
            self._shown.add(path)
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise _TooLargeError(f"includes over {MAX_PAGE_BYTES >> 20} MiB in all; include less, or split it")
        return path

    def _include(self, block: Block, path: Path, reader: Reader, chain: tuple[Path, ...]) -> list[Block]:
        """The included blocks, each with its own file and line."""
        own_reader = reader if path.suffix.lower() in _PARTIAL_EXTENSIONS else reader_for(path.name)
        try:
            if block.language == AS_CODE or own_reader is None:
                inner = [Block("code", 1, read_text(path))]
            else:
                inner = self._read(path, own_reader, (*chain, path)).blocks
        except _TooLargeError:
            raise
        except UnreadableError:
            return []
        name = path.relative_to(self._root).as_posix()
        return [each._replace(source=each.source or name, included_at=block.line) for each in inner]

    def _find(self, target: str, beside: Path) -> Path | None:
        """Generators count from the page, from the docs folder, or from the project folder above it."""
        relative = target.removeprefix("@site/").lstrip("/")
        candidates = [beside / relative, *(self._root / folder / relative for folder in _PARTIAL_FOLDERS)]
        for candidate in (*candidates, self._root.parent / relative):
            path = Path(os.path.realpath(candidate))
            if path.is_relative_to(self._root) and not any(
                part.startswith(".") for part in path.relative_to(self._root).parts
            ):
                self.dependencies[str(path.relative_to(self._root))] = current_stamp(path)
                if os.path.isfile(path):
                    return path
        return None
