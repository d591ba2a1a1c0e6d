"""YAML or TOML front matter, read leniently."""

import re
import tomllib
from typing import Any

import yaml

from docs_assistant.library.readers.document import UnreadableError

_FENCED = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)??(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_UNCLOSED = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:[\w-]+ *[:=].*\n)+)")
_FIELD = re.compile(r"^([\w-]+) *[:=] *(.*\S)", re.MULTILINE)
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # every value stays a string: version 1.10 is not 1.1
_MOST_DEPTH = 50
_MOST_FROM_ALIASES = 2**20  # characters


def split(text: str) -> tuple[dict[str, Any], str]:
    """The fields, and the text with blank lines in their place."""
    match = _FENCED.match(text)
    if not match or "\n\n#" in (match[2] or "") or not _FIELD.search(match[2] or "x: y"):
        match = _UNCLOSED.match(text)
    if not match:
        return {}, text
    source = match[2] or ""
    try:
        fields = yaml.load(_bounded(source), _LOADER) if match[1] == "---" else None
    except yaml.YAMLError:
        fields = None
    if not isinstance(fields, dict):  # TOML, or broken YAML: the simple lines can always be taken
        fields = {name: value.strip("\"'") for name, value in reversed(_FIELD.findall(source))} | _toml(source)
    body = "\n" * match[0].count("\n") + text[match.end() :]
    return {str(name).lower(): value for name, value in fields.items()}, body


def is_draft(fields: dict[str, Any]) -> bool:
    """Whether the site's generator leaves the page out."""
    draft, published = (str(fields.get(name)).lower() for name in ("draft", "published"))
    return draft in ("true", "yes") or published in ("false", "no")


def _toml(source: str) -> dict[str, Any]:
    try:
        return dict(_as_strings(tomllib.loads(source, parse_float=str)))
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}


def _as_strings(value: Any) -> Any:
    """As the values from YAML are."""
    if isinstance(value, dict):
        return {name: _as_strings(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_as_strings(each) for each in value]
    return str(value).lower() if isinstance(value, bool) else str(value)


def _bounded(source: str) -> str:
    """A few lines of aliases can stand for gigabytes, and deep nesting overflows the loader's stack."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    size = 0
    for event in yaml.parse(source, _LOADER):
        if isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = size - before
        if len(opened) > _MOST_DEPTH or size > 2 * len(source) + _MOST_FROM_ALIASES:
            raise UnreadableError("its front matter nests or repeats itself too much; simplify it")
    return source
