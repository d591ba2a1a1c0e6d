"""How deep a list's item lies, and its number. Nesting is told by the markers alone, and never by indentation."""

import re

ITEM = re.compile(r"\s*(?P<marker>-|\*{1,5}|\.{1,5}|\d{1,3}\.|<(?:\d{1,2}|\.)>)\s+(?:\[[ x*]\] )?(?P<text>.*)")
TERM = re.compile(r"(?!//)\s*(?P<term>\S.{0,300}?)(?P<marker>:{2,4}|;;)(?:\s+(?P<text>.*))?")


class OpenLists:
    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        """The items so far, by marker, from the outermost list inwards."""

    @property
    def depth(self) -> int:
        return len(self._counts)

    def add_item(self, marker: str) -> str:
        """Returns what the item starts with in Markdown."""
        kind = re.sub(r"\d+", "1", marker)
        while kind in self._counts and next(reversed(self._counts)) != kind:
            self._counts.popitem()
        written = re.search(r"\d+", marker)
        self._counts[kind] = int(written[0]) if written else self._counts.get(kind, 0) + 1
        return "- " if marker[0] in "-*" else f"{self._counts[kind]}. "
