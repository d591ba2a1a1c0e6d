"""One reader for each format. Each is imported when a file first needs it."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path, PurePath

from docs_assistant.library.readers.document import Document, Reader
from docs_assistant.library.readers.openapi import is_specification

# By extension: a module of this package, and its function.
_READERS = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mdoc", ".qmd"), ("markdown", "read")),
    ".mdx": ("markdown", "read_mdx"),
    **dict.fromkeys((".rst", ".rest"), ("rst", "read")),
    **dict.fromkeys((".adoc", ".asciidoc"), ("asciidoc", "read")),
    **dict.fromkeys((".html", ".htm", ".xhtml"), ("html", "read")),
    **dict.fromkeys((".txt", ".text"), ("plain", "read")),
}
# These are handed the file, not its text.
_FILE_READERS = {".ipynb": ("notebook", "read"), ".pdf": ("pdf", "read")}
EXTENSIONS = (*_READERS, *_FILE_READERS)
"""Of the files that are pages by their name alone."""
DATA_EXTENSIONS = (".yaml", ".yml", ".json")
"""Of the files that are pages if they hold an API's specification."""


def is_page(path: str) -> bool:
    """Whether some reader takes the file. Asked of every file at every scan."""
    name = path.lower()
    return name.endswith(EXTENSIONS) or (name.endswith(DATA_EXTENSIONS) and is_specification(path))


def binary_reader_for(name: str) -> Callable[[Path], Document] | None:
    """For a format that is not text, or not read as text. Such a reader keeps limits of its own."""
    extension = PurePath(name).suffix.lower()
    place = ("openapi.specification", "read") if extension in DATA_EXTENSIONS else _FILE_READERS.get(extension)
    return _imported(*place) if place else None


def reader_for(name: str) -> Reader | None:
    place = _READERS.get(PurePath(name).suffix.lower())
    return _imported(*place) if place else None


def _imported(module: str, function: str) -> Callable[..., Document]:
    reader: Callable[..., Document] = getattr(import_module(f"{__name__}.{module}"), function)
    return reader
