"""Patterns that are compiled when a text first needs them. All of them together would slow every command's start."""

import re
from functools import cached_property

_made: list["Lazy"] = []


class Lazy:
    def __init__(self, source: str, flags: int = 0) -> None:
        self._source, self._flags = source, flags
        _made.append(self)

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self._source, self._flags)


def compile_all() -> list[re.Pattern[str]]:
    """For a process that will be forked."""
    return [each.compiled for each in _made]
