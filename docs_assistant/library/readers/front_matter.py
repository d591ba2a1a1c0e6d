"""YAML or TOML front matter, read leniently."""

import re
from typing import Any

import yaml

_FENCED = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)??(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_UNCLOSED = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:[\w-]+ *[:=].*\n)+)")
_FIELD = re.compile(r"^([\w-]+) *[:=] *(.*\S)", re.MULTILINE)
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # every value stays a string: version 1.10 is not 1.1


def split(text: str) -> tuple[dict[str, Any], str]:
    """The fields, and the text with blank lines in their place."""
    match = _FENCED.match(text)
    if not match or "\n\n#" in (match[2] or "") or not _FIELD.search(match[2] or "x: y"):
        match = _UNCLOSED.match(text)
    if not match:
        return {}, text
    source = match[2] or ""
    try:
        fields = yaml.load(source, _LOADER) if match[1] == "---" else None
    except yaml.YAMLError:
        fields = None
    if not isinstance(fields, dict):  # TOML, or broken YAML: take the simple lines
        fields = {name: value.strip("\"'") for name, value in reversed(_FIELD.findall(source))}
    return {str(name).lower(): value for name, value in fields.items()}, "\n" * match[0].count("\n") + text[
        match.end() :
    ]
