"""Product versions: as people type them, as docs mark them, and how they compare."""

import re
from dataclasses import dataclass
from functools import cache

NUMBER = r"\d{1,4}(?:\.(?:\d{1,4}|[xX*])){0,3}"
UNRELEASED = ("stable", "latest", "current", "main", "next", "dev")
"""Names of version folders that stand for something newer than every number."""

_TYPED = re.compile(rf"(?:.*?(?:[\s@=-]|(?<![a-z])v)|v?)({NUMBER})(?:[-+.]?(?:a|b|rc|beta|alpha|dev|post)[.\d]*)?\.?")
_FOLDER = re.compile(r"(?:v|version[-_ ]?|release[-_])(\d+(?:\.(?:\d+|x))*)|(\d{1,4}(?:\.(?:\d+|x))+)", re.IGNORECASE)


def numbers(version: str) -> tuple[int, ...]:
    """`1.4.2` gives (1, 4, 2) and `1.x` gives (1,). A name like `latest` sorts after every number."""
    if version.lower() in UNRELEASED:
        return (10**6 + UNRELEASED.index(version.lower()),)
    return tuple(int(part) for part in re.findall(r"\d{1,8}", version))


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


def of_folder(name: str) -> str | None:
    match = _FOLDER.fullmatch(name)
    return (match[1] or match[2]) if match else None


@dataclass(frozen=True)
class Versions:
    """The versions that a docs folder tells apart."""

    known: tuple[str, ...] = ()
    """Oldest first. Empty where the docs cover one line of releases."""
    noted: bool = False
    """Whether the text says when features came or went, so that any version number is worth knowing."""

    def __bool__(self) -> bool:
        return bool(self.known) or self.noted

    def resolve(self, typed: str) -> str | None:
        """The version that someone means by `v1.4.2`, `version 2` or `1.X`, if these docs have just one such."""
        typed = typed.strip().lower()
        if named := next((each for each in self.known if each.lower() == typed), None):
            return named
        match = _TYPED.fullmatch(typed) if len(typed) < 60 else None
        if not match or not self:
            return None
        if not self.known:
            return match[1].replace("*", "x")
        wanted = numbers(match[1])
        within = [each for each in self.known if numbers(each) and wanted[: len(numbers(each))] == numbers(each)]
        if within:
            return max(within, key=lambda each: len(numbers(each)))
        around = [each for each in self.known if overlaps(each, match[1])]
        return around[0] if len(around) == 1 else None

    def covered_by(self, scope: str) -> list[str]:
        """The versions that a passage marked with `scope` is written for. Empty if it is for all of them."""
        marks = scope.split(",") if scope else []
        if not self.known:
            return [mark for mark in marks if mark.endswith(".x")]
        return [each for each in self.known if any(overlaps(each, mark) for mark in marks)]

    def allows(self, scope: str, version: str | None) -> bool:
        covered = self.covered_by(scope)
        if not covered or not version:
            return True
        return version in covered if self.known else any(overlaps(version, each) for each in covered)


class Marks:
    """Finds what a page's own words say about versions of one product. "Python 3.12" is not such a mark."""

    def __init__(self, product: str) -> None:
        name = re.escape(product)
        lead = rf"(?:`*{name}`*[ -])?(?:(?:version|release)s? |v)?`*"
        dotted = r"(\d{1,4}(?:\.(?:\d{1,4}|x)){1,3})`*(?![.-]?\d)"
        version = rf"(?:{lead}{dotted}|(?:{name} v?|v)(\d{{1,3}})\b(?!\.\d))"

        def compiled(pattern: str) -> re.Pattern[str]:
            return re.compile(pattern, re.IGNORECASE)

        self._since = compiled(
            rf"\b(?:(?:added|new|introduced|available) (?:in|with|since|from)|since|as of|starting (?:with|in|from)):? "
            rf"{version}|\b(?:requires|needs) (?={name}|v){version}(?:\+| or (?:later|newer|above|higher))"
        )
        self._until = compiled(rf"\b(?:removed|dropped|discontinued) (?:in|since|as of) {version}")
        self._heading = compiled(
            rf"(?:.*\b(?:in|on|for|with|using) |.*\(|.*: |){version}(?: only)?\)?|{version}(?: only)?:.*"
        )
        self._paragraph = compiled(
            rf"(?:- )?(?:(?:in|on|for|with|under|if you (?:are on|use|run)) {version}(?! (?:and|or) )"
            rf"|{version}(?: only)?(?::| \|| (?:had|has|used|uses|users)\b))"
        )

    @classmethod
    @cache
    def of(cls, product: str) -> "Marks":
        return cls(product)

    def since(self, text: str) -> str:
        return _found(self._since.search(text))

    def until(self, text: str) -> str:
        return _found(self._until.search(text))

    def heading_scope(self, heading: str) -> str:
        """ "On 1.x", "Rolling back (v2)"; but a guide to what changed or to upgrading is for everyone."""
        if len(heading) > 200 or re.search("new|chang|upgrad|migrat|remov|deprecat", heading, re.IGNORECASE):
            return ""
        return _found(self._heading.fullmatch(heading))

    def paragraph_scope(self, text: str) -> str:
        """A paragraph that opens with "In 1.x, …" or "1.x had …" is about that version."""
        return _found(self._paragraph.match(text))


def _found(match: re.Match[str] | None) -> str:
    return next(filter(None, match.groups()), "").lower() if match else ""
