"""reStructuredText, with stand-ins for every Sphinx directive and role."""

import re
from collections.abc import Iterator
from functools import cache
from threading import Lock
from typing import Any, ClassVar

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives, roles

from docs_assistant.library.readers.document import AS_CODE, ENTRY_LEVEL, Block, Document, squeeze, version_note

_CODE = {"code", "code-block", "sourcecode", "parsed-literal", "doctest", "testcode", "prompt", "console", "ipython"}
_HIDDEN = {"toctree", "image", "figure", "raw", "index", "contents", "meta", "highlight", "graphviz", "role", "program"}
_HIDDEN |= {"currentmodule", "module", "default-role", "sectnum", "unicode", "testsetup", "autosummary", "date"}
_ENTRIES = {"option", "cmdoption", "confval", "envvar", "setting", "describe", "conf", "data", "attribute"}
_ENTRIES |= {"function", "method", "class", "exception", "fixture", "hook"}
_TABS = {"tab", "tab-item", "group-tab"}
_TITLED = {"admonition", "topic", "sidebar", "rubric", "dropdown", "card", "grid-item-card", "collapse"}
_UNTITLED = {"only", "ifconfig", "container", "list-table", "table", "csv-table", "grid", "rst-class", "tab-set"}
_PROSE_ROLES = {"ref", "doc", "term", "abbr", "guilabel", "menuselection", "dfn", "emphasis", "strong", "issue", "user"}
_OPTION_LINE = re.compile(r":[\w-]+:(?: .*)?")
_HAS_HEAD = "has-head"
_patching = Lock()


class _Ready(nodes.General, nodes.Element):
    """Carries a finished block through the parse."""


class _AnyDirective(Directive):
    """Stands in for all directives, docutils' own too, so that none can read a file or fetch a URL."""

    has_content: ClassVar[bool] = True

    def run(self) -> list[nodes.Node]:
        name = self.name.lower().rpartition(":")[2]
        argument = self.block_text.partition("\n")[0].partition("::")[2].strip()
        first = 1 if argument else 0
        while first < len(self.content) and _OPTION_LINE.fullmatch(self.content[first]):
            first += 1
        if name == "replace":
            return [nodes.inline(text=" ".join(self.content))]
        if name in _HIDDEN or name.startswith("auto"):
            return []
        if name in ("include", "literalinclude", "mdinclude"):
            as_code = name == "literalinclude" or bool(re.search(":(literal|code):", self.block_text))
            return [self._ready(Block("include", self.lineno, argument, language=AS_CODE if as_code else ""))]
        if name in _CODE:
            code = "\n".join(self.content[first:])
            return [self._ready(Block("code", self.content_offset + first + 1, code, language=argument))]
        if name in _TABS:
            opening, closing = Block("tab", self.lineno, argument), Block("tab", self.lineno, "")
            return [self._ready(opening), self._body(first), self._ready(closing)]
        is_style = name == "class" and re.fullmatch(r"[\w ]*-[\w -]*", argument)  # docutils' own, and not Sphinx's
        if is_style:
            return [self._body(first)]
        if name in _ENTRIES:
            return [self._ready(Block("heading", self.lineno, argument, level=ENTRY_LEVEL)), self._body(first)]
        version, _, rest = argument.partition(" ")
        if note := version_note(name, version):
            return [self._ready(Block("text", self.lineno, f"{note} {rest}")), self._body(first)]
        if name in _TITLED:
            return [self._ready(Block("text", self.lineno, argument)), self._body(first)]
        body = self._body(0 if argument and name not in _UNTITLED else first)
        body[_HAS_HEAD] = bool(re.search(r":header-rows: *[1-9]", self.block_text)) and name == "list-table"
        return [body]

    def _body(self, first: int) -> nodes.Element:
        container = nodes.container()
        self.state.nested_parse(self.content[first:], self.content_offset + first, container)
        return container

    @staticmethod
    def _ready(block: Block) -> _Ready:
        node = _Ready()
        node["block"] = block
        return node


def _any_role(name: str, rawtext: str, text: str, *_: Any, **__: Any) -> tuple[list[nodes.Node], list[nodes.Node]]:
    text = utils.unescape(text)
    titled = re.fullmatch(r"(.+?)\s*<[^<>]+>", text, re.DOTALL)
    if name.rpartition(":")[2] in _PROSE_ROLES:
        return [nodes.Text(titled[1] if titled else text.lstrip("/"))], []
    return [nodes.Text(f"`{(titled[1] if titled and name not in ('', 'samp', 'command') else text).lstrip('~!')}`")], []


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = 10**7
    return settings


def read(text: str) -> Document:
    document = utils.new_document("page", _settings())
    with _patching:  # docutils offers no hook for names it does not know
        originals = directives.directive, roles.role
        directives.directive = lambda *_: (_AnyDirective, [])
        roles.role = lambda *_: (_any_role, [])  # type: ignore[assignment]
        try:
            Parser().parse(text, document)
        finally:
            directives.directive, roles.role = originals
    return Document(list(_walk(document, level=0, line=1)))


def _walk(parent: nodes.Element, level: int, line: int) -> Iterator[Block]:
    for node in parent.children:
        if not isinstance(node, nodes.Element) or isinstance(node, nodes.Invisible | nodes.label):
            continue
        line = _first_line(node) or line
        if isinstance(node, _Ready):
            yield node["block"]
        elif isinstance(node, nodes.system_message):  # what could not be parsed is still the page's text
            for source in node.findall(nodes.literal_block):
                yield Block("code", node.get("line", line), source.astext())
        elif isinstance(node, nodes.title):
            yield Block("heading", max(line - 1, 1), _inline(node), level=level)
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
            yield Block("text", line, ("- " if is_item else "") + _inline(node), level=_depth(node))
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
    return [list(_walk(cell, level, _first_line(cell) or line)) for cell in cells]


def _words(cell: list[Block]) -> str:
    return " ".join(block.text.removeprefix("- ") for block in cell if block.kind == "text")


def _head_of(row: nodes.Element) -> nodes.Element | None:
    table = row.parent.parent
    if isinstance(row, nodes.row):
        head = next((part for part in table.children if isinstance(part, nodes.thead)), None)
    else:
        head = table.children[0] if table.parent.get(_HAS_HEAD) else None  # type: ignore[assignment]
    first = head.children[0] if head and head.children else None
    return first if isinstance(first, nodes.Element) else None


def _definition(node: nodes.Element, level: int, line: int) -> Iterator[Block]:
    """A term with the start of its definition, as one block, and then the rest."""
    blocks = list(_walk(node, level, line))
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


def _inline(node: nodes.Node) -> str:
    def text_of(node: nodes.Node) -> str:
        if isinstance(node, nodes.literal):
            return f"``{node.astext()}``"
        if isinstance(node, nodes.substitution_reference) and node.document:
            return node.document.substitution_defs.get(node["refname"], node).astext()
        if isinstance(node, nodes.footnote_reference | nodes.system_message):
            return ""
        return "".join(map(text_of, node.children)) if isinstance(node, nodes.Element) else node.astext()

    return squeeze(text_of(node))
