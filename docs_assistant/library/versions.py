"""Product versions: those that a docs folder tells apart, and how its pages mark them."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from docs_assistant.text.strings import listed
from docs_assistant.text.version_numbers import (
    NEWEST_NAMES,
    NUMBER,
    STAGE,
    UNRELEASED,
    is_prerelease,
    numbers,
    order,
    overlaps,
)

_MOST_LISTED = 8
_TYPED = re.compile(
    rf"(?:.*?(?:[\s@=-]|(?<![a-z])v)|v?)({NUMBER})(?:[-+. ]?({STAGE}|[ab])|[-+.]?post[.\d]*)?(?:\+[\w.]+)?\.?"
)
_FOLDER = re.compile(  # not v1beta1, which is the version of an API
    rf"(?:v|version[-_ ]?v?|release[-_]v?|(?=\d{{1,4}}\.[\dx]))(?!\d+[a-z])(\d+(?:\.(?:\d+|x))*(?:[-_.]?{STAGE})?)",
    re.IGNORECASE,
)


def of_folder(name: str) -> str | None:
    match = _FOLDER.fullmatch(name)
    return match[1] if match else None


@dataclass(frozen=True)
class Versions:
    """The versions that a docs folder tells apart."""

    known: tuple[str, ...] = ()
    """Put in order, oldest first. Empty where the docs cover one line of releases."""
    noted: bool = False
    """Whether the text says when features came or went, so that any version number is worth knowing."""
    are_releases: bool = False
    """Whether `known` are single releases, from tags, and may be hundreds."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "known", tuple(sorted(self.known, key=order)))

    def __bool__(self) -> bool:
        return bool(self.known) or self.noted

    @property
    def newest(self) -> str | None:
        """The last that has been released, as far as its name tells."""
        return _last_released(self.known)

    @property
    def summary(self) -> str:
        """For a message: "1.x and 2.x", or of many, "0.1.0 to 2.4.1"."""
        numbered = [each for each in self.known if each.lower() not in UNRELEASED]
        if len(self.known) <= _MOST_LISTED or len(numbered) < 2:
            return listed(self.known)
        return listed([f"{numbered[0]} to {numbered[-1]}", *self.known[len(numbered) :]])

    def resolve(self, typed: str) -> str | None:
        """The version whose docs serve someone who says `v1.4.2`, `version 2`, `1.X` or `latest`, if that is plain."""
        typed = typed.strip().lower()
        if named := self._by_name.get(typed):
            return named
        if typed in (*NEWEST_NAMES, "newest"):
            return self.newest
        if typed in UNRELEASED:
            of_that_stage = [each for each in self.known if typed in each.lower()]
            return next(reversed(of_that_stage or self.known), None)
        match = _TYPED.fullmatch(typed) if len(typed) < 60 else None
        if not match or not self:
            return None
        number, stage = match[1].replace("*", "x"), match[2]
        if not self.known:
            return number
        if stage and (prerelease := self._prerelease(f"{number}-{stage}")):
            return prerelease
        if self.are_releases:
            return self._by_name.get(number) or _release_for(number, self.known)
        released = tuple(each for each in self.known if not is_prerelease(each))
        prereleases = [each for each in self.known if is_prerelease(each) and overlaps(each, number)]
        if any(overlaps(each, number) for each in released):
            return _line_for(number, released)
        return next(reversed(prereleases), None) or _stand_in_for(number, released)

    def covered_by(self, scope: str) -> list[str]:
        """The versions that a passage marked with `scope` is written for. Empty if it is for all of them."""
        if scope not in self._covered:
            marks = scope.split(",") if scope else []
            self._covered[scope] = sorted(dict.fromkeys(chain(*map(self._meant_by, marks))), key=order)
        return list(self._covered[scope])

    def allows(self, scope: str, version: str | None) -> bool:
        if not scope or not version:
            return True
        if not (covered := self.covered_by(scope)):
            return not (self.known and is_prerelease(scope))
        return version in covered if self.known else any(overlaps(version, each) for each in covered)

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {each.lower(): each for each in self.known}

    @cached_property
    def _covered(self) -> dict[str, list[str]]:
        """By scope, as each is first asked about."""
        return {}

    def _meant_by(self, mark: str) -> list[str]:
        if not self.known:
            return [mark] if mark.endswith(".x") else []
        named = self._by_name.get(mark.lower())
        if named and (self.are_releases or is_prerelease(named)):
            return [named]
        # A release with docs of its own does not lend them to its pre-releases.
        return [each for each in self.known if overlaps(each, mark) and not (named and is_prerelease(each))]

    def _prerelease(self, wanted: str) -> str | None:
        """That very one, else the nearest pre-release of its number."""
        siblings = [each for each in self.known if is_prerelease(each) and order(each)[0] == order(wanted)[0]]
        earlier = [each for each in siblings if order(each) <= order(wanted)]
        return earlier[-1] if earlier else next(iter(siblings), None)


def _last_released(versions: tuple[str, ...]) -> str | None:
    released = (each for each in reversed(versions) if not is_prerelease(each))
    return next(released, versions[-1] if versions else None)


def _line_for(number: str, known: tuple[str, ...]) -> str | None:
    """The narrowest that holds the number, else the only one that the number holds."""
    wanted = numbers(number)
    around = [each for each in known if overlaps(each, number)]
    if holding := [each for each in around if len(numbers(each)) <= len(wanted)]:
        return max(holding, key=lambda each: len(numbers(each)))
    return around[-1] if len(around) == 1 or len(wanted) > 1 else None


def _release_for(number: str, known: tuple[str, ...]) -> str | None:
    """The newest release that the number holds, else the nearest of the same minor, else an earlier minor's."""
    wanted = numbers(number)
    if within := tuple(each for each in known if numbers(each)[: len(wanted)] == wanted):
        return _last_released(within)
    minor = tuple(each for each in known if numbers(each)[:2] == wanted[:2])
    major = tuple(each for each in known if numbers(each)[:1] == wanted[:1])
    earlier = tuple(each for each in minor or major if numbers(each) < wanted)
    return _last_released(earlier) or next(iter(minor), None)


def _stand_in_for(number: str, known: tuple[str, ...]) -> str | None:
    """For a number with no docs of its own. Docs labelled 4.2.3 are those of all 4.x, as are 4.2's beside 3's."""
    numbered = [each for each in known if numbers(each) and each.lower() not in NEWEST_NAMES]
    goes_by_major = any(len(numbers(each)) == 1 for each in numbered)
    major = [each for each in numbered if numbers(each)[0] == numbers(number)[0]]
    if labels := tuple(each for each in major if goes_by_major or len(numbers(each)) > 2):
        return _release_for(number, labels) or labels[0]
    is_newer = all(numbers(number) > numbers(each) for each in numbered)
    return known[-1] if is_newer and known and known[-1].lower() in NEWEST_NAMES else None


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
