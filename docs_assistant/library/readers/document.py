"""What every reader makes of a file: a flat run of blocks, each with its source line."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Kind = Literal["heading", "text", "code", "tab", "include"]
ENTRY_LEVEL = 9
"""The heading level of a documented option, setting or function: below every real heading."""


class Block(NamedTuple):
    """`text` blocks hold one paragraph, list item or table row, with `code spans` as their only markup.

    A `tab` opens a labelled alternative, and an empty one closes it. An `include` names another file.
    """

    kind: Kind
    line: int
    text: str
    level: int = 0
    language: str = ""
    included: bool = False


@dataclass
class Document:
    blocks: list[Block]
    front_matter: dict[str, Any] = field(default_factory=dict)


Reader = Callable[[str], Document]

AS_CODE = "code"
"""The `language` of an `include` whose file is shown as it is, not read as a page."""


def squeeze(text: str) -> str:
    return " ".join(text.split())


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
