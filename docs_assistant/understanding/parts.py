"""From the labels of a message's segments to its `Interpretation`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from docs_assistant.records.statement import LIKELY, POSSIBLE, SURE, Statement
from docs_assistant.text import words
from docs_assistant.text.strings import one_line
from docs_assistant.understanding import statements, syntax
from docs_assistant.understanding.claims import Claims
from docs_assistant.understanding.interpretation import Intent, Interpretation, Part, Situation
from docs_assistant.understanding.labels import ASKING, STATING, Label, Mark
from docs_assistant.understanding.memory_requests import Requests
from docs_assistant.understanding.reading import Segment
from docs_assistant.understanding.syntax import EDGES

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
_GOING_ON = {Label.MORE: Intent.MORE, Label.EXAMPLE: Intent.EXAMPLE, Label.PICK: Intent.CHOICE}
_GOING_ON |= {Label.WRONG: Intent.COMPLAINT}
_NO_SUBJECT = (Label.CHAT, Label.KEEP, Label.FORGET, Label.DROP, Label.WRONG, Label.YES, Label.NO, Label.DUNNO)
_ANSWERING = (Label.DROP, Label.YES, Label.NO, Label.DUNNO, *_GOING_ON)
_PLAIN = {
    Intent.STATEMENT: STATING,
    Intent.PRIVATE: (Label.PRIVATE,),
    Intent.YES: (Label.YES,),
    Intent.NO: (Label.NO, Label.DROP),
}
_NOT_THE_SETUP = ("name", "role", "team", "employer", "manager", "people", "location", "timezone", "hours", "style")
_FOLLOW_UP_ODDS = 8  # the examples have an eighth as many as other questions; after an answer, both are as likely
_SUBJECT_CHARS = 300


@dataclass
class Message:
    text: str
    segments: list[Segment]
    own_words: str
    """What was not pasted or quoted. Only that can state a fact, or ask to keep or forget one."""
    situation: Situation

    def interpretation(self) -> Interpretation:
        asking = [each for each in self.segments if each.chance(*ASKING) >= LIKELY]
        parts = [*self._claims.parts(asking), *self._requests.parts(), *self._plain()]
        objection = max((self._objection(each) for each in self.segments if each.text in self.own_words), default=0)
        parts += [Part(Intent.OBJECTION, self.text, objection)] if objection >= POSSIBLE else []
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
    def _requests(self) -> Requests:
        return Requests(self.text, self.segments, self.own_words)

    @cached_property
    def _claims(self) -> Claims:
        stating = [
            each for each in self.segments if each.label is not Label.FORGET and not self._requests.is_to_forget(each)
        ]
        return Claims(self.text, stating, self.situation)

    @cached_property
    def _asking(self) -> list[Segment]:
        """The segments that ask something. Failing those, all that are not plainly something else: people also put
        their trouble as a statement, or as two words."""
        free = [
            each for each in self.segments if each not in self._requests.to_keep and not self._claims.is_reply(each)
        ]
        likely = [each for each in free if each.chance(*ASKING) >= LIKELY or self._corrects_question(each)]
        possible = [each for each in free if each.chance(*ASKING) >= POSSIBLE or syntax.has_error_code(each.text)]
        if likely or possible:
            return likely or possible
        if self.situation.awaits_version and syntax.has_version(self.text):
            return []
        rest = [each for each in free if not self._is_set_apart(each) and each.chance(*_ANSWERING) < LIKELY]
        return rest if all(each in rest or each.label is Label.CHAT for each in self.segments) else []

    def _is_set_apart(self, segment: Segment) -> bool:
        """Whether it is surely no part of a question, and would only mislead a search."""
        is_claim = segment.label is Label.VER and bool(segment.marked(Mark.OWN) or syntax.has_version(segment.text))
        if is_claim or segment in self._requests.to_keep or self._requests.is_to_forget(segment):
            return True
        is_own_fact = statements.statement(segment) in self._statements and syntax.is_personal(segment.text)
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
        return "".join(pieces).lstrip(" \n,;:").rstrip(EDGES)

    def _readings(self, question: str) -> list[Part]:
        if not self._asking:
            return [Part(Intent.DOCS_QUESTION, question)]
        lead = max(self._asking, key=lambda each: each.chance(*ASKING) * len(each.text.split()) ** 0.5)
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

    def _objection(self, segment: Segment) -> float:
        """Where nothing was asked of the user, a "no" that may be a complaint is one."""
        may_be_one = self.situation.follows_answer and segment.chance(Label.WRONG) >= POSSIBLE
        return segment.chance(Label.WRONG, Label.NO) if may_be_one else segment.chance(Label.WRONG)

    def _going_on(self) -> Part | None:
        if not self.situation.follows_answer or self.situation.has_piped_input:
            return None
        if any(each.chance(*ASKING) >= LIKELY for each in self.segments):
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
        unnamed = "2" if label is Label.PICK else ""
        return Part(_GOING_ON[label], str(places[0]) if places and label is not Label.WRONG else unnamed)

    @cached_property
    def _statements(self) -> tuple[Statement, ...]:
        telling = [each for each in self.segments if not self._requests.is_to_forget(each)]
        may_be_private = any(each.chance(Label.PRIVATE) >= POSSIBLE for each in self.segments)
        found = statements.lasting(self.text, telling, self.situation, may_be_private=may_be_private)
        return tuple(each for each in found if each.text and each.text in self.own_words and not each.is_private)

    def _plain(self) -> Iterator[Part]:
        for each in self.segments:
            if self._requests.is_to_forget(each) or (each in self._asking and syntax.has_error_code(each.text)):
                continue
            yield from (Part(intent, each.text, each.chance(*labels)) for intent, labels in _PLAIN.items())
            if each.label in STATING and syntax.looks_private(each.text) and "[masked " not in each.text:
                yield Part(Intent.PRIVATE, each.text)
