"""Product versions: those that a docs folder tells apart, and how its pages mark them."""

import re
from dataclasses import dataclass

from docs_assistant.text.version_numbers import NUMBER, numbers, overlaps

_TYPED = re.compile(rf"(?:.*?(?:[\s@=-]|(?<![a-z])v)|v?)({NUMBER})(?:[-+.]?(?:a|b|rc|beta|alpha|dev|post)[.\d]*)?\.?")
_FOLDER = re.compile(r"(?:v|version[-_ ]?|release[-_])(\d+(?:\.(?:\d+|x))*)|(\d{1,4}(?:\.(?:\d+|x))+)", re.IGNORECASE)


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

    @property
    def newest(self) -> str | None:
        """The last that has been released, as far as its name tells."""
        released = [each for each in self.known if each.lower() not in ("main", "next", "dev")]
        return next(reversed(released or self.known), None)

    def resolve(self, typed: str) -> str | None:
        """The version that someone means by `v1.4.2`, `version 2` or `1.X`, if these docs have just one such."""
        typed = typed.strip().lower()
        if named := next((each for each in self.known if each.lower() == typed), None):
            return named
        if typed in ("latest", "newest"):
            return self.newest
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


_NAME = "\ue000"  # stands for the product, so that the patterns are compiled once for all products
_LEAD = rf"(?:`*{_NAME}`*[ -])?(?:(?:version|release)s? |v)?`*"
_DOTTED = r"(\d{1,4}(?:\.(?:\d{1,4}|x)){1,3})`*(?![.-]?\d)"
_VERSION = rf"(?:{_LEAD}{_DOTTED}|(?:{_NAME} v?|v)(\d{{1,3}})\b(?!\.\d))"
_SINCE = re.compile(
    rf"\b(?:(?:added|new|introduced|available) (?:in|with|since|from)|since|as of|starting (?:with|in|from)):? "
    rf"{_VERSION}|\b(?:requires|needs) (?={_NAME}|v){_VERSION}(?:\+| or (?:later|newer|above|higher))"
)
_UNTIL = re.compile(rf"\b(?:removed|dropped|discontinued) (?:in|since|as of) {_VERSION}")
_HEADING = re.compile(rf"(?:.*\b(?:in|on|for|with|using) |.*\(|.*: |){_VERSION}(?: only)?\)?|{_VERSION}(?: only)?:.*")
_PARAGRAPH = re.compile(
    rf"(?:- )?(?:(?:in|on|for|with|under|if you (?:are on|use|run)) {_VERSION}(?! (?:and|or) )"
    rf"|{_VERSION}(?: only)?(?::| \|| (?:had|has|used|uses|users)\b))"
)


@dataclass(frozen=True)
class VersionMarkers:
    """Finds what a page's own words say about versions of one product. "Python 3.12" is not such a mark."""

    product: str

    def since(self, text: str) -> str:
        return _found(_SINCE.search(self._plain(text)))

    def until(self, text: str) -> str:
        return _found(_UNTIL.search(self._plain(text)))

    def heading_scope(self, heading: str) -> str:
        """As in "On 1.x" or "Installing (v2)". A guide to what changed, or to upgrading, is for everyone."""
        if len(heading) > 200 or re.search("new|chang|upgrad|migrat|remov|deprecat", heading, re.IGNORECASE):
            return ""
        return _found(_HEADING.fullmatch(self._plain(heading)))

    def paragraph_scope(self, text: str) -> str:
        """A paragraph that opens with "In 1.x, …" or "1.x had …" is about that version."""
        return _found(_PARAGRAPH.match(self._plain(text[:200])))

    def _plain(self, text: str) -> str:
        before, *rest = text.lower().split(self.product.lower())
        for piece in rest:  # only before a version: the name may also be part of an ordinary word
            before += (_NAME if re.match(r"`*[ -]`*(v|release|\d)", piece) else self.product.lower()) + piece
        return before


def _found(match: re.Match[str] | None) -> str:
    return next(filter(None, match.groups()), "").lower() if match else ""
