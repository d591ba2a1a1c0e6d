"""Lines of a page, and which of them are only there to find one's way."""

import re
import unicodedata
from collections import Counter
from statistics import median_high
from typing import NamedTuple

from docs_assistant.library.readers.pdf.extraction import Word
from docs_assistant.text.strings import repair

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ROMAN_NUMBER = re.compile(r"^[ivxl]+\b|\b[ivxl]+$")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){5}\s*[\divx]+(?:, \d+)*$")
_EDGE_LINES = 2


class Line(NamedTuple):
    words: list[Word]
    text: str
    size: float
    is_monospaced: bool
    is_bold: bool

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def baseline(self) -> float:
        return self.words[0].baseline


Page = list[Line]


def line_of(words: list[Word]) -> Line:
    words = [word._replace(text=_plain(word.text)) for word in words]
    lettered = [word for word in words if any(map(str.isalnum, word.text))] or words
    return Line(
        words,
        text=" ".join(word.text for word in words),
        size=median_high(word.size for word in lettered),
        is_monospaced=all(word.is_monospaced for word in lettered),
        is_bold=all(word.is_bold for word in lettered),
    )


def _plain(text: str) -> str:
    text = text if text.isprintable() else repair(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
    return _LIGATURE.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text).replace("\xad", "-")


def body_size(pages: list[Page]) -> float:
    """The size in which most of the text is set."""
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[line.size] += 1 if line.is_monospaced else len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def without_furniture(pages: list[Page]) -> list[Page]:
    """Without running headers and footers, page numbers, and the entries of a table of contents."""
    largest = body_size(pages) * 1.1
    edges = [[line for line in _edges(page) if line.size <= largest] for page in pages]
    repeats = Counter(mark for edge in edges for mark in set(map(_wording, edge)))
    numberings = Counter(mark for at, edge in enumerate(edges) for mark in _numberings(edge, at))
    enough = max(min(3, len(pages)), 2)

    def is_furniture(line: Line, at: int) -> bool:
        return repeats[_wording(line)] >= enough or any(numberings[mark] >= enough for mark in _numberings([line], at))

    return [
        [
            line
            for line in page
            if not (line in edge and is_furniture(line, at)) and not _CONTENTS_ENTRY.search(line.text)
        ]
        for at, (page, edge) in enumerate(zip(pages, edges, strict=True))
    ]


def _edges(page: Page) -> list[Line]:
    """The highest and the lowest lines, where a gap sets them off from the rest."""
    ordered = sorted(page, key=lambda line: line.baseline)
    found: list[Line] = []
    for lines in (ordered, ordered[::-1]):
        for count in range(1, min(_EDGE_LINES + 1, len(lines))):
            if abs(lines[count].baseline - lines[count - 1].baseline) > 2 * lines[count - 1].size:
                found += lines[:count]
                break
    return found


def _wording(line: Line) -> tuple[int, str]:
    """Equal for a header that stands at one height on several pages."""
    return round(line.baseline), _ROMAN_NUMBER.sub("", line.text)


def _numberings(lines: list[Line], page: int) -> set[tuple[int, int]]:
    """Equal for headers with a number that counts the pages, whatever else they say."""
    return {
        (round(line.baseline), int(each) - page) for line in lines for each in re.findall(r"\b\d{1,5}\b", line.text)
    }
