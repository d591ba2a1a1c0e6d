"""Site generators' additions to Markdown, rewritten into lines that CommonMark can parse."""

import re

from docs_assistant.library.readers import comments, include_syntax, tags
from docs_assistant.library.readers.components import Components
from docs_assistant.library.readers.cursor import Cursor, Line, indent_of, standing_in
from docs_assistant.library.readers.document import Block, include, label, shifted, version_note
from docs_assistant.library.readers.inline_additions import Surroundings
from docs_assistant.library.readers.inline_markup import inline

_FENCE = re.compile(r"[\s>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})(.*)")
_IMPORT = re.compile(r"""import +(?:(\w+)\b.*|.*) from +["'](.+)["'];?|import +["'].+["'];?""")
_PARTIAL = re.compile(r"<Code(?:Block.*|\b.*\bcode=)\{(\w+)\}.*|<(\w+)\b[^<>]*/>")
_ADDED_IN = re.compile(r"""\{\{[<%] *(?:new|added|since)(?:[-_]?in)? +(?:\w+=)?"?v?(\d[\d.]*)"? */?[>%]\}\}""")
_COLON_FENCE = re.compile(r"(?::{3,}|/{3,}) *(?:\{?([\w.-]+)\}?)?[ |]*\[?(.*?)\]?")
_COLON_DIRECTIVE = re.compile(r":{3,} *(\{(?:include|literalinclude|code|code-block)\}.*)")
_LABEL = re.compile(r"""\(([\w.: -]+)\)=|<(a|span|div) +(?:id|name)=["']?([^\s"'<>]+)["']? *(?:/>|> *</\2>|>)""")
_AUTODOC = re.compile(r"::: \w++(?:\.\w++)++(?:\n {2,}\S.*)++")  # mkdocstrings, with its options
_HTML_ITEM = re.compile(r"<li(?: [^<>]*)?> *+(?=.)")
_HTML_DEFINITIONS = re.compile(r" {0,3}<dl\b(?:(?!\n\n|</?dl\b).)*+</dl>", re.DOTALL)  # a blank line lets Markdown in
_STARTS = ("-", "{", "<", "=", ":", "/", "(", "![[", "%%", "import ", "export const ", "export default ")
_CODE_INDENTS = ("    ", "\t")
_PROSE = re.compile(r"#+ |[^\W\d]")
_LONGEST = 1000


def normalize(text: str, around: Surroundings, *, indented_code: bool) -> list[Line]:
    return _Rewriter(text, around).run(indented_code)


class _Rewriter:
    def __init__(self, text: str, around: Surroundings) -> None:
        self._cursor = Cursor(text)
        self._around = around
        self._components = Components(around.closed)
        self._partials: dict[str, str] = {}
        """The files that MDX has imported, by the names that they were given."""
        self._lines: list[Line] = []

    def run(self, indented_code: bool) -> list[Line]:
        cursor = self._cursor
        before = last_written = ""
        while not cursor.is_done:
            line, number = cursor.rest_of_line(), cursor.number
            if opening := _FENCE.match(line):
                self._copy_fence(opening[1])
            elif indented_code and line.startswith(_CODE_INDENTS) and not before and _PROSE.match(last_written):
                self._copy_indented()
            elif line.lstrip().startswith(_STARTS) and (lines := self._take_whole(line)) is not None:
                self._add(lines)
            elif line or before:
                self._add(self._rewrite(comments.take_visible_line(cursor), number))
            else:
                self._lines.append(Line(number, cursor.take_line()))
            before, last_written = line, line or last_written
        return self._lines

    def _add(self, lines: list[Line]) -> None:
        """Without doubling a blank line, which would end an admonition or a tab."""
        if lines and self._lines and not (lines[0].text.strip() or self._lines[-1].text.strip()):
            self._lines.pop()
        self._lines += lines

    def _copy_indented(self) -> None:
        """Under a paragraph of the top level it is code, whatever markup it shows."""
        cursor = self._cursor
        while not cursor.is_done and (cursor.rest_of_line() or "\t").startswith(_CODE_INDENTS):
            self._lines.append(Line(cursor.number, cursor.take_line()))

    def _copy_fence(self, fence: str) -> None:
        cursor = self._cursor
        self._lines.append(Line(cursor.number, cursor.take_line()))
        while not cursor.is_done:
            self._lines.append(line := Line(cursor.number, cursor.take_line()))
            if fence in line.text and (mark := _FENCE.match(line.text)) and fence in mark[1] and not mark[2].strip():
                return

    def _take_whole(self, line: str) -> list[Line] | None:
        """What begins in this line and may go on over several."""
        cursor, content, indent = self._cursor, line.strip(), indent_of(line)
        if content.startswith("import {") and " from " not in content and (end := cursor.find(" from ", cursor.at)):
            cursor.take(end.end())
            cursor.take_line()
            return []
        if re.fullmatch(r"export (?:const|default) .*[{\[(]", content) and self._take_until(r"\n[}\])].*"):
            return []
        if autodoc := _AUTODOC.match(cursor.text, cursor.at):
            cursor.take(autodoc.end())
            return []
        if include_syntax.SCISSORS.fullmatch(content) and (body := self._take_until(r"\n[ \t]*-+8<-+(?=\n|$)")):
            listed = [each for each in body[1:] if each.text.strip()[:1] not in ("", ";")]
            snippets = (include_syntax.snippet(each.text.strip(), each.number) for each in listed)
            return [line for snippet in snippets for line in standing_in(snippet, indent)]
        if (directive := _COLON_DIRECTIVE.fullmatch(content)) and (body := self._take_until(r"\n[ \t]*:::+(?=\n|$)")):
            fence = indent + "~" * 8
            return [Line(body[0].number, fence + directive[1]), *body[1:], Line(body[-1].number, fence)]
        if definitions := _HTML_DEFINITIONS.match(cursor.text, cursor.at):
            from docs_assistant.library.readers import html

            before = cursor.number - 1
            blocks = shifted(html.read(cursor.take(definitions.end())).blocks, before)
            return [line for block in blocks for line in standing_in(block, indent)]
        return self._components.take_code(cursor, line) if content.startswith(("<", "{")) else None

    def _take_until(self, closing_line: str) -> list[Line]:
        """This line and those before the closing one. None of them, if there is no such line."""
        cursor = self._cursor
        if not (end := cursor.find(closing_line, cursor.line_end)):
            return []
        first = cursor.number
        lines = [Line(*each) for each in enumerate(cursor.take(end.start()).split("\n"), first)]
        cursor.take(end.end() + 1)
        return lines

    def _rewrite(self, line: str, number: int) -> list[Line]:
        content, indent = line.strip(), indent_of(line)
        if "8<" in content and include_syntax.SECTION_MARKER.search(content) and "`" not in content:
            return []
        if not content.startswith(_STARTS) and not content.endswith((">", "}")):
            return [Line(number, line)]
        if content.startswith("{:") and self._lines and re.match("#+ ", self._lines[-1].text):  # kramdown's attributes
            heading = self._lines.pop()
            return [heading._replace(text=f"{heading.text} {content}")]
        if item := _HTML_ITEM.match(content):  # or a whole list would be one sentence
            return [Line(number, "", opens_element=True), Line(number, f"{indent}\\- {content[item.end() :]}")]
        is_short = len(content) < _LONGEST
        if is_short and (block := self._as_block(content, number)):
            return standing_in(block, indent)
        if len(content) < 8 * _LONGEST and (lines := self._components.rewrite(content, number, indent)):
            return lines
        if is_short and (rewritten := self._as_markdown(content)) is not None:
            return [Line(number, indent + rewritten)]
        if is_short and content.startswith(("<", "{", "%%")) and not inline(content, self._around):
            is_start_tag = content[0] == "<" and content[1].isalpha() and not content.endswith("/>")
            return [] if self._is_within_sentence() else [Line(number, "", opens_element=is_start_tag)]
        return [Line(number, line)]

    def _is_within_sentence(self) -> bool:
        before = self._lines[-1].text[-1:] if self._lines else ""
        return (before.isalnum() or before == ",") and self._cursor.rest_of_line().lstrip()[:1].islower()

    def _as_block(self, content: str, number: int) -> Block | None:
        if block := include_syntax.included_by(content, number):
            tag = tags.at(content)
            words = inline(tag.first("content")) if tag else ""  # Jekyll's way to write a note
            return Block("text", number, words) if words else block
        if (used := _PARTIAL.fullmatch(content)) and (target := self._partials.get(used[1] or used[2])):
            return include(number, target, {}, as_code=bool(used[1]))
        if written := _LABEL.fullmatch(content):  # Sphinx makes an id of a MyST label as it does of a title
            return label(number, written[3] or re.sub(r"[\W_]+", "-", written[1].lower()).strip("-"))
        if (colons := _COLON_FENCE.fullmatch(content)) and colons[1] in ("tab", "tab-item"):
            return Block("tab", number, colons[2])
        return None

    def _as_markdown(self, content: str) -> str | None:
        if added := _ADDED_IN.fullmatch(content):
            return f"Added in version {added[1]}."
        if imported := _IMPORT.fullmatch(content):
            if imported[1] and re.search(r"\.(?![jt]sx?$|svg$|png$|css$|astro$|vue$)\w+(\?raw)?$", imported[2]):
                self._partials[imported[1]] = imported[2].removeprefix("!!raw-loader!").removesuffix("?raw")
            return ""
        if tab := re.fullmatch(r'===[+!]* +"(.*)"', content):
            return f'!!! tab "{tab[1]}"'
        if colons := _COLON_FENCE.fullmatch(content):
            name, title = colons[1] or "", colons[2]
            return version_note(name, title) or (title and f"{title}:")
        if heading := re.fullmatch(r"<h([1-6])\b[^<>]*>(.*)</h\1>", content):
            anchor = tag.first("id") if (tag := tags.at(content)) else ""
            return f"{'#' * int(heading[1])} {heading[2]}" + (anchor and f" {{#{anchor}}}")
        return "" if re.fullmatch(r"export (const|default) .*", content) else None
