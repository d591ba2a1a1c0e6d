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

    def parts(self, asking: list[Segment]) -> Iterator[Part]:
        """`asking` holds the segments that are probably questions."""
        situation = self.situation
        if situation.awaits_version and self.segments and self.segments[-1].label is Label.DUNNO:
            yield Part(Intent.VERSION_UNKNOWN, self.text)
        if situation.offered_version and self.segments and self.segments[0].chance(Label.YES) >= SURE:
            yield Part(Intent.VERSION_CLAIM, situation.offered_version)
        marked = [(each, span, version) for each in self.segments for span, version in self._in(each)]
        own = [(segment, span, version) for segment, span, version in marked if span.mark is Mark.OWN]
        for segment, span, version in own[-1:]:  # "2.x, sorry I mean 1.x"
            yield Part(Intent.VERSION_CLAIM, version, 1.0 if self.is_reply(segment) else _chance(segment, span))
        if not own:
            yield from self._unmarked(asking)
        # "Lee is on 1.x. How do I …?" asks nothing about Lee's version.
        is_own_question = any(syntax.is_personal(each.text) for each in asking)
        asked = {
            version
            for segment, span, version in marked
            if span.mark is Mark.FOR and not (is_own_question and segment.label is Label.OTHER)
        }
        if len(asked) == 1:
            yield Part(Intent.VERSION_MENTION, asked.pop())

    def _unmarked(self, asking: list[Segment]) -> Iterator[Part]:
        """The number in a reply to "which version?", or in what reads as a claim, though it bears no mark."""
        situation, labels = self.situation, {each.label for each in self.segments}
        is_reply = situation.awaits_version and not asking
        for segment in self.segments if situation.has_versions else ():
            found = [syntax.version_in(each, situation.product) for each in segment.text.split() if "." in each[:-1]]
            if (numbers := list(filter(None, found))) and (is_reply or segment.label is Label.VER):
                is_sure = is_reply and len(numbers) == 1 and labels.isdisjoint((Label.OTHER, Label.FACT))
                yield Part(Intent.VERSION_CLAIM, numbers[-1], SURE if is_sure else LIKELY)
                return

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


def _chance(segment: Segment, number: Span) -> float:
    """Within a question only the number's mark speaks for a claim. Elsewhere the segment's label does too."""
    is_in_question = segment.label in (Label.DOCS, Label.FOLLOW)
    return number.chance if is_in_question else (number.chance + segment.chance(Label.VER, Label.FIX)) / 2
