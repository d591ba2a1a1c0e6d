"""Migration guides, known by their headings, and which of them are for a step."""

import re
from functools import cache
from typing import NamedTuple

from docs_assistant.library.changes.step import Step
from docs_assistant.library.changes.version_editions import Edition, is_in_blog, trail
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.text.version_numbers import is_before, numbers

_UPGRADING = re.compile(r"upgrading|migrating|migration|(?:breaking|incompatible) changes")
_GUIDE_TITLE = re.compile(r"(?i)(?:\w+ )?upgrade (?:guide|notes)|how to (?:upgrade|migrate)")
_NEWS = re.compile(r"what ?s (?:new|changed)|what changed|changes|announcing|is out|released")
_MOVING = re.compile(r"(?i)\b(?:upgrad|migrat|port|mov)(?:e|ing|ions?)\b")
_FILLER = re.compile(r"(?i)\b(?:from|to|since|in|for|and|the|guides?|notes|backwards?|versions?)\b|[\W_]+")
_BREAKING = re.compile(r"(?i)\b(?:breaking|incompatib|remov|renam|deprecat|no longer|default)|→")
_WHOLE, _PART, _RELEASE_NEWS = range(3)
"""A guide to the whole upgrade, to a part of it such as plugins, or only news of a release."""
_FOR_CONTRIBUTORS = re.compile(r"(?i)(?:^|/)(?:contribut\w+|releasing|donate|sponsors?|code.of.conduct|translate)[./]")
_NO_CHANGE = re.compile(
    r"(?i)conclusion|acknowledg|thank|contributors|see also|references?$|next steps|feedback|getting help"
)


class Guide(NamedTuple):
    """What a passage's headings say that it is."""

    sort: int
    """`_WHOLE`, `_PART` or `_RELEASE_NEWS`."""
    start: str
    """The headings down to the one at which it begins."""
    source: str
    target: str
    """The versions that it leads from and to, as far as it names them."""


class Guides:
    def __init__(self, step: Step) -> None:
        self._step = step
        self._product = re.compile(rf"(?i)\b{re.escape(step.product)}\b")
        version = step.version
        self._range = re.compile(rf"(?i)(?:^|\b(?:from|upgrading|migrating):? ){version} ?(?:to|→|->) ?{version}")
        self._source = re.compile(rf"(?i)\b(?:from|since) {version}")
        self._target = re.compile(rf"(?i)(?:^|\b(?:to|in|for|announcing) |[:(] ?){version}(?![\w.)])")
        self._any_version = re.compile(rf"(?i)(?<![\w.]){version}")
        self._of_trail = cache(self._read)

    def of(self, passage: Passage) -> Guide | None:
        """For whichever step."""
        return self._of_trail(passage.heading)

    def for_step(self, passages: list[Passage], old: list[Passage], new: list[Passage]) -> list[Passage]:
        """A guide that names its versions may lie in any version's folder; the new one's copy is taken, or else the
        latest. One that names none counts as far as the old version lacks it, or as it mentions the step."""
        in_new, in_old = set(map(id, new)), {each.fingerprint for each in old if self.of(each)}
        copies: dict[tuple[str, str], list[Passage]] = {}
        for passage in passages:
            if not (guide := self.of(passage)):
                continue
            if guide.target or guide.source:
                fits = self._step.holds(guide.target) if guide.target else self._step.leaves(guide.source)
            else:
                is_how_to_install = " > " in guide.start and "install" in guide.start.lower()
                is_new = (passage.fingerprint not in in_old and not is_how_to_install) or self._mentions_step(passage)
                fits = guide.sort == _WHOLE and id(passage) in in_new and is_new
            if fits:
                copies.setdefault((trail(passage)[0], passage.host), []).append(passage)
        best: dict[str, list[Passage]] = {}
        for (title, _), copy in sorted(
            copies.items(), key=lambda each: (id(each[1][0]) in in_new, numbers(each[1][0].scope))
        ):
            best[title] = copy
        return self._without_undated(list(reversed(best.values())))

    def _without_undated(self, pages: list[list[Passage]]) -> list[Passage]:
        """Beside a guide to this very upgrade, a page of "Breaking changes" at large is about other ones too."""
        dated = [[each for each in map(self.of, page) if each and (each.source or each.target)] for page in pages]
        has_own = any(each.sort == _WHOLE for guides in dated for each in guides)
        return [each for page, guides in zip(pages, dated, strict=True) if guides or not has_own for each in page]

    def best_first(self, passages: list[Passage], preferred: set[Passage]) -> list[Passage]:
        """One for each section. After those `preferred`, guides come before news, and in each its opening before
        what breaks."""
        openings = {(each.host, self.of(each)): each for each in reversed(passages)}

        def rank(passage: Passage) -> tuple[int, ...]:
            guide = self.of(passage)
            return (
                bool(_NO_CHANGE.search(trail(passage)[-1])),
                is_in_blog(passage),
                passage not in preferred,
                guide.sort if guide else _RELEASE_NEWS,
                openings[passage.host, guide] is not passage or len(passage.text.split()) < 12,
                not _BREAKING.search(passage.heading),
                not _BREAKING.search(passage.text),
            )

        firsts: dict[tuple[str, str, str], Passage] = {}
        for passage in passages:
            firsts.setdefault(passage.section, passage)
        return sorted(firsts.values(), key=rank)

    def ends_at_new(self, passage: Passage) -> bool:
        """Whether what it says still holds in the step's new version, and not just in one on the way."""
        guide = self.of(passage)
        return bool(guide) and not (guide and guide.target and is_before(guide.target, self._step.new))

    def manual(self, passages: list[Passage]) -> Edition:
        for_users = (each for each in passages if not _FOR_CONTRIBUTORS.search(each.host))
        return Edition([each for each in for_users if not each.is_history and not self.of(each)])

    def _mentions_step(self, passage: Passage) -> bool:
        named = (each for each in self._any_version.finditer(passage.text) if not each[0].isdigit())
        return any(self._step.holds(each[1]) for each in named)

    def _read(self, heading_trail: str) -> Guide | None:
        """The innermost heading that names versions decides for which."""
        starts: dict[int, str] = {}
        source = target = ""
        headings = heading_trail.split(" > ")
        for at, heading in enumerate(headings):
            named = self._versions(heading)
            rest = " ".join(_FILLER.sub(" ", self._product.sub("", self._any_version.sub("", heading))).lower().split())
            sort = _sort_of(heading, rest, named)
            if any(named) and (sort is not None or not rest or not (source or target)):
                source, target = named
            if sort is not None and not (sort == _WHOLE and _PART in starts):
                starts.setdefault(sort, " > ".join(headings[: at + 1]))
        if not starts or (min(starts) == _RELEASE_NEWS and not (source or target)):
            return None
        return Guide(min(starts), starts[min(starts)], source, target)

    def _versions(self, heading: str) -> tuple[str, str]:
        """The source and the target. "Python 3.12" is neither, nor is the "1." of a numbered heading."""
        if both := self._range.search(heading):
            return both[1], both[2]
        source, target = self._source.search(heading), self._target.search(heading)
        return source[1] if source else "", target[1] if target else ""


def _sort_of(heading: str, rest: str, versions: tuple[str, str]) -> int | None:
    """`rest` is the heading without the product, the versions and small words. "acme upgrade" is only a command."""
    if not any(versions) and re.search(r"(?i)\b(?:to|from)\b", heading):  # from another product
        return None
    if _UPGRADING.fullmatch(rest) or _GUIDE_TITLE.fullmatch(heading) or (all(versions) and not rest):
        return _WHOLE
    if any(versions) and _MOVING.search(heading):
        return _WHOLE if _MOVING.fullmatch(rest) else _PART
    return _RELEASE_NEWS if _NEWS.fullmatch(rest) else None
