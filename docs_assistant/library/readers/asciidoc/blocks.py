"""From lines to blocks: titles, paragraphs, lists, tables and whatever stands between delimiters."""

import re
from collections.abc import Iterator

from docs_assistant.library.readers.asciidoc import tables
from docs_assistant.library.readers.asciidoc.attributes import BlockAttributes
from docs_assistant.library.readers.asciidoc.inline import Inline
from docs_assistant.library.readers.asciidoc.listings import include, listing
from docs_assistant.library.readers.asciidoc.lists import ITEM, TERM, OpenLists
from docs_assistant.library.readers.asciidoc.source import INCLUDE, Line, Source
from docs_assistant.library.readers.document import Block, shifted, table_row

_ATTRIBUTE_ENTRY = re.compile(r":(!?\w[\w-]*!?):(?:\s+(.*))?")
_BLOCK_ATTRIBUTES = re.compile(r"""\[(\[[^\[\]]+\]|[\w.#%{,"'][^\[\]]*|)\]""")
_DELIMITER = re.compile(r"([-.=*_+/])\1{3,}|--|[|,:!]={3,}|```(?P<language>[\w+-]*)")
_COMMENT = re.compile(r"//(?!/)")
_TITLE = re.compile(r"(={1,6}|#{1,6})\s+(\S.*?)(?: \1)?")
_OWN_ANCHOR = re.compile(r"\[\[([\w:.-]+)(?:,[^\]]*)?\]\]")
_BLOCK_TITLE = re.compile(r"\.(\.?[^\s.].*)")
_NOTHING_TO_READ = re.compile(r"[\w-]+::[^\s\[]*\[.*\]|image::.*\]|'{3,}|<{3,}|---|\*\*\*|([-*]) \1 \1")
_ADMONITION = re.compile(r"(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):\s+")
_UNDERLINES = "=-~^+"  # of two-line titles, by level
_CODE_STYLES = ("source", "listing", "literal")
_HIDDEN_STYLES = ("comment", "plantuml", "mermaid", "ditaa", "graphviz")


class Parser:
    def __init__(self, source: Source, inline: Inline) -> None:
        self._source = source
        self._inline = inline
        self._lists = OpenLists()
        self._is_attached = False
        """Whether a `+` has joined the next block to the item above."""

    def parse(self) -> list[Block]:
        blocks: list[Block] = []
        own = BlockAttributes()
        while line := self._source.take():
            if not line.text or _COMMENT.match(line.text):
                continue
            if entry := _ATTRIBUTE_ENTRY.fullmatch(line.text):
                self._assign(entry[1], entry[2] or "")
            elif listed := _BLOCK_ATTRIBUTES.fullmatch(line.text):
                own.add(self._source.attributes.substituted(listed[1]))
            elif line.text == "+":
                self._is_attached = True
            elif title := _BLOCK_TITLE.fullmatch(line.text):
                blocks.append(self._text(line, title[1]))
            else:
                found = list(self._block(line, own, is_first=not blocks))
                blocks += found if own.style not in _HIDDEN_STYLES else []
                own, self._is_attached = BlockAttributes(), False
        return [block for block in blocks if block.text]

    def _assign(self, name: str, value: str) -> None:
        while value.endswith(" \\") and (line := self._source.take()):
            value = value[:-1] + line.text.strip()
        self._source.attributes.assign(name, value)

    def _block(self, line: Line, own: BlockAttributes, *, is_first: bool) -> Iterator[Block]:
        if INCLUDE.fullmatch(line.text):
            yield include(line, self._source.attributes)
        elif _NOTHING_TO_READ.fullmatch(line.text):
            return
        elif own.style not in _CODE_STYLES and (item := ITEM.fullmatch(line.text)):
            start = self._lists.add_item(item["marker"])
            yield self._text(line, self._paragraph(item["text"]), start)
        elif own.style not in _CODE_STYLES and not _TITLE.fullmatch(line.text) and (term := TERM.fullmatch(line.text)):
            yield self._definition(line, term)
        else:
            if not self._is_attached and not line.text[0].isspace():
                self._lists = OpenLists()
            yield from self._unlisted(line, own, is_first=is_first)

    def _unlisted(self, line: Line, own: BlockAttributes, *, is_first: bool) -> Iterator[Block]:
        if delimiter := _DELIMITER.fullmatch(line.text):
            own.language = delimiter["language"] or own.language
            yield from self._delimited(line.text[:3] if line.text[0] == "`" else line.text, own)
        elif own.style in _CODE_STYLES or (line.text[0].isspace() and own.style != "normal"):
            lines = [line, *self._source.take_while(lambda text: text and not (self._lists.depth and text == "+"))]
            yield from listing(lines, own, self._source.attributes)
        elif title := self._title(line):
            level, text = title
            anchor = inside[1] if (inside := _OWN_ANCHOR.search(text)) else own.anchor
            if is_first and level == 1:
                self._read_header()
            yield Block("heading", line.number, self._inline.text(text), level=level, anchor=anchor)
        else:
            label = _ADMONITION.match(line.text)
            yield self._text(line, self._paragraph(line.text[label.end() if label else 0 :]))

    def _title(self, line: Line) -> tuple[int, str] | None:
        if title := _TITLE.fullmatch(line.text):
            return len(title[1]), title[2]
        under = below.text if (below := self._source.peek()) else ""
        if len(set(under)) == 1 and under[0] in _UNDERLINES and abs(len(under) - len(line.text)) <= 1 < len(under):
            self._source.take()
            return _UNDERLINES.index(under[0]) + 1, line.text
        return None

    def _read_header(self) -> None:
        """The title may use attributes that are set under it. The author and the revision are no part of the text."""
        while (line := self._source.peek()) and line.text and not INCLUDE.fullmatch(line.text):
            entry = _ATTRIBUTE_ENTRY.fullmatch(line.text)
            is_credit = re.fullmatch(r"(?:[A-Z][\w.'-]* ?){1,3}+(?:<\S+>)?(?:;.*)?|v?\d.*|\{\w+\}.*", line.text)
            if not (entry or is_credit or _COMMENT.match(line.text)):
                return
            self._source.take()
            if entry:
                self._assign(entry[1], entry[2] or "")

    def _delimited(self, delimiter: str, own: BlockAttributes) -> Iterator[Block]:
        lines = self._source.take_through(delimiter)
        if not lines or delimiter[0] == "/":
            return
        if delimiter[0] in "|,:!":
            yield from self._table(delimiter, lines, own)
        elif delimiter[0] == "+" and own.style in ("", "pass"):
            from docs_assistant.library.readers import html

            yield from shifted(html.read("\n".join(line.text for line in lines)).blocks, lines[0].number - 1)
        elif own.style in _CODE_STYLES or (delimiter[0] in "-.`+" and delimiter != "--"):
            yield from listing(lines, own, self._source.attributes)
        else:
            for block in self._nested(lines):
                yield block._replace(level=block.level + self._lists.depth) if block.kind == "text" else block

    def _nested(self, lines: list[Line]) -> list[Block]:
        return Parser(Source(lines, self._source.attributes), self._inline).parse()

    def _table(self, delimiter: str, lines: list[Line], own: BlockAttributes) -> Iterator[Block]:
        """Each row's text as one block, then any code that its cells hold."""
        included = [line for line in lines if INCLUDE.fullmatch(line.text)] if delimiter[0] != "|" else []
        lines = [line for line in lines if not _COMMENT.match(line.text) and line not in included]
        columns: list[str] = []
        for number, row in enumerate(tables.rows(delimiter, lines, own)):
            cells = [self._cell(cell.lines) for cell in row]
            texts = [" ".join(block.text for block in cell if block.kind == "text") for cell in cells]
            if number == 0 and tables.has_head(lines, own):
                columns = texts
            if any(texts):
                yield table_row(next(cell.lines[0].number for cell in row if cell.lines), texts, columns)
            yield from (block for cell in cells for block in cell if block.kind in ("code", "include"))
        yield from (include(line, self._source.attributes) for line in included)

    def _cell(self, lines: list[Line]) -> list[Block]:
        """A single line is text, even if it looks like a title or an item, as `.env` and `* * *` do."""
        written = [line for line in lines if line.text]
        if len(written) == 1 and not INCLUDE.fullmatch(written[0].text):
            return [self._text(written[0], written[0].text)]
        return self._nested(lines)

    def _definition(self, line: Line, first: re.Match[str]) -> Block:
        """One or more terms, with the start of what is said of them."""
        self._lists.add_item(first["marker"])
        terms, text = [first["term"]], first["text"]
        while not text:
            self._source.take_while(lambda text: not text)
            further = TERM.fullmatch(below.text) if (below := self._source.peek()) else None
            if not further or further["marker"] != first["marker"]:
                break
            self._source.take()
            terms.append(further["term"])
            text = further["text"]
        return self._text(line, f"{', '.join(terms)}: {self._paragraph(text or '')}")

    def _paragraph(self, start: str) -> str:
        lines = self._source.take_while(self._continues)
        return "\n".join([start, *(line.text for line in lines if not _COMMENT.match(line.text))])

    def _continues(self, text: str) -> bool:
        breaks = [_DELIMITER, _BLOCK_ATTRIBUTES, INCLUDE, *([ITEM, TERM, _TITLE] if self._lists.depth else [])]
        return text not in ("", "+") and not any(each.fullmatch(text) for each in breaks)

    def _text(self, line: Line, written: str, start: str = "") -> Block:
        text = self._inline.text(written)
        return Block("text", line.number, start + text if text else "", level=self._lists.depth)
