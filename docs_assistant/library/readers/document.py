"""What every reader makes of a file: a flat run of blocks, each with its source line."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Kind = Literal["heading", "text", "code", "tab", "include", "row"]
ENTRY_LEVEL = 9
"""The heading level of a documented option, setting or function: below every real heading."""


class UnreadableError(Exception):
    """Why a page is left out."""


class Block(NamedTuple):
    """`text` blocks hold one paragraph, list item or table row, with `code spans` as their only markup.

    A `tab` opens a labelled alternative, and an empty one closes it. An `include` names another file. Readers make no
    `row`: that is what a table's row becomes in a passage, with its columns' names written in.
    """

    kind: Kind
    line: int
    text: str
    level: int = 0
    """Of a heading; for text, how many lists it is inside."""
    language: str = ""
    source: str = ""
    """The included file that it is from, in which `line` counts. Empty for the page itself."""
    included_at: int = 0
    """The page's line that includes it."""
    cells: tuple[str, ...] = ()
    """Of a table's row."""
    columns: tuple[str, ...] = ()
    """The cells of that table's first row, if those are its head."""
    cut_before: bool = False
    cut_after: bool = False
    """Whether it is a piece of a longer block."""
    anchor: str = ""
    """The id that the page gives a heading. In a passage, every block has that of the heading above it."""


@dataclass
class Document:
    blocks: list[Block]
    front_matter: dict[str, Any] = field(default_factory=dict)
    omission: str = ""
    """What part of the file could not be read, and what to do about it."""


Reader = Callable[[str], Document]

AS_CODE = "code"
"""The `language` of an `include` whose file is shown as it is, not read as a page."""
SNIPPET_MARKER = r"(?<![;-])-++8<-+ +\[ *(start|end) *: *([\w-]+) *\]"
"""The pattern of the lines between which MkDocs finds a section of a file."""


def squeeze(text: str) -> str:
    return " ".join(text.split())


def table_row(line: int, cells: Sequence[str], columns: Sequence[str]) -> Block:
    return Block("text", line, " | ".join(filter(None, cells)), cells=tuple(cells), columns=tuple(columns))


def include(line: int, target: str, options: Mapping[str, str], *, as_code: bool = False) -> Block:
    """The options, one to a line under the file's name, say what part of it is meant. `selecting.py` knows them."""
    text = "\n".join([target, *(f"{name}={squeeze(value)}" for name, value in options.items())])
    return Block("include", line, text, language=AS_CODE if as_code else "")


def label(line: int, anchor: str) -> Block:
    """An id that stands by itself, above the heading that it names."""
    return Block("text", line, "", anchor=anchor)


def with_labels_applied(blocks: Iterable[Block]) -> list[Block]:
    kept: list[Block] = []
    anchor = ""
    for block in blocks:
        if block.kind == "text" and block.anchor:
            anchor = block.anchor
        else:
            kept.append(block._replace(anchor=block.anchor or anchor) if block.kind == "heading" else block)
            anchor = ""
    return kept


def shifted(blocks: list[Block], lines: int) -> list[Block]:
    return [block._replace(line=block.line + lines) for block in blocks]


def version_note(directive: str, version: str) -> str | None:
    """The sentence that Sphinx shows for a version directive."""
    verb = {
        "versionadded": "Added",
        "versionchanged": "Changed",
        "versionremoved": "Removed",
        "deprecated": "Deprecated",
    }.get(directive.replace("-", ""))
    return f"{verb} in version {version}." if verb else None
