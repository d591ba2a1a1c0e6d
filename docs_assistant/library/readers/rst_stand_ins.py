"""Stand-ins for every directive and role of Sphinx and its extensions."""

import re
from typing import Any, ClassVar

from docutils import nodes, utils
from docutils.parsers.rst import Directive, directives

from docs_assistant.library.readers.document import ENTRY_LEVEL, Block, include, squeeze, version_note

_CODE = {"code", "code-block", "sourcecode", "parsed-literal", "doctest", "testcode", "prompt", "console", "ipython"}
_HIDDEN = {"toctree", "image", "figure", "raw", "index", "contents", "meta", "highlight", "graphviz", "role", "program"}
_HIDDEN |= {"currentmodule", "module", "default-role", "sectnum", "testsetup", "autosummary", "date"}
_ENTRIES = {"option", "cmdoption", "confval", "envvar", "setting", "describe", "conf", "data", "attribute"}
_ENTRIES |= {"function", "method", "class", "exception", "fixture", "hook"}
_TABS = {"tab", "tab-item", "group-tab"}
_TITLED = {"admonition", "topic", "sidebar", "rubric", "dropdown", "card", "grid-item-card", "collapse"}
_UNTITLED = {"only", "ifconfig", "container", "list-table", "table", "csv-table", "grid", "rst-class", "tab-set"}
_PROSE_ROLES = {"ref", "doc", "term", "abbr", "guilabel", "menuselection", "dfn", "emphasis", "strong", "issue", "user"}
_PROSE_ROLES |= {"sub", "subscript"}
_LITERAL_ROLES = {"", "samp", "command", "code", "literal", "file", "kbd", "math", "regexp", "guilabel"}
_OPTION_LINE = re.compile(r":[\w-]+:(?: .*)?")
HAS_HEAD = "has-head"


class Ready(nodes.General, nodes.Element):
    """Carries a finished block through the parse."""


class AnyDirective(Directive):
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
        if name == "unicode":
            codes = re.split(r"(?:^|\s)\.\.\s", argument)[0].split()
            return [nodes.inline(text="".join(map(directives.unicode_code, codes)))]
        if name in _HIDDEN or name.startswith("auto"):
            return []
        if name in ("include", "literalinclude", "mdinclude"):
            options = dict(re.findall(r"(?m)^\s*:([\w-]+):(.*)", self.block_text))
            as_code = name == "literalinclude" or "literal" in options or "code" in options
            return [self._ready(include(self.lineno, argument, options, as_code=as_code))]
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
            return [self._ready(Block("text", self.lineno, f"{note} {self._words(rest)}")), self._body(first)]
        if name in _TITLED:
            return [self._ready(Block("text", self.lineno, self._words(argument))), self._body(first)]
        body = self._body(0 if argument and name not in _UNTITLED else first)
        body[HAS_HEAD] = bool(re.search(r":header-rows: *[1-9]", self.block_text)) and name == "list-table"
        return [body]

    def _words(self, markup: str) -> str:
        return words_of(nodes.inline("", "", *self.state.inline_text(markup, self.lineno)[0]))

    def _body(self, first: int) -> nodes.Element:
        container = nodes.container()
        self.state.nested_parse(self.content[first:], self.content_offset + first, container)
        return container

    @staticmethod
    def _ready(block: Block) -> Ready:
        node = Ready()
        node["block"] = block
        return node


def any_role(name: str, rawtext: str, text: str, *_: Any, **__: Any) -> tuple[list[nodes.Node], list[nodes.Node]]:
    role = name.rpartition(":")[2]
    titled = None if role in _LITERAL_ROLES else re.fullmatch(r"(.+?)\s*(?<!\0)<[^<>]+>", text, re.DOTALL)
    text = utils.unescape(titled[1] if titled else text)
    if role in ("sup", "superscript"):
        return [nodes.Text(f"^{text}" if re.match(r"-?\d", text) else text)], []
    if role in _PROSE_ROLES:
        return [nodes.Text(text if titled else text.lstrip("/"))], []
    return [nodes.Text(f"`{text if role in _LITERAL_ROLES else text.lstrip('~!')}`")], []


def words_of(node: nodes.Node) -> str:
    def text_of(node: nodes.Node) -> str:
        if isinstance(node, nodes.literal):
            return f"``{node.astext()}``"
        if isinstance(node, nodes.substitution_reference) and node.document:
            return node.document.substitution_defs.get(node["refname"], node).astext()
        if isinstance(node, nodes.footnote_reference | nodes.system_message):
            return ""
        return "".join(map(text_of, node.children)) if isinstance(node, nodes.Element) else node.astext()

    return squeeze(text_of(node))
