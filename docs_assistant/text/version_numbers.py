"""Version numbers: what one looks like, and how two compare."""

import re
from functools import lru_cache

NUMBER = r"\d{1,4}(?:\.(?:\d{1,4}|[xX*])){0,3}"
NEWEST_NAMES = ("stable", "current", "latest")
"""Names that stand for the newest release, whatever its number."""
_DEVELOPMENT_NAMES = (
    *("rc", "beta", "alpha", "preview"),
    *("main", "master", "trunk", "next", "unreleased", "dev", "devel", "develop", "unstable", "canary", "nightly"),
)
UNRELEASED = (*NEWEST_NAMES, *_DEVELOPMENT_NAMES)
"""Names of version folders that stand for something newer than every number."""
_STAGES = {"alpha": 1, "a": 1, "m": 1, "beta": 2, "b": 2, "pre": 3, "preview": 3, "rc": 4}  # the others come first
STAGE = rf"(?:{'|'.join(_DEVELOPMENT_NAMES)}|pre|snapshot|[abm](?=\.?\d))(?:[-.]?\d{{1,14}})*"
"""What follows the number of a pre-release, such as `beta` or `rc.1`."""
_PRERELEASE = re.compile(rf"(.*?[\dx])[-_.+ ]?({STAGE})")


@lru_cache(maxsize=4096)
def _parts(version: str) -> tuple[tuple[int, ...], str]:
    """Its numbers, and its stage if it is a pre-release."""
    version = version.lower()
    if version in UNRELEASED:
        return (10**6 + UNRELEASED.index(version),), "" if version in NEWEST_NAMES else version
    match = _PRERELEASE.fullmatch(version[:100])
    release, stage = match.groups() if match else (version, "")
    return tuple(int(part) for part in re.findall(r"\d{1,8}", release)), stage


def numbers(version: str) -> tuple[int, ...]:
    """`1.4.2` and `1.4.2-rc.1` give (1, 4, 2), and `1.x` gives (1,). A name like `latest` is above every number."""
    return _parts(version)[0]


def is_prerelease(version: str) -> bool:
    """As `2.0-beta` and `nightly` are."""
    return bool(_parts(version)[1])


def order(version: str) -> tuple[tuple[int, ...], bool, tuple[int, ...]]:
    """A key that sorts oldest first: 2.0.0-alpha, 2.0.0-rc.1, 2.0, 2.1, stable, nightly."""
    release, stage = _parts(version)
    padded = (*release, 0, 0, 0, 0, 0, 0)[:6]
    if not stage:
        return padded, True, ()
    return padded, False, (_STAGES.get(re.sub("[^a-z]", "", stage), 0), *map(int, re.findall(r"\d+", stage)))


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


def is_within(version: str, line: str) -> bool:
    """As 1.4.2 is within 1.4 and 1.x, and 1.4 within 1.4.0."""
    return (*numbers(version), 0, 0, 0)[: len(numbers(line))] == numbers(line)
