"""reStructuredText, as Sphinx projects write it."""

from collections.abc import Iterator
from functools import cache
from threading import Lock
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, directives, roles

from docs_assistant.library.readers.document import Block, Document, label, with_labels_applied
from docs_assistant.library.readers.rst_stand_ins import HAS_HEAD, AnyDirective, Ready, any_role, words_of


class _StandIns:
    """docutils offers no hook for names that it does not know, so its lookups are replaced while any page is parsed.

    No page waits for another: one that overruns its time is left parsing in its thread.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._users = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._originals = directives.directive, roles.role
                directives.directive = lambda *_: (AnyDirective, [])
                roles.role = lambda *_: (any_role, [])  # type: ignore[assignment]
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                directives.directive, roles.role = self._originals


_stand_ins = _StandIns()


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = 10**7
    return settings


def read(text: str) -> Document:
    document = utils.new_document("page", _settings())
    with _stand_ins:
        Parser().parse(text, document)
    return Document(with_labels_applied(_walk(document, level=0, line=1)))


def _walk(parent: nodes.Element, level: int, line: int) -> Iterator[Block]:
    for node in parent.children:
        if isinstance(node, nodes.target) and node["ids"] and not (node.get("refuri") or node.get("refname")):
            yield label(line, node["ids"][0])
        if not isinstance(node, nodes.Element) or isinstance(node, nodes.Invisible | nodes.label):
            continue
        line = _first_line(node) or line
        if isinstance(node, Ready):
            yield node["block"]
        elif isinstance(node, nodes.system_message):  # what could not be parsed is still the page's text
            for source in node.findall(nodes.literal_block):
                yield Block("code", node.get("line", line), source.astext())
        elif isinstance(node, nodes.title):
            yield Block("heading", max(line - 1, 1), words_of(node), level=level)
        elif isinstance(node, nodes.literal_block | nodes.doctest_block):
            yield Block("code", line, node.astext())
        elif isinstance(node, nodes.row) or (isinstance(node, nodes.bullet_list) and _is_table_row(node)):
            yield from _row(node, level, line)
        elif isinstance(node, nodes.definition_list_item | nodes.option_list_item | nodes.field):
            yield from _definition(node, level, line)
        elif isinstance(node, nodes.option_group):
            yield Block("text", line, f"``{node.astext()}``")
        elif isinstance(node, nodes.TextElement):
            is_item = isinstance(parent, nodes.list_item) and node is parent.children[0]
            yield Block("text", line, ("- " if is_item else "") + words_of(node), level=_depth(node))
        else:
            yield from _walk(node, level + isinstance(node, nodes.section), line)


def _is_table_row(node: nodes.bullet_list) -> bool:
    """A row of a list-table: a list that is the whole of an item of another."""
    return isinstance(node.parent, nodes.list_item) and len(node.parent.children) == 1


def _row(node: nodes.Element, level: int, line: int) -> Iterator[Block]:
    """Its text as one block, then any code that its cells hold."""
    cells = _cells(node, level, line)
    texts = [block for cell in cells for block in cell if block.kind == "text"]
    head = _head_of(node)
    columns = [_words(cell) for cell in _cells(head, level, line)] if head else []
    whole = " | ".join(block.text.removeprefix("- ") for block in texts)
    first_line = min((block.line for block in texts), default=line)
    yield Block("text", first_line, whole, cells=tuple(map(_words, cells)), columns=tuple(columns))
    yield from (block for cell in cells for block in cell if block.kind != "text")


def _cells(row: nodes.Element, level: int, line: int) -> list[list[Block]]:
    cells = [cell for cell in row.children if isinstance(cell, nodes.Element)]
    return [with_labels_applied(_walk(cell, level, _first_line(cell) or line)) for cell in cells]


def _words(cell: list[Block]) -> str:
    return " ".join(block.text.removeprefix("- ") for block in cell if block.kind == "text")


def _head_of(row: nodes.Element) -> nodes.Element | None:
    table = row.parent.parent
    if isinstance(row, nodes.row):
        head = next((part for part in table.children if isinstance(part, nodes.thead)), None)
    else:
        head = table.children[0] if table.parent.get(HAS_HEAD) else None  # type: ignore[assignment]
    first = head.children[0] if head and head.children else None
    return first if isinstance(first, nodes.Element) else None


def _definition(node: nodes.Element, level: int, line: int) -> Iterator[Block]:
    """A term with the start of its definition, as one block, and then the rest."""
    blocks = with_labels_applied(_walk(node, level, line))
    head = [block for block in blocks[:2] if block.kind == "text"]
    text = ": ".join(block.text.removeprefix("- ") for block in head)
    yield Block("text", min((block.line for block in head), default=line), text, level=_depth(node))
    yield from (block for block in blocks if block not in head)


def _depth(node: nodes.Element) -> int:
    """How many lists it is inside."""
    own = isinstance(node, nodes.list_item | nodes.definition | nodes.description)
    return own + (_depth(node.parent) if node.parent else 0)


def _first_line(node: nodes.Element) -> int | None:
    return node.line or next((child.line for child in node.findall(nodes.paragraph) if child.line), None)
