"""What a passage is found by besides its words: the names in its headings, and its page's front matter."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from docs_assistant.library import symbols, terms
from docs_assistant.library.readers.document import Document
from docs_assistant.text.masking import mask_docs
from docs_assistant.text.strings import one_line

_OTHER_NAMES = ("aliases", "alias")
_ABOUT = ("description", "summary", "subtitle", "excerpt", "tags", "tag", "keywords", "categories")
_NESTED_UNDER = ("taxonomies", "params", "meta", "search")
_MOST_CHARS, _MOST_ITEMS = 500, 50


class Labels(NamedTuple):
    """Search terms that are never shown."""

    of_headings: tuple[str, ...] = ()
    others: tuple[str, ...] = ()


class Labeller:
    """For one page. It is given the passages in order."""

    def __init__(self, document: Document, title: str) -> None:
        headings = [str(document.front_matter.get("title", title))]
        headings += [block.text for block in document.blocks if block.kind == "heading"]
        self._as_written = {one_line(each.replace("`", ""), 120): mask_docs(one_line(each)) for each in headings}
        self._unused_front_matter = _of_front_matter(document.front_matter)
        self._opened: set[tuple[str, ...]] = set()
        self._in_heading = cache(symbols.in_heading)

    def labels(self, trail: Sequence[str], entry: str, scope: str, *, is_history: bool) -> Labels:
        """The page's first passage stands for the page, and a section's first for the section."""
        others, self._unused_front_matter = self._unused_front_matter, []
        written = [*(self._as_written.get(each, each) for each in trail), *([f"`{entry}`"] if entry else [])]
        for depth, heading in enumerate([] if is_history else written, 1):
            if (section := (scope, *written[:depth])) not in self._opened:
                self._opened.add(section)
                others += map(symbols.opening_term, symbols.called(heading))
        return Labels(tuple(term for each in written for term in self._in_heading(each)), tuple(others))


def _of_front_matter(fields: dict[str, Any]) -> list[str]:
    nested = [inner for name in _NESTED_UNDER if isinstance(inner := fields.get(name), dict)]
    about = [text for each in (fields, *nested) for name in _ABOUT for text in _texts(each.get(name))]
    # In Hugo an alias is a former address, of which only the end names the page.
    aliases = [
        re.sub(r"^.*/|\.html?$", "", each.strip(" []\"'/"))
        for name in _OTHER_NAMES
        for text in _texts(fields.get(name))
        for each in text.split(",")
    ]
    found = [term for text in (*about, *aliases) for term in (*terms.of(text), *terms.lesser(text))]
    found += [term for text in (*about, *aliases) for term in symbols.in_text(text)]
    return found + [symbols.opening_term(each) for each in aliases if each]


def _texts(value: object) -> Iterator[str]:
    """A tag may also be written as a record with a `label`."""
    for item in value[:_MOST_ITEMS] if isinstance(value, list) else [value]:
        text = item.get("label") if isinstance(item, dict) else item
        if isinstance(text, str):
            yield mask_docs(one_line(text, _MOST_CHARS))
