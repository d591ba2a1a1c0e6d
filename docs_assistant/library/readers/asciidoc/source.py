"""A document's lines, one at a time, without those that `ifdef`, `ifndef` and `ifeval` leave out."""

import operator
import re
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from docs_assistant.library.readers.asciidoc.attributes import REFERENCE, Attributes

INCLUDE = re.compile(r"include::([^\s\[][^\[]*\[.*\])")
_CONDITIONAL = re.compile(r"(ifdef|ifndef|ifeval|endif)::([^\s\[]*)\[(.*)\]")
_ESCAPED_DIRECTIVE = re.compile(r"\\(?:ifdef|ifndef|ifeval|endif)::")
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}


class Line(NamedTuple):
    number: int
    text: str


class Source:
    """A condition is tested only when it is reached, since it depends on the attributes that were set above it."""

    def __init__(self, lines: Iterable[Line], attributes: Attributes | None = None) -> None:
        self.attributes = attributes or Attributes()
        self._unread = deque(lines)
        self._next: Line | None = None
        self._conditions: list[bool] = []
        """For each open one, whether it and all around it hold."""

    def peek(self) -> Line | None:
        while self._next is None and self._unread:
            self._next = self._shown(self._unread.popleft())
        return self._next

    def take(self) -> Line | None:
        line, self._next = self.peek(), None
        return line

    def take_while(self, is_wanted: Callable[[str], object]) -> list[Line]:
        lines = []
        while (line := self.peek()) and is_wanted(line.text):
            lines.append(line)
            self.take()
        return lines

    def take_through(self, delimiter: str) -> list[Line]:
        """The lines before the closing delimiter, which is dropped."""
        lines = self.take_while(lambda text: text != delimiter)
        self.take()
        return lines

    def _shown(self, line: Line) -> Line | None:
        is_shown = all(self._conditions[-1:])
        if not (directive := _CONDITIONAL.fullmatch(line.text)):
            is_escaped = _ESCAPED_DIRECTIVE.match(line.text)
            return (line._replace(text=line.text[1:]) if is_escaped else line) if is_shown else None
        name, target, content = directive.groups()
        if name == "endif":
            del self._conditions[-1:]
        elif name == "ifeval":
            self._conditions.append(is_shown and self._is_true(content))
        elif not content:
            self._conditions.append(is_shown and self._is_set(target) == (name == "ifdef"))
        elif is_shown and self._is_set(target) == (name == "ifdef"):
            return line._replace(text=content)
        return None

    def _is_set(self, names: str) -> bool:
        """`a,b` asks for either, and `a+b` for both."""
        known = self.attributes.values
        return any(all(name in known for name in group.split("+")) for group in names.lower().split(","))

    def _is_true(self, expression: str) -> bool:
        parts = re.split(f"({'|'.join(_COMPARISONS)})", expression, maxsplit=1)
        if len(parts) != 3:
            return False
        left, right = (REFERENCE.sub("", self.attributes.substituted(each)).strip() for each in parts[::2])
        compare = _COMPARISONS[parts[1]]
        if all(re.fullmatch(r"-?\d+(\.\d+)?", each) for each in (left, right)):
            return compare(float(left), float(right))
        return compare(left.strip("\"'"), right.strip("\"'"))
