"""The part of a file that an include asks for. Where a name or a marker is not found, that is nothing."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import takewhile

from docs_assistant.library.readers.document import AS_CODE, SNIPPET_MARKER, Block, squeeze

Lines = list[tuple[int, str]]
"""Each with its number in the file."""

_SELECTING = (
    *("lines", "start-line", "end-line", "start-after", "start-at", "end-before", "end-at", "pyobject"),
    *("sections", "region", "heading", "block"),
)
_MARKER = re.compile(
    rf"{SNIPPET_MARKER}"
    r"|\bANCHOR(_END|): *([\w-]+)"  # mdBook
    r"|\b(tag|end)::(\S+?)\[\](?=\s|$)"  # AsciiDoc
)
_REGION = re.compile(r"\s*(?:(?://|/\*|<!--|#|--|::|REM|#pragma) *#?|#)(end|)region\b *([\w*-]*\w)?", re.IGNORECASE)
_RANGE = re.compile(r"(-?\d*)\.\.(-?\d*)|(\d*)-(\d*)|(\d+)")
_ASCIIDOC = re.compile(r"([^\[\n]+)\[(.*)\]")
_ASCIIDOC_OPTION = re.compile(r'(\w+)=(?:"([^"]*)"|([^,]*))')
_ASCIIDOC_NAMES = {"tag": "sections", "tags": "sections", "leveloffset": "heading-offset"}


@dataclass(frozen=True)
class Selection:
    """Its options are named as in Sphinx, with these besides.

    `sections`: names between markers, with AsciiDoc's `;`, `!` and `*`. `region`: the same of VitePress, or else a
    heading's id. `heading`: a heading's words. `block`: Obsidian's id of a paragraph. `anywhere`: the file may be in
    any folder.
    """

    target: str
    options: dict[str, str]
    as_code: bool

    @classmethod
    def of(cls, include: Block) -> "Selection":
        target, *rest = include.text.split("\n")
        options = {name: value for name, _, value in (each.partition("=") for each in rest)}
        if asciidoc := _ASCIIDOC.fullmatch(target):
            target, written = asciidoc[1], _ASCIIDOC_OPTION.findall(asciidoc[2])
            options |= {_ASCIIDOC_NAMES.get(name, name): quoted or bare for name, quoted, bare in written}
        return cls(target, options, include.language == AS_CODE)

    @property
    def language(self) -> str:
        return self.options.get("language") or self.options.get("code", "")

    @property
    def is_partial(self) -> bool:
        return any(self.options.get(name) for name in _SELECTING)

    def lines_of(self, text: str) -> Lines:
        options = self.options
        lines = list(enumerate(text.removesuffix("\n").split("\n"), 1))
        lines = lines[_number(options.get("start-line")) : _number(options.get("end-line"))]
        if name := options.get("pyobject"):
            lines = _python_object(lines, text, name)
        if names := options.get("sections"):
            lines = list(_sections(lines, re.split(" *[;,] *", names)))
        if name := options.get("region"):
            lines = _region(lines, name) or ([] if self.as_code else _under_heading(lines, name))
        if name := options.get("heading"):
            lines = _under_heading(lines, name)
        if name := options.get("block"):
            lines = _paragraph(lines, name)
        lines = self._until(self._from(lines))
        if ranges := options.get("lines"):
            lines = _ranges(lines, ranges)
        return [each for each in lines if not _MARKER.search(each[1]) or "`" in each[1]]

    @property
    def heading_offset(self) -> int:
        return _number(self.options.get("heading-offset")) or 0

    def _from(self, lines: Lines) -> Lines:
        after = self.options.get("start-after")
        if not (mark := after or self.options.get("start-at")):
            return lines
        for at, (number, line) in enumerate(lines):
            if mark in squeeze(line):
                rest = self._prose(squeeze(line).partition(mark)[2]) if after else line
                return [*([(number, rest)] if rest else []), *lines[at + 1 :]]
        return []

    def _until(self, lines: Lines) -> Lines:
        before = self.options.get("end-before")
        if not (mark := before or self.options.get("end-at")):
            return lines
        for at, (number, line) in enumerate(lines):
            if mark in squeeze(line) and (at or not before or "start-at" not in self.options):
                rest = self._prose(squeeze(line).partition(mark)[0]) if before else line
                return [*lines[:at], *([(number, rest)] if rest else [])]
        return []

    def _prose(self, beside_mark: str) -> str:
        """Prose is cut at the mark itself, and code between lines."""
        is_comment = not re.search(r"\w", beside_mark) or beside_mark.count("<!--") != beside_mark.count("-->")
        return "" if self.as_code or is_comment else beside_mark.strip()


def _number(written: str | None) -> int | None:
    return int(written) if written and re.fullmatch(r"[+-]?\d{1,9}", written) else None


def _ranges(lines: Lines, written: str) -> Lines:
    """Such as `1-3,8`, `5-` and `2..-1`, in which -1 is the last line."""
    wanted: dict[int, str] = {}
    for found in filter(None, map(_RANGE.fullmatch, re.split(r"[\s,;]+", written))):
        first, last = (_number(found[1 + end] or found[3 + end] or found[5]) for end in (0, 1))
        start = first - 1 if first and first > 0 else first
        wanted.update(lines[start : None if last in (None, -1) else last + (last < 0)])
    return list(wanted.items())


def _sections(lines: Lines, names: list[str]) -> Iterator[tuple[int, str]]:
    """The innermost section that is named decides about a line."""
    rules = [(name.removeprefix("!"), not name.startswith("!")) for name in names if name.removeprefix("!") != "**"]
    by_default = "**" in names or ("!**" not in names and not any(is_wanted for _, is_wanted in rules))
    opened: dict[str, bool] = {}
    for number, line in lines:
        if marker := _MARKER.search(line):
            edge, name = (each for each in marker.groups() if each is not None)
            verdicts = [is_wanted for pattern, is_wanted in rules if fnmatchcase(name, pattern)]
            if edge.lower().endswith("end"):
                opened.pop(name, None)
            elif verdicts:
                opened[name] = verdicts[-1]
        elif next(reversed(opened.values()), by_default):
            yield number, line


def _region(lines: Lines, name: str) -> Lines:
    """The end of one need not repeat its name."""
    kept: Lines = []
    depth = 0
    for number, line in lines:
        marker = _REGION.match(line)
        if marker and marker[1]:
            depth = 0 if marker[2] == name else max(depth - 1, 0)
        elif marker:
            depth += bool(depth or marker[2] == name)
        elif depth:
            kept.append((number, line))
    return kept


def _python_object(lines: Lines, source: str, name: str) -> Lines:
    try:
        body = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        return []
    first = last = 0
    for part in name.split("."):
        definitions = (each for each in body if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef))
        if not (found := next((each for each in definitions if each.name == part), None)):
            return []
        first = min([found.lineno, *(each.lineno for each in found.decorator_list)])
        body, last = found.body, found.end_lineno or first
    return [each for each in lines if first <= each[0] <= last]


def _paragraph(lines: Lines, block_id: str) -> Lines:
    """The id ends the paragraph or list item, or stands below it."""
    end = next((at for at, (_, line) in enumerate(lines) if line.endswith(f"^{block_id}")), None)
    if end is None:
        return []
    if re.match(r"\s*(?:[-*+]|\d+\.) ", lines[end][1]):
        return [lines[end]]
    if end and not lines[end - 1][1] and lines[end][1].startswith("^"):
        end -= 2
    return [*takewhile(lambda each: each[1], reversed(lines[: end + 1]))][::-1]


def _under_heading(lines: Lines, name: str) -> Lines:
    """Of a Markdown file, by the heading's words or its id."""
    from docs_assistant.library.readers import markdown

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text).lower()

    headings = [each for each in markdown.read("\n".join(line for _, line in lines)).blocks if each.kind == "heading"]
    for at, heading in enumerate(headings):
        if letters(name) in (letters(heading.text), letters(heading.anchor) or None):
            end = next((each.line - 1 for each in headings[at + 1 :] if each.level <= heading.level), None)
            return lines[heading.line : end]
    return []
