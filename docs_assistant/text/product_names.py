"""A product's name as people type it."""

import re
from collections.abc import Iterable


def is_same(one: str, other: str) -> bool:
    """Case and punctuation aside. Slugs cannot tell: those of two names in another script differ only in length."""
    return re.sub(r"\W", "_", one.lower()) == re.sub(r"\W", "_", other.lower())


def spelt(name: str) -> str:
    """A pattern for it: "Acme CLI" may be "acme-cli" or "AcmeCLI"."""
    return f"(?i:{'[-_ ]?'.join(map(re.escape, re.split('[-_ ]+', name.strip())))})"


def name_pattern(name: str) -> str:
    """Where it stands by itself, and not as part of "acme-client" or of a path."""
    return rf"(?<![\w./-]){spelt(name)}(?![\w/-]|\.\w)"


def without_longer_names(text: str, name: str, names: Iterable[str]) -> str:
    """With spaces in their place, since "Acme Pro" does not name Acme."""
    for other in names:
        if len(other) > len(name) and name.lower() in other.lower():
            text = re.sub(name_pattern(other), lambda match: " " * len(match[0]), text)
    return text
