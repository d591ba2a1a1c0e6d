"""A message's requests to remember and to forget, and the segments that they are about."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from docs_assistant.understanding import syntax
from docs_assistant.understanding.interpretation import Intent, Part
from docs_assistant.understanding.labels import STATING, Label
from docs_assistant.understanding.reading import Segment
from docs_assistant.understanding.syntax import EDGES


@dataclass(frozen=True)
class Requests:
    text: str
    segments: list[Segment]
    own_words: str
    """What was not pasted or quoted. Only that can make a request."""

    def is_to_forget(self, segment: Segment) -> bool:
        return segment in self._to_forget.values()

    @cached_property
    def to_keep(self) -> list[Segment]:
        """What a request to remember is about: the statements beside it, or failing those whatever follows it."""
        request = next((each for each in self.segments if each.label is Label.KEEP), None)
        if not request or request.text not in self.own_words:
            return []
        stated = [each for each in self.segments if each.label in STATING and not self.is_to_forget(each)]
        following = [each for each in self.segments if each.start > request.start and not each.text.endswith("?")]
        return [
            each for each in stated or following if each.label not in (Label.VER, Label.CHAT, Label.KEEP, Label.FORGET)
        ]

    def parts(self) -> Iterator[Part]:
        own = [each for each in self.segments if syntax.is_own(each.text, self.own_words)]
        if self.to_keep:
            first, last = self.to_keep[0], self.to_keep[-1]
            between = [each for each in self.segments if first.start <= each.start <= last.start]
            kept = [each for each in between if each in self.to_keep or each.label is Label.CHAT]
            text = self.text[first.start : last.end] if kept == between else " ".join(each.text for each in kept)
            yield Part(Intent.REMEMBER, text.strip(EDGES))
        elif own:  # so that a chat model may read it as one
            yield Part(Intent.REMEMBER, "", max(each.chance(Label.KEEP) for each in own))
        for each in own:
            last = self._to_forget.get(each, each)
            text = self.text[each.start : last.end].strip(EDGES)
            yield Part(
                Intent.FORGET, text, each.chance(Label.FORGET), last.topic if last.label is not Label.VER else "version"
            )

    @cached_property
    def _to_forget(self) -> dict[Segment, Segment]:
        """For a request such as "forget that", the statement that it runs on into."""
        return {
            request: following
            for request, following in pairwise(self.segments)
            if request.label is Label.FORGET and request.text[-1].isalnum() and following.label in STATING
        }
