"""JSON and YAML as dicts, lists and strings, where each string knows its line.

Numbers and booleans are strings too, as they are written: version 1.10 is not 1.1.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import yaml

from docs_assistant.library.readers.document import UnreadableError
from docs_assistant.text.strings import repair

_JSON_SCALAR = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|[\w.+-]+')
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_DEPTH = 100
_MOST_FROM_ALIASES = 2**21  # values


class Text(str):
    line: int
    keeps_lines: bool
    """Whether each of its lines is a line of the file, as in YAML's `|` blocks."""

    def __new__(cls, text: str, line: int, *, keeps_lines: bool = False) -> Self:
        self = super().__new__(cls, text if text.isprintable() else repair(text))
        self.line, self.keeps_lines = line, keeps_lines
        return self


def mapping(value: object) -> dict[Any, Any]:
    """This and the next two take a value of the wrong type as a missing one."""
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def string(value: object) -> Text:
    return value if isinstance(value, Text) else Text("", 0)


def from_json(text: str) -> Any:
    try:
        parsed = json.loads(text, object_pairs_hook=tuple, parse_int=str, parse_float=str, strict=False)
    except json.JSONDecodeError as error:
        raise UnreadableError(f"not valid JSON at line {error.lineno} ({error.msg}); mend it") from error
    return _with_lines(parsed, _json_lines(text))


def _json_lines(text: str) -> Iterator[int]:
    """The parser keeps no positions, but it keeps the order of the keys and values."""
    line, counted_to = 1, 0
    for scalar in _JSON_SCALAR.finditer(text):
        line += text.count("\n", counted_to, scalar.start())
        counted_to = scalar.start()
        yield line


def _with_lines(value: object, lines: Iterator[int]) -> Any:
    if isinstance(value, tuple):
        return {Text(key, next(lines)): _with_lines(each, lines) for key, each in value}
    if isinstance(value, list):
        return [_with_lines(each, lines) for each in value]
    line = next(lines)
    return None if value is None else Text(value if isinstance(value, str) else json.dumps(value), line)


@dataclass
class _Collection:
    anchor: str | None = None
    size_before: int = 0
    values: list[Any] = field(default_factory=list)
    """Of a mapping, keys and values in turn."""


def from_yaml(text: str) -> Any:
    """Of several documents, the first."""
    try:
        return _built(yaml.parse(repair(text), _LOADER), most=len(text) + _MOST_FROM_ALIASES)
    except yaml.YAMLError as error:
        mark = error.problem_mark if isinstance(error, yaml.MarkedYAMLError) else None
        raise UnreadableError(f"not valid YAML{f' at line {mark.line + 1}' if mark else ''}; mend it") from error


def _built(events: Iterator[Any], most: int) -> Any:
    """From events, since deep nesting overflows the loader's stack, and a few aliases can stand for gigabytes."""
    anchored: dict[str | None, tuple[Any, int]] = {}
    opened = [_Collection()]
    size = 0
    for event in events:
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            line = getattr(event.start_mark, "line", 0) + 1 + (event.style in ("|", ">"))
            value = Text(event.value, line, keeps_lines=event.style == "|")
            anchored[event.anchor] = value, 1
            opened[-1].values.append(value)
        elif isinstance(event, yaml.AliasEvent):
            value, its_size = anchored.get(event.anchor, (None, 0))
            opened[-1].values.append(value)
            size += its_size
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append(_Collection(event.anchor, size))
        elif isinstance(event, yaml.CollectionEndEvent):
            ended = opened.pop()
            value = _merged(ended.values) if isinstance(event, yaml.MappingEndEvent) else ended.values
            anchored[ended.anchor] = value, size - ended.size_before
            opened[-1].values.append(value)
        elif isinstance(event, yaml.DocumentEndEvent):
            return opened[0].values[0]
        size += 1
        if len(opened) > _MOST_DEPTH or size > most:
            raise UnreadableError("it nests or repeats itself too much; simplify it")
    return None


def _merged(values: list[Any]) -> dict[Any, Any]:
    """With what the key `<<` brings in."""
    own = {key: value for key, value in zip(values[::2], values[1::2], strict=True) if isinstance(key, Text)}
    inherited = own.pop(Text("<<", 0), None)
    for each in sequence(inherited) or [inherited]:
        own |= {key: value for key, value in mapping(each).items() if key not in own}
    return own
