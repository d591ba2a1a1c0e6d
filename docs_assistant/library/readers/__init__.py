"""One reader for each format. Each is imported when a file first needs it."""

from importlib import import_module
from pathlib import PurePath

from docs_assistant.library.readers.document import Reader

# By extension: a module of this package, and its function.
_READERS = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mdoc", ".qmd"), ("markdown", "read")),
    ".mdx": ("markdown", "read_mdx"),
    **dict.fromkeys((".rst", ".rest"), ("rst", "read")),
    **dict.fromkeys((".html", ".htm", ".xhtml"), ("html", "read")),
    **dict.fromkeys((".txt", ".text"), ("plain", "read")),
}
EXTENSIONS = tuple(_READERS)


def reader_for(name: str) -> Reader | None:
    if not (place := _READERS.get(PurePath(name).suffix.lower())):
        return None
    module, function = place
    reader: Reader = getattr(import_module(f"{__name__}.{module}"), function)
    return reader
