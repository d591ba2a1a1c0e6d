"""Tying a verified answer to passages, and telling whether those still stand. Its calls block."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from docs_assistant.agents.docs.excerpting import frame_of
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.library.quotes import quoting
from docs_assistant.library.quotes.typesetting import places_of
from docs_assistant.library.splitting import browsing
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.records.answer import Excerpt, Outdated
from docs_assistant.team.answers import Source, Verified

QUOTE_WORDS = 45
_WORDS_SEARCHED, _PASSAGES_SEARCHED = 40, 10


@dataclass(frozen=True)
class Standing:
    """A verified answer beside today's docs."""

    verified: Verified
    library: Library
    passages: tuple[Passage | None, ...]
    """For each source, what stands in its place now."""
    stale: Outdated | None

    @cached_property
    def sources(self) -> tuple[Source, ...]:
        """The verified words, cited where they are now."""
        return tuple(map(self._moved, self.verified.sources, self.passages))

    @property
    def up_to_date(self) -> Verified:
        return replace(
            self.verified, sources=tuple(each.but(citation=each.citation.but(url="")) for each in self.sources)
        )

    @property
    def excerpts(self) -> tuple[Excerpt, ...]:
        return tuple(Excerpt(citation=each.citation, text=each.quote, label=each.label) for each in self.sources)

    @property
    def said(self) -> str:
        """Its author's own words, or else what it quoted."""
        return self.verified.text or "\n\n".join(each.quote for each in self.verified.sources)

    def written_for(self) -> Sequence[str]:
        """The versions of the first passage that holds for only some."""
        versions = self.library.versions
        return next((own for each in self.passages if each and (own := versions.covered_by(each.scope))), ())

    def _moved(self, source: Source, now: Passage | None) -> Source:
        if not now or now.fingerprint != source.citation.fingerprint:
            return source
        citation = self.library.cite(now, now.line + source.lines_in)
        return source.but(citation=citation, label=frame_of(self.library, now).label)


def source_of(library: Library, passage: Passage, question: str, line: int = 0) -> Source:
    """A passage that is too long is quoted from `line` on, if that lies within it. Else where it answers best."""
    line, quote = max(line, passage.line), passage.text
    if len(quote.split()) > QUOTE_WORDS:
        candidate = library.reread(Question(question), [passage])[0]
        places = places_of(candidate.reading)
        start = max((each.unit.line for each in places if each.unit.line <= line), default=0)
        from_there = quoting.in_order([each for each in places if each.unit.line >= start], QUOTE_WORDS)
        quote = (from_there if line > passage.line else quoting.quote(candidate, (), QUOTE_WORDS)).text
    return Source(
        citation=library.cite(passage, line).but(url=""),  # the link is made by each member's own docs
        label=frame_of(library, passage).label,
        text=passage.text,
        quote=quote,
        lines_in=line - passage.line,
    )


def standing(verified: Verified, library: Library, version: str | None = None) -> Standing:
    """`version` is the reader's."""
    citations = [each.citation for each in verified.sources]
    passages = tuple(_now(library, each, verified.version or version) for each in verified.sources)
    changes = (
        Outdated(kind="page_changed" if now else "page_gone", page=then.page)
        for then, now in zip(citations, passages, strict=True)
        if (now.fingerprint != then.fingerprint if now else not library.is_partly_read)
    )
    return Standing(verified, library, passages, next(changes, None))


def _now(library: Library, source: Source, version: str | None) -> Passage | None:
    """Each release has a copy of the page, and members have different ones at hand. The reader's own counts."""
    citation = source.citation
    page, release = citation.page, citation.page.partition("/")[0]
    if release in library.contents.releases:
        page = f"{library.standing_in_for(version or library.versions.newest)}{page.removeprefix(release)}"
    passages = library.passages_of(page)
    unchanged = [each for each in passages if each.fingerprint == citation.fingerprint]
    return browsing.cited(unchanged or passages, citation) or _on_another_page(library, source, version)


def _on_another_page(library: Library, source: Source, version: str | None) -> Passage | None:
    opening = " ".join(source.text.split()[:_WORDS_SEARCHED])
    found = library.search(opening, version or library.versions.newest, _PASSAGES_SEARCHED)
    return next((each.passage for each in found if each.passage.fingerprint == source.citation.fingerprint), None)
