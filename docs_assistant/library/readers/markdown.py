"""Markdown, as GitHub, MkDocs, Docusaurus, MyST, Hugo, mdBook and Obsidian write it."""

import re
import textwrap
from dataclasses import replace
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin

from docs_assistant.library.readers import dialects, front_matter, include_syntax
from docs_assistant.library.readers.cursor import Line
from docs_assistant.library.readers.document import (
    ENTRY_LEVEL,
    Block,
    Document,
    include,
    shifted,
    table_row,
    version_note,
    with_labels_applied,
)
from docs_assistant.library.readers.inline_additions import Surroundings, unescaped_shortcodes
from docs_assistant.library.readers.inline_markup import inline

_CODE_DIRECTIVES = ("code", "code-block", "code-cell", "sourcecode")
_HIDDEN_DIRECTIVES = ("toctree", "image", "figure", "raw", "mermaid", "contents", "index")
_HEADING_ID = re.compile(
    r"""(?:\{(?::|/\*)?|<!--) *(?:\.[\w-]+ +){0,9}#([^\s{}*]+)|<(?:a|span) +(?:id|name)=["']?([^\s"'<>]+)"""
)
_CALLOUT = re.compile(r"\[![\w-]+(?:\|[^\]\n]*)?\](?![(\[])[+-]? *(?:(.{1,60})\n(?![a-z]))?")


def read(text: str, *, indented_code: bool = True) -> Document:
    fields, body = front_matter.split(text)
    return Document(with_labels_applied(_read(body, Surroundings.of(body), indented_code)), fields)


def read_mdx(text: str) -> Document:
    return read(text, indented_code=False)  # MDX indents the bodies of components freely


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").use(admon_plugin)
    parser.core.ruler.disable(["inline", "text_join"])  # `inline_markup` has a parser of its own for that
    return parser if indented_code else parser.disable("code")


def _read(text: str, around: Surroundings, indented_code: bool) -> list[Block]:
    lines = dialects.normalize(re.sub("\r\n?", "\n", text), around, indented_code=indented_code)
    return _blocks(lines, around, indented_code)


def _blocks(lines: list[Line], around: Surroundings, indented_code: bool) -> list[Block]:
    source = "\n".join(each.text for each in lines)
    tokens = _parser(indented_code).parse(source, {"references": around.references})
    blocks: list[Block] = []
    row: list[str] = []
    columns: list[str] = []
    open_admonitions: list[bool] = []
    at, depth = 0, 0
    lead_in: Block | None = None
    for index, token in enumerate(tokens):
        at = token.map[0] if token.map else at
        line, parent = lines[at].number, tokens[index - 1]
        depth += token.nesting if token.type.startswith("list_item_") else 0
        if token.type == "fence":
            blocks += _fence(token, lines[at : at + 2], around)
        elif token.type == "code_block":
            blocks += _indented(token, lines, around)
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
        elif ready := lines[at].block:
            blocks.append(ready._replace(level=depth))
            lead_in = blocks[-1] if lines[at].leads_in else None
        elif parent.type == "heading_open":
            blocks.append(_heading(token.content, line, int(parent.tag[1]), around))
        elif parent.type in ("td_open", "th_open"):
            row.append(inline(token.content, around))
        elif parent.type == "admonition_title_open":
            if open_admonitions[-1] or " " in token.content:  # not a bare "Note"
                blocks.append(Block("tab" if open_admonitions[-1] else "text", line, inline(token.content, around)))
        else:
            found = _paragraph(token.content, tokens[index - 2], Block("text", line, "", level=depth), around)
            if found and lead_in and blocks[-1] is lead_in:
                blocks[-1] = lead_in._replace(text=f"{lead_in.text}: {found.pop(0).text}")
            blocks += found
    return blocks


def _paragraph(content: str, opened: Token, blank: Block, around: Surroundings) -> list[Block]:
    """`opened` is the token before the paragraph's own: the start of a list item, if it is the first in one."""
    if opened.type == "blockquote_open" and (callout := _CALLOUT.match(content)):
        title = blank._replace(text=inline(callout[1] or "", around))
        body = blank._replace(text=inline(content[callout.end() :], around), line=blank.line + bool(callout[1]))
        return [each for each in (title, body) if each.text]
    words = inline(content, around).removeprefix(": ")
    marker = (f"{opened.info}. " if opened.info else "- ") if opened.type == "list_item_open" else ""
    return [blank._replace(text=marker + words)] if words else []


def _heading(content: str, line: int, level: int, around: Surroundings) -> Block:
    words = inline(content, replace(around, is_heading=True))
    written = _HEADING_ID.search(re.sub("`[^`]*`", "", content))
    text = re.sub(" #+$", "", words)  # closing marks that stood before an id, as in "## {: #id }"
    return Block("heading", line, text, level=level, anchor=written[1] or written[2] if written else "")


def _indented(token: Token, lines: list[Line], around: Surroundings) -> list[Block]:
    body = textwrap.dedent(token.content).rstrip()
    start, end = token.map or (0, 0)
    own = [line._replace(text=text) for line, text in zip(lines[start:end], body.split("\n"), strict=False)]
    if any(each.block for each in own) or (start > 0 and lines[start - 1].opens_element):
        return _blocks(own, around, indented_code=False)  # the indented body of a tab or shortcode
    if re.search(r"^ *(```|~~~)", body, re.MULTILINE):  # likewise, and perhaps taken for code so far
        inner = _read(body, around, indented_code=False)
        return [each._replace(line=own[min(each.line, len(own)) - 1].number) for each in inner]
    return _code(Block("code", lines[start].number, body))


def _fence(token: Token, first_lines: list[Line], around: Surroundings) -> list[Block]:
    body, line = textwrap.dedent(token.content).rstrip(), first_lines[0].number
    if directive := re.match(r"\{([\w:-]+)\} *(.*)", token.info.strip()):
        return _directive(directive[1], directive[2], body, line, around)
    if token.info.strip() == "mdx-code-block":
        return shifted(_read(body, around, indented_code=False), line)
    language = re.match(r"[\s{.]*([\w+-]*)", token.info)
    return _code(Block("code", first_lines[-1].number, body, language=language[1] if language else ""))


def _code(written: Block) -> list[Block]:
    return [each._replace(text=unescaped_shortcodes(each.text)) for each in include_syntax.code_with_includes(written)]


def _directive(name: str, argument: str, body: str, line: int, around: Surroundings) -> list[Block]:
    """A MyST directive, written as a fence."""
    if name == "eval-rst":
        from docs_assistant.library.readers import rst

        return shifted(rst.read(body).blocks, line)
    if name in ("include", "literalinclude"):
        options = include_syntax.directive_options(body)
        return [
            include(line, argument, options, as_code=name == "literalinclude" or bool({"literal", "code"} & {*options}))
        ]
    body = re.sub(r"\A(?::[\w-]+:.*(?:\n|$))+", lambda options: "\n" * options[0].count("\n"), body)
    if name in _CODE_DIRECTIVES:
        return [Block("code", line + 1, body, language=argument)]
    if name in _HIDDEN_DIRECTIVES:
        return []
    inner = shifted(_read(body, around, indented_code=True), line)
    if name in ("tab", "tab-item"):
        return [Block("tab", line, argument), *inner, Block("tab", line, "")]
    if name in ("option", "confval", "envvar"):
        return [Block("heading", line, argument, level=ENTRY_LEVEL), *inner]
    return [Block("text", line, version_note(name, argument) or inline(argument, around)), *inner]
