"""Version numbers: what one looks like, and how two compare."""

import re

NUMBER = r"\d{1,4}(?:\.(?:\d{1,4}|[xX*])){0,3}"
UNRELEASED = ("stable", "latest", "current", "main", "next", "dev")
"""Names of version folders that stand for something newer than every number."""


def numbers(version: str) -> tuple[int, ...]:
    """`1.4.2` gives (1, 4, 2) and `1.x` gives (1,). A name like `latest` sorts after every number."""
    if version.lower() in UNRELEASED:
        return (10**6 + UNRELEASED.index(version.lower()),)
    return tuple(int(part) for part in re.findall(r"\d{1,8}", version))


def is_bare_version(text: str) -> bool:
    """A number alone or after one word, like "1.4" or "acme v2.x"."""
    return bool(re.fullmatch(r"(?i)(?:\S+ )?v?\d+(?:\.[\dx]+)*\.?", text))


def overlaps(one: str, other: str) -> bool:
    """Whether one lies within the other, as 1.4 does within 1.x."""
    first, second = numbers(one), numbers(other)
    if not first or not second:
        return one.lower() == other.lower()
    return first[: len(second)] == second[: len(first)]


def is_before(version: str, release: str) -> bool:
    """Whether all of `version` came before `release`: 1.x is before 2.0, but not before 1.6."""
    own = numbers(version)
    return bool(own) and own < numbers(release)[: len(own)]


def has_reached(version: str, release: str) -> bool:
    """Whether all of `version` is `release` or later: 2.x has reached 2.0, but not 2.3."""
    return (*numbers(version), 0, 0, 0) >= numbers(release)
