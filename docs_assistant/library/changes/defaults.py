"""The default that a text states, and whether two are the same."""

import re
from typing import NamedTuple

from docs_assistant.text.strings import one_line

_UNITS = r"(?:(?:milli)?seconds?|minutes?|hours?|days?|weeks?|bytes|[KMGT]i?B)\b"
_LITERAL = (
    rf"`+[^`]+`+|\"[^\"]*\"|'[^']*'|-?\d(?:[\w%]|[.,](?=\d))*(?: {_UNITS})?"
    r"|(?:true|false|on|off|enabled|disabled|none|null)(?=\s*(?:[.,;)\]|]|$))"
)
_LAST_WORD = r"[^\s`\"'()|]*[^\s`\"'()|.,;\]](?=\.?\s*(?:[)\]|]|$))"
_STATED = re.compile(
    rf"(?im)(?:\bdefault(?: value)?(?::| =) *|[(\[]default )({_LITERAL}|{_LAST_WORD})"
    rf"|\bdefault(?:s to| of|(?: [\w`.-]+){{0,4}}? is)(?: set to)?:? ({_LITERAL})"
    rf"|({_LITERAL}) (?:by default|\((?:the )?default\))"
)
_NO_VALUE = re.compile(r"(?:\$|--)[^/]*|\{[A-Z_]+\}|.*[/ -]v\d+\.\d+\.\d+.?")
"""Another setting's value, a placeholder, or a name that carries each release's number."""
_LIST_ITEM = re.compile(r"\"[^\"]*\"|'[^']*'|[^\s,\[\]]+")
_SHOWN_CHARS = 70
_HOME = re.compile(r"/(?:home|users)/[^/]+|/root(?=/)|\$home")
_DURATION = re.compile(r"(\d+(?:\.\d+)?)(milliseconds?|ms|seconds?|s|minutes?|min|m|hours?|h|days?|d)")
_SECONDS = {"mil": 0.001, "ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_SYNONYMS = {"on": "true", "enabled": "true", "off": "false", "disabled": "false"} | dict.fromkeys(
    ("none", "null", "nil", "undefined", "unset", "-", "n/a", "[]", "{}"), ""
)


class Default(NamedTuple):
    shown: str
    """As the docs write it."""
    meanings: frozenset[str]
    """Of every default that the text states, as some hold only on a condition."""

    def differs_from(self, other: "Default") -> bool:
        return not self.meanings & other.meanings

    def instead_of(self, earlier: "Default") -> str:
        """Of a long list, only the items that came or went."""
        now, was = (_LIST_ITEM.findall(each.shown) if each.shown[:1] == "[" else [] for each in (self, earlier))
        gained, lost = [each for each in now if each not in was], [each for each in was if each not in now]
        if len(self.shown) > _SHOWN_CHARS / 2 and now and was and bool(gained) != bool(lost):
            return f"default {'now also has' if gained else 'no longer has'} {', '.join(gained or lost)}"
        return f"default {one_line(self.shown, _SHOWN_CHARS)}, was {one_line(earlier.shown, _SHOWN_CHARS)}"


def stated_in(text: str) -> Default | None:
    """Only a literal value counts, since a default in words cannot be told from its rewording."""
    if "efault" not in text:
        return None
    values = [next(filter(None, each)).strip("`") for each in _STATED.findall(text)]
    values = [each for each in values if not _NO_VALUE.fullmatch(each)]
    return Default(values[0], frozenset().union(*map(_meanings, values))) if values else None


def _meanings(value: str) -> set[str]:
    """`5m0s` is `300 seconds`, which may also be written `300`. Generated docs show their author's home folder."""
    plain = _HOME.sub("~", re.sub(r"[\s`\"']|(?<=\d),(?=\d{3})", "", value.lower()))
    if plain.startswith("[") and plain.endswith("]"):
        plain = f"[{','.join(sorted(plain[1:-1].split(',')))}]"
    parts = _DURATION.findall(plain)
    if not parts or _DURATION.sub("", plain):
        return {_SYNONYMS.get(plain, plain)}
    seconds = sum(float(count) * (_SECONDS.get(unit[:3]) or _SECONDS[unit[0]]) for count, unit in parts)
    return {f"{seconds:g} seconds", *(count for count, _ in parts if len(parts) == 1)}
