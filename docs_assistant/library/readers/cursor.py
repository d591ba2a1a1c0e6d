"""Going through a Markdown page from its start to its end, and the lines that it is rewritten into."""

import re
from typing import NamedTuple

from docs_assistant.library.readers.document import Block


class Line(NamedTuple):
    number: int
    """In the page as it was written."""
    text: str
    block: Block | None = None
    """What the line stands in for."""
    leads_in: bool = False
    """Whether that block's sentence goes on in the next paragraph."""
    opens_element: bool = False
    """Whether it was a start tag. What is indented right under one is its body, and no code."""


def standing_in(block: Block, indent: str, *, leads_in: bool = False) -> list[Line]:
    """A finished block passes through the parser as an empty heading, which always stands alone."""
    return [Line(block.line, ""), Line(block.line, f"{indent}#", block, leads_in, block.kind != "include")]


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


class Cursor:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.number = 1
        """Of the line that it is in."""
        self._found: dict[str, re.Match[str] | None] = {}
        self._line_end = -1

    @property
    def is_done(self) -> bool:
        return self.at > len(self.text)

    @property
    def line_end(self) -> int:
        if self._line_end < self.at:
            found = self.text.find("\n", self.at)
            self._line_end = found if found >= 0 else len(self.text)
        return self._line_end

    def rest_of_line(self) -> str:
        return self.text[self.at : self.line_end]

    def take(self, end: int) -> str:
        taken = self.text[self.at : end]
        self.at, self.number = end, self.number + taken.count("\n")
        return taken

    def take_line(self) -> str:
        return self.take(self.line_end + 1).removesuffix("\n")

    def find(self, pattern: str, start: int) -> re.Match[str] | None:
        """No stretch is searched twice, however many things are opened and never closed."""
        known = self._found.get(pattern)
        if pattern not in self._found or (known and known.start() < start):
            known = self._found[pattern] = re.compile(pattern).search(self.text, start)
        return known
