"""From the labels of a message's segments to its `Interpretation`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from docs_assistant.records.statement import LIKELY, POSSIBLE, SURE, Statement
from docs_assistant.text import words
from docs_assistant.text.strings import one_line
from docs_assistant.understanding import syntax
from docs_assistant.understanding.claims import Claims
from docs_assistant.understanding.interpretation import Intent, Interpretation, Part, Situation
from docs_assistant.understanding.labels import Label, Mark
from docs_assistant.understanding.reading import Segment, Span

_READINGS = {
    Intent.DOCS_QUESTION: (Label.DOCS, Label.FOLLOW),
    Intent.FOLLOW_UP: (Label.FOLLOW,),
    Intent.ABOUT_SELF: (Label.SELF,),
    Intent.ABOUT_PROFILE: (Label.PROFILE,),
    Intent.ABOUT_PAST: (Label.PAST,),
    Intent.DIGEST: (Label.DIGEST,),
    Intent.ABOUT_OWN_VERSION: (Label.MYVER,),
    Intent.ABOUT_NEWEST_VERSION: (Label.NEWEST,),
}
_ASKING = tuple({label for labels in _READINGS.values() for label in labels})
_LASTING = (Label.FACT, Label.FIX, Label.END)
_STATING = (*_LASTING, Label.VER, Label.PRIVATE, Label.OTHER, Label.ASIDE)
_GOING_ON = {Label.MORE: Intent.MORE, Label.EXAMPLE: Intent.EXAMPLE, Label.PICK: Intent.CHOICE}
_GOING_ON |= {Label.WRONG: Intent.COMPLAINT}
_NO_SUBJECT = (Label.CHAT, Label.KEEP, Label.FORGET, Label.DROP, Label.WRONG, Label.YES, Label.NO, Label.DUNNO)
_ANSWERING = (Label.DROP, Label.YES, Label.NO, Label.DUNNO, *_GOING_ON)
_PLAIN = {
    Intent.STATEMENT: _STATING,
    Intent.PRIVATE: (Label.PRIVATE,),
    Intent.YES: (Label.YES,),
    Intent.NO: (Label.NO, Label.DROP),
}
_NOT_THE_SETUP = ("name", "role", "team", "employer", "manager", "people", "location", "timezone", "hours", "style")
_FOLLOW_UP_ODDS = 8  # the examples have an eighth as many as other questions; after an answer, both are as likely
_SUBJECT_CHARS = 300
_MOST_FACT_WORDS = 30
_EDGES = " \n,;:-–—"


def statement(segment: Segment) -> Statement:
    return Statement(
        text=re.sub(r"^(?:and|but) |,? (?:and|but|so)$", "", segment.text.strip(_EDGES).rstrip(".!")),
        topic=segment.topic,
        value=next((each.text for each in segment.marked(Mark.V)), ""),
        is_change=segment.chance(Label.FIX, Label.END) >= LIKELY,
        ends=next((each.text for each in segment.marked(Mark.OLD)), ""),
        only_ends=segment.label is Label.END,
        points_back=_points_back(segment),
        is_private=segment.chance(Label.PRIVATE) >= POSSIBLE or syntax.looks_private(segment.text),
    )


def _points_back(segment: Segment) -> bool:
    """One that names the old value says by that what it is about."""
    return segment.topic == "last" and not segment.marked(Mark.OLD)


@dataclass
class Message:
    text: str
    segments: list[Segment]
    own_words: str
    """What was not pasted or quoted. Only that can state a fact, or ask to keep or forget one."""
    situation: Situation

    def interpretation(self) -> Interpretation:
        asking = [each for each in self.segments if each.chance(*_ASKING) >= LIKELY]
        parts = [*self._claims.parts(asking), *self._requests(), *self._plain()]
        question = self._question()
        if going_on := self._going_on():
            return Interpretation((*parts, going_on, Part(Intent.FOLLOW_UP, self.text)), "", self._statements)
        if question is None:
            is_small_talk = not any(each.confidence >= LIKELY for each in parts if each.intent is Intent.STATEMENT)
            parts += [Part(Intent.SMALL_TALK, self.text)] if is_small_talk else []
            return Interpretation(tuple(parts), None, self._statements)
        readings = self._readings(question)
        read = Interpretation(tuple(readings))
        stands_alone = read.asks >= POSSIBLE and not read.has(Intent.FOLLOW_UP)
        beside = [each for each in self._statements if each.text not in question and question not in each.text]
        setting = " ".join(each.value for each in beside if each.topic not in _NOT_THE_SETUP)
        subject = one_line(f"{setting} {question}", _SUBJECT_CHARS) if stands_alone else ""
        return Interpretation((*parts, *readings), question, self._statements, setting, subject)

    @cached_property
    def _claims(self) -> Claims:
        stating = [
            each for each in self.segments if each.label is not Label.FORGET and each not in self._to_forget.values()
        ]
        return Claims(self.text, stating, self.situation)

    @cached_property
    def _asking(self) -> list[Segment]:
        """The segments that ask something. Failing those, all that are not plainly something else: people also put
        their trouble as a statement, or as two words."""
        free = [each for each in self.segments if each not in self._to_keep and not self._claims.is_reply(each)]
        likely = [each for each in free if each.chance(*_ASKING) >= LIKELY or self._corrects_question(each)]
        possible = [each for each in free if each.chance(*_ASKING) >= POSSIBLE or syntax.has_error_code(each.text)]
        if likely or possible:
            return likely or possible
        if self.situation.awaits_version and syntax.has_version(self.text):
            return []
        rest = [each for each in free if not self._is_set_apart(each) and each.chance(*_ANSWERING) < LIKELY]
        return rest if all(each in rest or each.label is Label.CHAT for each in self.segments) else []

    def _is_set_apart(self, segment: Segment) -> bool:
        """Whether it is surely no part of a question, and would only mislead a search."""
        is_claim = segment.label is Label.VER and bool(segment.marked(Mark.OWN) or syntax.has_version(segment.text))
        if is_claim or segment in self._to_keep or segment in self._to_forget.values():
            return True
        is_own_fact = statement(segment) in self._statements and syntax.is_personal(segment.text)
        if is_own_fact or (segment.label is Label.OTHER and syntax.has_version(segment.text)):
            return True
        return segment.chance(Label.PRIVATE) >= LIKELY or segment.chance(*_NO_SUBJECT) >= SURE

    def _question(self) -> str | None:
        """For the docs, with the remarks around it, since those often hold the trouble."""
        if not self._asking:
            return "" if self.situation.has_piped_input else None
        is_for_docs = any(each.chance(Label.DOCS, Label.FOLLOW) >= POSSIBLE for each in self._asking)
        pieces = []
        for each, following in zip(self.segments, [*self.segments[1:], None], strict=True):
            if each in self._asking or (is_for_docs and not self._is_set_apart(each)):
                pieces += [self._claims.without(each), self.text[each.end : following.start] if following else ""]
        return "".join(pieces).lstrip(" \n,;:").rstrip(_EDGES)

    def _readings(self, question: str) -> list[Part]:
        if not self._asking:
            return [Part(Intent.DOCS_QUESTION, question)]
        lead = max(self._asking, key=lambda each: each.chance(*_ASKING) * len(each.text.split()) ** 0.5)
        chances = {intent: lead.chance(*labels) for intent, labels in _READINGS.items()}
        if not syntax.is_personal(question):  # then it is at most likely about the user, and possibly for the docs
            is_own = min(chances[Intent.ABOUT_SELF], 1 - POSSIBLE)
            chances |= {Intent.ABOUT_SELF: is_own, Intent.DOCS_QUESTION: max(chances[Intent.DOCS_QUESTION], POSSIBLE)}
        if self._corrects_question(lead):
            chances = {Intent.DOCS_QUESTION: 1.0, Intent.FOLLOW_UP: 1.0}
        elif syntax.has_error_code(question) or self.situation.awaits_version:  # each is another subject
            chances[Intent.FOLLOW_UP] = 0
        elif self.situation.follows_answer:
            more = (_FOLLOW_UP_ODDS - 1) * chances[Intent.FOLLOW_UP]
            chances |= {intent: chances[intent] + more for intent in (Intent.DOCS_QUESTION, Intent.FOLLOW_UP)}
            chances = {intent: chance / (1 + more) for intent, chance in chances.items()}
        if self.situation.has_piped_input:
            chances = {Intent.DOCS_QUESTION: 1.0}
        own = [Part(Intent.OWN_SETUP, span.text, span.chance, span.topic) for span in lead.marked(Mark.MY)]
        own = own or [Part(Intent.OWN_SETUP, each, POSSIBLE) for each in syntax.possessions(question)]
        return [*(Part(intent, question, chance, lead.topic) for intent, chance in chances.items()), *own]

    def _corrects_question(self, segment: Segment) -> bool:
        """As "no wait, staging" does after an answer, unless there is a fact for it to correct."""
        return (
            segment.label is Label.FIX
            and segment.topic == "last"
            and self.situation.follows_answer
            and not self.situation.follows_fact
        )

    def _going_on(self) -> Part | None:
        if not self.situation.follows_answer or self.situation.has_piped_input:
            return None
        if any(each.chance(*_ASKING) >= LIKELY for each in self.segments):
            return None
        # One that may name a subject, as "more replicas" does, must be sure.
        asking = [
            each
            for each in self.segments
            if each.chance(*_GOING_ON) >= (SURE if len(words.content_words(each.text)) > 1 else LIKELY)
        ]
        if not asking:
            return None
        label, places = max(_GOING_ON, key=asking[-1].chance), syntax.places_in(asking[-1].text)
        unnamed = "2" if label in (Label.PICK, Label.WRONG) else ""
        return Part(_GOING_ON[label], str(places[0]) if places and label is not Label.WRONG else unnamed)

    @cached_property
    def _statements(self) -> tuple[Statement, ...]:
        found = []
        for each in self.segments:
            if each in self._to_forget.values():
                continue
            if each.chance(*_LASTING) >= LIKELY and (not _points_back(each) or self.situation.follows_fact):
                found += [stated] if (stated := statement(each)).value or stated.only_ends or stated.is_change else []
            elif each.chance(*_ASKING) >= LIKELY and not re.match(r"(?i)if\b", each.text):
                found += [self._in_question(span) for span in each.marked(Mark.IN)[:1] if span.chance >= LIKELY]
        return tuple(each for each in found if each.text and each.text in self.own_words and not each.is_private)

    def _in_question(self, span: Span) -> Statement:
        """ "Our Drone pipeline" can stand alone. A name that is only said elsewhere to be the user's cannot."""
        owned = re.match(r"(?i)(?:my|our) (.+ .+)", span.text)
        text = span.text if owned else self.text.rstrip(".")
        is_private = syntax.looks_private(text) or any(each.chance(Label.PRIVATE) >= POSSIBLE for each in self.segments)
        is_too_long = len(text.split()) > _MOST_FACT_WORDS
        is_in_doubt = not owned and re.fullmatch(r"(?i)(?:am|are|was|were|do|did|have) (?:i|we)\b[^.?!]*\??", text)
        return Statement(
            "" if is_too_long or is_in_doubt else text,
            span.topic,
            owned[1] if owned else span.text,
            is_private=is_private,
        )

    @cached_property
    def _to_keep(self) -> list[Segment]:
        """What a request to remember is about: the statements beside it, or failing those whatever follows it."""
        request = next((each for each in self.segments if each.label is Label.KEEP), None)
        if not request or request.text not in self.own_words:
            return []
        stated = [each for each in self.segments if each.label in _STATING and each not in self._to_forget.values()]
        following = [each for each in self.segments if each.start > request.start and not each.text.endswith("?")]
        return [
            each for each in stated or following if each.label not in (Label.VER, Label.CHAT, Label.KEEP, Label.FORGET)
        ]

    def _requests(self) -> Iterator[Part]:
        own = [each for each in self.segments if syntax.is_own(each.text, self.own_words)]
        if self._to_keep:
            first, last = self._to_keep[0], self._to_keep[-1]
            between = [each for each in self.segments if first.start <= each.start <= last.start]
            kept = [each for each in between if each in self._to_keep or each.label is Label.CHAT]
            text = self.text[first.start : last.end] if kept == between else " ".join(each.text for each in kept)
            yield Part(Intent.REMEMBER, text.strip(_EDGES))
        elif own:  # so that a chat model may read it as one
            yield Part(Intent.REMEMBER, "", max(each.chance(Label.KEEP) for each in own))
        for each in own:
            last = self._to_forget.get(each, each)
            text = self.text[each.start : last.end].strip(_EDGES)
            yield Part(
                Intent.FORGET, text, each.chance(Label.FORGET), last.topic if last.label is not Label.VER else "version"
            )

    @cached_property
    def _to_forget(self) -> dict[Segment, Segment]:
        """For a request such as "forget that", the statement that it runs on into."""
        return {
            request: following
            for request, following in pairwise(self.segments)
            if request.label is Label.FORGET and request.text[-1].isalnum() and following.label in _STATING
        }

    def _plain(self) -> Iterator[Part]:
        for each in self.segments:
            if each in self._to_forget.values() or (each in self._asking and syntax.has_error_code(each.text)):
                continue
            yield from (Part(intent, each.text, each.chance(*labels)) for intent, labels in _PLAIN.items())
            if each.label in _STATING and syntax.looks_private(each.text) and "[masked " not in each.text:
                yield Part(Intent.PRIVATE, each.text)
