"""The versions that a message names: the user's own, and one that it asks about."""

from collections.abc import Iterator
from dataclasses import dataclass

from docs_assistant.records.statement import LIKELY, SURE
from docs_assistant.understanding import syntax
from docs_assistant.understanding.interpretation import Intent, Part, Situation
from docs_assistant.understanding.labels import Label, Mark
from docs_assistant.understanding.reading import Segment, Span

_SHORT_REPLY_WORDS = 6


@dataclass(frozen=True)
class Claims:
    text: str
    segments: list[Segment]
    """Those of the message that can name one. A request to forget cannot."""
    situation: Situation

    def parts(self, *, asks: bool) -> Iterator[Part]:
        situation = self.situation
        if situation.awaits_version and self.segments and self.segments[-1].label is Label.DUNNO:
            yield Part(Intent.VERSION_UNKNOWN, self.text)
        if situation.offered_version and self.segments and self.segments[0].chance(Label.YES) >= SURE:
            yield Part(Intent.VERSION_CLAIM, situation.offered_version)
        marked = [(each, span, version) for each in self.segments for span, version in self._in(each)]
        for segment, span, version in reversed(marked):  # "2.x, sorry I mean 1.x"
            if span.mark is Mark.OWN:
                yield Part(Intent.VERSION_CLAIM, version, 1.0 if self.is_reply(segment) else span.chance)
                break
        else:  # to "which version?", the one number of a reply that asks nothing is probably it
            numbers = {syntax.version_in(each, situation.product) for each in self.text.split() if "." in each[:-1]}
            if situation.awaits_version and len(numbers := numbers - {None}) == 1 and not asks:
                is_about_another = any(each.label in (Label.OTHER, Label.FACT) for each in self.segments)
                yield Part(Intent.VERSION_CLAIM, numbers.pop() or "", LIKELY if is_about_another else SURE)
        asked = {version for _, span, version in marked if span.mark is Mark.FOR}
        if len(asked) == 1:
            yield Part(Intent.VERSION_MENTION, asked.pop())

    def _in(self, segment: Segment) -> list[tuple[Span, str]]:
        spans = [each for each in segment.spans if each.mark in (Mark.OWN, Mark.FOR) and self.situation.has_versions]
        found = [(each, syntax.version_in(each.text, self.situation.product)) for each in spans]
        # Where the docs cover one line of releases, "latest" is all that they describe anyway.
        return [(span, each) for span, each in found if each and (each[0].isdecimal() or self.situation.known_versions)]

    def is_reply(self, segment: Segment) -> bool:
        is_claim = any(span.mark is Mark.OWN for span, _ in self._in(segment))
        return is_claim and self.situation.awaits_version and len(self.text.split()) <= _SHORT_REPLY_WORDS

    def without(self, segment: Segment) -> str:
        text, found = segment.text, self._in(segment)
        for span, _ in found if len(found) == 1 else ():  # a question that names two is about their difference
            text = syntax.without_version(
                text, span.start - segment.start, span.end - segment.start, self.situation.product
            )
        return text
