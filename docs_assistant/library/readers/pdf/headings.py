"""Which lines are headings: those that the outline names, and those that are set larger than the text."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from docs_assistant.library.readers.pdf.lines import Line, Page, body_size

_MOST_LINES = 3
_MOST_WORDS = 16
_LOWEST_LEVEL = 8
_SECTION_NUMBER = re.compile(r"^(\d{1,2}(?:\.\d{1,2})*)\.? (?=[^\W\d])")
_NUMBERING = re.compile(r"(?i)^(?:chapter |appendix |part )?(?:\d+|[A-Z](?=[.:]))(?:\.\d+)*[.:]? ")


class Bookmark(NamedTuple):
    level: int
    title: str
    page: int | None
    """Counted from 0."""


class Heading(NamedTuple):
    level: int
    text: str


def with_headings(pages: list[Page], outline: list[Bookmark]) -> list[list[Line | Heading]]:
    """Headings by size rank below those of the outline that are as large, or larger."""
    bookmarks = defaultdict(list)
    for bookmark in outline:
        bookmarks[bookmark.page].append(bookmark)
    body = body_size(pages)
    marked = [_bookmarked(page, bookmarks[at]) for at, page in enumerate(pages)]
    levels = {
        page[at].size: each.level for page, found in zip(pages, marked, strict=True) for at, (_, each) in found.items()
    }
    level = 0
    for size in sorted(
        {*levels, *(line.size for page in pages for line in page if _is_large(line, body))}, reverse=True
    ):
        level = levels.setdefault(size, min(level + 1, _LOWEST_LEVEL))
    return _unnumbered([_replaced(page, found, levels, body) for page, found in zip(pages, marked, strict=True)])


def _unnumbered(pages: list[list[Line | Heading]]) -> list[list[Line | Heading]]:
    """A section's number would be taken for a release's. Those of sections rise, and those of a changelog fall."""
    starts = (_SECTION_NUMBER.match(each.text) for page in pages for each in page if isinstance(each, Heading))
    numbers = [[int(part) for part in start[1].split(".")] for start in starts if start]
    if 2 * sum(before > after for before, after in pairwise(numbers)) >= max(len(numbers) - 1, 1):
        return pages
    return [
        [each._replace(text=_SECTION_NUMBER.sub("", each.text)) if isinstance(each, Heading) else each for each in page]
        for page in pages
    ]


def _bookmarked(page: Page, bookmarks: list[Bookmark]) -> dict[int, tuple[int, Heading]]:
    """By its first line, how many lines each heading takes. Of lines that say the same, it is the largest."""
    if not bookmarks:
        return {}
    spans = defaultdict(list)
    for count in range(1, _MOST_LINES + 1):
        for at in range(len(page) - count + 1):
            spans[_letters(" ".join(line.text for line in page[at : at + count]))].append((at, count))
    found: dict[int, tuple[int, Heading]] = {}
    for bookmark in bookmarks:
        if (letters := _letters(bookmark.title)) and (
            free := [each for each in spans[letters] if each[0] not in found]
        ):
            at, count = max(free, key=lambda span: (min(line.size for line in page[span[0] : sum(span)]), span[1]))
            found[at] = count, Heading(min(bookmark.level, _LOWEST_LEVEL), bookmark.title)
    return found


def _letters(title: str) -> str:
    return re.sub(r"[\W_]", "", _NUMBERING.sub("", title).lower())


def _is_large(line: Line, body: float) -> bool:
    is_larger = line.size >= body * (1.07 if line.is_bold else 1.17)
    return (
        is_larger and len(line.words) <= _MOST_WORDS and any(map(str.isalpha, line.text)) and line.text[-1] not in ".,;"
    )


def _replaced(
    page: Page, bookmarked: dict[int, tuple[int, Heading]], levels: dict[float, int], body: float
) -> list[Line | Heading]:
    found: list[Line | Heading] = []
    at = 0
    while at < len(page):
        line, count = page[at], 1
        if at in bookmarked:
            count, heading = bookmarked[at]
            found.append(heading)
        elif _is_large(line, body):
            while (
                at + count < len(page)
                and at + count not in bookmarked
                and _wraps(*page[at + count - 1 : at + count + 1])
            ):
                count += 1
            lines = page[at : at + count]
            found += (
                [Heading(levels[line.size], " ".join(each.text for each in lines))] if count <= _MOST_LINES else lines
            )
        else:
            found.append(line)
        at += count
    return found


def _wraps(line: Line, below: Line) -> bool:
    return below.size == line.size and 0 < below.baseline - line.baseline < 1.5 * line.size
