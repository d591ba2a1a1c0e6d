"""Markdown, as GitHub, MkDocs, Docusaurus, MyST and Hugo write it."""

import re
import textwrap
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin

from docs_assistant.library.readers import dialects, front_matter
from docs_assistant.library.readers.document import (
    AS_CODE,
    ENTRY_LEVEL,
    Block,
    Document,
    shifted,
    table_row,
    version_note,
)

_CODE_DIRECTIVES = ("code", "code-block", "code-cell", "sourcecode")
_HIDDEN_DIRECTIVES = ("toctree", "image", "figure", "raw", "mermaid", "contents", "index")


def read(text: str, *, indented_code: bool = True) -> Document:
    fields, body = front_matter.split(text)
    return Document(_blocks(body, indented_code), fields)


def read_mdx(text: str) -> Document:
    return read(text, indented_code=False)  # MDX indents the bodies of components freely


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").use(admon_plugin)
    parser.core.ruler.disable(["inline", "text_join"])  # `dialects.inline` knows more markup, and is faster
    return parser if indented_code else parser.disable("code")


def _blocks(text: str, indented_code: bool) -> list[Block]:
    tokens = _parser(indented_code).parse(dialects.normalize(text))
    blocks: list[Block] = []
    row: list[str] = []
    columns: list[str] = []
    open_admonitions: list[bool] = []
    line, depth = 1, 0
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else line
        parent = tokens[index - 1]
        depth += token.nesting if token.type.startswith("list_item_") else 0
        if token.type in ("fence", "code_block"):
            blocks += _code(token, line)
        elif token.type == "admonition_open":
            open_admonitions.append(token.meta.get("tag") == "tab")
        elif token.type == "admonition_close" and open_admonitions.pop():
            blocks.append(Block("tab", line, ""))
        elif token.type == "tr_close":
            columns = row if parent.type == "th_close" else columns
            blocks.append(table_row(line, row, columns))
            row = []
        elif token.type != "inline":
            continue
        elif parent.type == "heading_open":
            blocks.append(_heading(token.content, line, int(parent.tag[1])))
        elif parent.type in ("td_open", "th_open"):
            row.append(dialects.inline(token.content))
        elif parent.type == "admonition_title_open":
            if open_admonitions[-1] or " " in token.content:  # not a bare "Note"
                blocks.append(Block("tab" if open_admonitions[-1] else "text", line, dialects.inline(token.content)))
        elif words := dialects.inline(token.content).removeprefix(": "):
            item = tokens[index - 2]
            marker = (f"{item.info}. " if item.info else "- ") if item.type == "list_item_open" else ""
            blocks.append(Block("text", line, marker + words, level=depth))
    return blocks


def _heading(content: str, line: int, level: int) -> Block:
    mark, rest = content[:1], content[1:]
    if mark == dialects.TAB:
        return Block("tab", line, rest)
    if mark in (dialects.INCLUDE, dialects.CODE_INCLUDE):
        return Block("include", line, rest, language=AS_CODE if mark == dialects.CODE_INCLUDE else "")
    text = re.sub(" #+$", "", dialects.inline(content))  # closing marks that stood before an id, as in "## {: #id }"
    return Block("heading", line, text, level=level)


def _code(token: Token, line: int) -> list[Block]:
    body = textwrap.dedent(token.content).rstrip()
    if token.type == "code_block":
        if re.search(r"^ *(```|~~~)", body, re.MULTILINE):  # the indented body of a tab or shortcode
            return shifted(_blocks(body, indented_code=False), line - 1)
        return [Block("code", line, body)]
    if directive := re.match(r"\{([\w:-]+)\} *(.*)", token.info.strip()):
        return _directive(directive[1], directive[2], body, line)
    if token.info.strip() == "mdx-code-block":
        return shifted(_blocks(body, indented_code=False), line)
    if target := dialects.included_file(body):
        return [Block("include", line, target, language=AS_CODE)]
    language = re.match(r"[\s{.]*([\w+-]*)", token.info)
    return [Block("code", line + 1, body, language=language[1] if language else "")]


def _directive(name: str, argument: str, body: str, line: int) -> list[Block]:
    """A MyST directive, written as a fence."""
    if name == "eval-rst":
        from docs_assistant.library.readers import rst

        return shifted(rst.read(body).blocks, line)
    body = re.sub(r"\A(?::[\w-]+:.*(?:\n|$))+", lambda options: "\n" * options[0].count("\n"), body)
    if name in ("include", "literalinclude"):
        return [Block("include", line, argument, language=AS_CODE if name == "literalinclude" else "")]
    if name in _CODE_DIRECTIVES:
        return [Block("code", line + 1, body, language=argument)]
    if name in _HIDDEN_DIRECTIVES:
        return []
    inner = shifted(_blocks(body, indented_code=True), line)
    if name in ("tab", "tab-item"):
        return [Block("tab", line, argument), *inner, Block("tab", line, "")]
    if name in ("option", "confval", "envvar"):
        return [Block("heading", line, argument, level=ENTRY_LEVEL), *inner]
    return [Block("text", line, version_note(name, argument) or dialects.inline(argument)), *inner]
