"""What every reader makes of a file: a flat run of blocks, each with its source line."""

from collections.abc import Callable, Sequence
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


@dataclass
class Document:
    blocks: list[Block]
    front_matter: dict[str, Any] = field(default_factory=dict)


Reader = Callable[[str], Document]

AS_CODE = "code"
"""The `language` of an `include` whose file is shown as it is, not read as a page."""


def squeeze(text: str) -> str:
    return " ".join(text.split())


def table_row(line: int, cells: Sequence[str], columns: Sequence[str]) -> Block:
    return Block("text", line, " | ".join(filter(None, cells)), cells=tuple(cells), columns=tuple(columns))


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
