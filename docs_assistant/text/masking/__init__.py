"""Masking secrets. Every way into storage, a log or a model goes through `mask`.

Matching takes linear time: a rule starts only at the edge of a word, and each repetition is bounded or possessive.
"""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from docs_assistant.notices import notice
from docs_assistant.text.masking import commands, idioms, names, shapes, strays, structures, values
from docs_assistant.text.strings import listed, repair

IsPublic = Callable[[str], bool]
"""Says whether a setting and its value, as written, are an example that anyone may read."""

_harmless: set[str] = set()
"""Texts in which no rule found anything. A turn masks the same passages and field names again and again."""
_MOST_HARMLESS, _MOST_HARMLESS_CHARS = 1000, 4000


def mask(text: str, is_public: IsPublic | None = None) -> str:
    """The text with each secret replaced by `[masked KIND]`. Masking twice changes nothing more."""
    if text in _harmless:
        return text
    given, text = text, shapes.masked(text)
    lowered = text.lower()
    found = [*idioms.find(text, lowered), *commands.find(text), *structures.find(text, lowered)]
    found += names.find(text) if any(hint in lowered for hint in names.HINTS) else ()
    found += strays.find(text)
    if not found and text == given and len(text) <= _MOST_HARMLESS_CHARS:
        if len(_harmless) >= _MOST_HARMLESS:
            _harmless.clear()
        _harmless.add(text)
    pieces, position = [], 0
    for secret in sorted(found, key=lambda each: each.start):
        if secret.end <= position or (is_public and is_public(text[secret.setting_start : secret.end])):
            continue
        if secret.start >= position:  # otherwise it only makes the last one longer
            pieces += [text[position : secret.start], f"[masked {secret.kind}]"]
        position = secret.whole_end(text)
    return "".join([*pieces, text[position:]])


def mask_docs(text: str) -> str:
    """Docs are full of example passwords, which stay. What looks like a real secret does not."""
    return mask(text, lambda setting: not values.looks_random(re.split(r"""[\s=:"']""", setting)[-1]))


def mask_data(value: Any, is_public: IsPublic | None = None) -> Any:
    """Mask every string in JSON-like data, and whole values that their keys mark as secret."""
    if isinstance(value, str):
        return mask(repair(value), is_public)
    if isinstance(value, list | tuple):
        return [mask_data(item, is_public) for item in value]
    if not isinstance(value, dict):
        return value
    masked = {}
    for key, item in value.items():
        name = value.get("key", key) if key == "value" else key  # {"key": "api_token", "value": …}
        if (
            names.IS_SECRET_NAME.search(str(name))
            and item
            and not isinstance(item, dict | bool)
            and not values.is_placeholder(str(item).lstrip("["))
        ):
            masked[mask_data(key)] = "[masked secret value]" if not values.MASK.search(str(item)) else mask_data(item)
        else:
            masked[mask_data(key)] = mask_data(item, is_public)
    return masked


def announce(before: str, after: str) -> None:
    """Tell the user which kinds of secret were taken out of their text."""
    if kinds := Counter(values.MASK.findall(after)) - Counter(values.MASK.findall(before)):
        notice(f"Masked before storing or sending: {listed(list(kinds))}.")


def without_masks(text: str) -> str:
    return values.MASK.sub("", text)
