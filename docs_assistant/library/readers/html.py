"""HTML pages, without their navigation."""

import re
from itertools import count

from selectolax.lexbor import LexborHTMLParser, LexborNode

from docs_assistant.library.readers.document import Block, Document, squeeze, table_row

_LINE = "data-source-line"
_CHROME = (
    "script, style, template, noscript, svg, nav, footer, :not(p) > button, body > header, [role=navigation], "
    "[role=search], [hidden], .headerlink, .hash-link, .linenos, .sidebar, .sphinxsidebar, .breadcrumbs, "
    ".toctree-wrapper"
)
_BLOCKS = (
    "address, article, aside, blockquote, caption, center, dd, details, dialog, div, dl, dt, fieldset, figcaption, "
    "figure, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, legend, li, main, menu, ol, option, p, pre, section, "
    "summary, table, tbody, td, tfoot, th, thead, tr, ul"
)
_BLOCK_TAGS = frozenset(_BLOCKS.split(", "))
_CODE = frozenset({"code", "kbd", "samp", "tt"})


def read(text: str) -> Document:
    tree = LexborHTMLParser(_with_line_numbers(text))
    title = tree.css_first("title")
    front_matter = {"title": squeeze(title.text())} if title and not tree.css_first("h1") else {}
    for node in reversed(tree.css(_CHROME)):
        node.decompose()
    blocks: list[Block] = []
    if root := tree.css_first("main, [role=main]") or tree.body:
        _collect(root, 1, blocks)
    return Document(blocks, front_matter)


def _with_line_numbers(text: str) -> str:
    """The parser keeps no positions, so each tag is made to carry its own."""
    tag = re.compile(r"<[A-Za-z][\w-]*(?=[\s>]|$)")
    return "\n".join(tag.sub(rf'\g<0> {_LINE}="{number}"', line) for number, line in zip(count(1), text.split("\n")))


def _collect(parent: LexborNode, line: int, blocks: list[Block]) -> None:
    line = _line_of(parent, line)
    run: list[str] = []
    term = ""

    def end_run() -> None:
        if text := squeeze("".join(run)):
            blocks.append(Block("text", line, text))
        run.clear()

    for node in parent.iter(include_text=True):
        tag = node.tag or ""
        if node.is_text_node or tag in _CODE or (node.is_element_node and not _is_block(node)):
            run.append(_inline(node))
        elif node.is_element_node:
            end_run()
            line = _line_of(node, line)
            if re.fullmatch("h[1-6]", tag):
                blocks.append(Block("heading", line, _title(node), level=int(tag[1]), anchor=_anchor(node)))
            elif tag == "dt":
                term += _title(node) + ": "
            elif tag == "dd" and term:
                start = len(blocks)
                _collect(node, line, blocks)
                is_text = len(blocks) > start and blocks[start].kind == "text"
                blocks[start : start + is_text] = [Block("text", line, term + (blocks[start].text if is_text else ""))]
                term = ""
            elif tag == "pre":
                blocks.append(Block("code", line, _inline(node, ticks=False).strip("\n")))
            elif tag == "tr" and not node.css_first("pre, table, h1, h2, h3"):
                blocks.append(table_row(line, _cells(node), _columns(node)))
            else:
                _collect(node, line, blocks)
    end_run()


def _is_block(node: LexborNode) -> bool:
    """Any other element is part of a sentence, as it is in a browser, unless it holds a block."""
    return node.tag in _BLOCK_TAGS or node.css_first(_BLOCKS) is not None


def _title(node: LexborNode) -> str:
    """Without the sign of its permanent link, though with that of C#."""
    return re.sub(r"(?: ?¶|(?<!\b[A-Z])#| )+$", "", squeeze(_inline(node))[:1000])


def _anchor(heading: LexborNode) -> str:
    """Its own id, that of the section which it opens, or that of an anchor in it or just before it."""
    before = heading.prev
    while before and _is_blank(before) and not _id(before):
        before = before.prev
    outer = heading.parent
    is_section = outer and (outer.tag == "section" or "section" in (outer.attributes.get("class") or "").split())
    first = outer.css_first("h1, h2, h3, h4, h5, h6") if outer and is_section else None
    holders = [
        heading,
        outer if first and first.mem_id == heading.mem_id else None,
        heading.css_first("a[id], a[name], span[id]"),
        before if before and _is_blank(before) else None,
    ]
    return next(filter(None, (_id(each) for each in holders if each)), "")


def _is_blank(node: LexborNode) -> bool:
    return node.tag not in _BLOCK_TAGS and not node.text().strip()


def _id(node: LexborNode) -> str:
    return (node.attributes.get("id") or node.attributes.get("name") or "") if node.is_element_node else ""


def _cells(row: LexborNode) -> list[str]:
    return [squeeze(_inline(cell)) for cell in row.iter() if cell.is_element_node]


def _columns(row: LexborNode) -> list[str]:
    """The parser puts every row in a part of a table: its head, its body or its foot."""
    table = row.parent.parent if row.parent else None
    part = next((each for each in table.iter() if each.tag in ("thead", "tbody")), None) if table else None
    first = next(part.iter(), None) if part else None
    return _cells(first) if part and first and (part.tag == "thead" or not first.css_first("td")) else []


def _inline(node: LexborNode, ticks: bool = True) -> str:
    if node.is_text_node:
        return re.sub(rf' {_LINE}="\d+"', "", node.text_content or "")
    if node.tag == "br":
        return "\n"
    is_code = ticks and node.tag in _CODE
    text = "".join(_inline(child, ticks and not is_code) for child in node.iter(include_text=True))
    if ticks and node.tag == "sup" and re.match(r"-?\d", text):
        return f"^{text}"
    return f"`{text}`" if is_code else f" {text} " if ticks and node.tag in _BLOCK_TAGS else text


def _line_of(node: LexborNode, default: int) -> int:
    return int(node.attributes.get(_LINE) or default)
