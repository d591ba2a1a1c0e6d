"""What was said before, in memory or this session, and how the built-in model picks the exchange that is meant."""

from dataclasses import dataclass, field

from docs_assistant.agents.dialogue import Exchange
from docs_assistant.records.answer import Answer, Basis, Excerpt, Outdated, Recollection
from docs_assistant.records.names import BLANK
from docs_assistant.records.reasons import Kind, Reason
from docs_assistant.records.statement import SURE
from docs_assistant.team.notes import SharedNote
from docs_assistant.text import words
from docs_assistant.text.strings import clip
from docs_assistant.understanding.interpretation import Intent, Situation
from docs_assistant.understanding.interpreter import Interpreter
from docs_assistant.wording.bylines import byline

_MESSAGE_CHARS = 1000
_NOTHING_TO_RECALL = (Reason.NEVER_TOLD, Reason.NO_VERSION_SAVED, Reason.NO_VERSIONS)


@dataclass(frozen=True)
class Told:
    """Something that the user said, and how it stands to their question."""

    said: str
    value: str
    on: str
    ids: tuple[str, ...]
    at: float
    """Higher for what was said later."""
    meant: float
    near: float


@dataclass
class RecalledExchange:
    message: str = ""
    reply: str = ""
    on: str = ""
    """A date. Empty for this session."""
    ids: list[str] = field(default_factory=list)
    """Of its entries in memory."""
    reason: Reason | None = None
    """Where its answer is at hand."""
    basis: Basis | None = None
    outdated: Outdated | None = None
    is_note: bool = False
    """Whether it is a journal note, with its title as the message."""
    shared: SharedNote | None = None
    """The note, if it is the team's."""
    is_beside_the_point: bool = False
    """Whether that lacks most of what was asked about."""

    @property
    def product(self) -> str:
        return self.basis.product if self.basis else ""

    @property
    def page(self) -> str:
        return self.basis.passages[0].page if self.basis and self.basis.passages else ""

    @property
    def is_of_substance(self) -> bool:
        """As opposed to "thanks", "more" or a bare version."""
        return bool(self.reply) or (len(words.content_words(self.message)) > 1 and len(self.message.split()) > 2)

    def as_answer(self) -> Answer:
        if self.is_note:
            note = Recollection(said=self.message, on=self.on, reply=self.reply)
            note = note.but(byline=byline(self.shared.id)) if self.shared else note
            return Answer(reason=Reason.NOTE_RECALLED, recollections=(note,), recalled=tuple(self.ids))
        was_question = bool(self.reply) or words.is_question(self.message)
        said = Recollection(said=self.message, on=self.on, reply=self.reply, was_question=was_question)
        answer = Answer(reason=Reason.CONVERSATION_RECALLED, recollections=(said,), recalled=tuple(self.ids))
        if self.outdated:
            now = self.outdated.current
            answer = answer.but(
                reason=Reason.ANSWER_OUTDATED, outdated=self.outdated, recollections=(said.but(reply=""),)
            )
            return answer.but(excerpts=now.excerpts, related=now.sources[len(now.excerpts) :]) if now else answer
        rested_on = self.basis.passages if self.basis else ()
        named = tuple(Excerpt(citation=each) for each in rested_on if each.page in self.reply)
        return answer.but(excerpts=named, related=tuple(each for each in rested_on if each.page not in self.reply))


def with_this_session(recalled: list[RecalledExchange], history: list[Exchange]) -> list[RecalledExchange]:
    """Oldest first."""
    replies, messages = {each.reply for each in recalled}, {each.message for each in recalled}
    own = [
        RecalledExchange(
            message=clip(each.message, _MESSAGE_CHARS),
            reply=clip(each.unsigned_reply, _MESSAGE_CHARS),
            reason=each.answer.reason if each.answer else None,
            basis=each.answer.basis if each.answer else None,
        )
        for each in history
        if each.message.strip(".?!") != BLANK
    ]
    return [*recalled, *(each for each in own if each.reply not in replies - {""} and each.message not in messages)]


def merged(found: list[RecalledExchange], latest: list[RecalledExchange]) -> list[RecalledExchange]:
    """Oldest first. A search may have found only half of one of the `latest`."""
    known = {name for each in latest for name in each.ids}
    return [*(each for each in found if known.isdisjoint(each.ids)), *latest]


def firsthand(exchanges: list[RecalledExchange], interpreter: Interpreter) -> list[RecalledExchange]:
    """An exchange that was itself about the past would only be a copy of a copy."""

    def is_firsthand(exchange: RecalledExchange) -> bool:
        if exchange.reason:
            return exchange.reason in _NOTHING_TO_RECALL or exchange.reason.kind not in (Kind.RECALL, Kind.FORGETTING)
        if exchange.basis or exchange.is_note:
            return True
        return interpreter.interpret(exchange.message, Situation()).confidence(Intent.ABOUT_PAST, Intent.DIGEST) < SURE

    return list(filter(is_firsthand, exchanges))


def best(
    exchanges: list[RecalledExchange], question: str, interpreter: Interpreter
) -> tuple[RecalledExchange | None, float]:
    """The likeliest that the question refers to, and the chance that it refers to any. Of near equals, the latest that
    was answered from the docs wins, and anything of the user's own over a shared note.

    The team may have thousands of notes, of which some are always near. So one must be sure by itself.
    """
    exchanges = [each for each in exchanges if not each.is_beside_the_point]
    if not exchanges:
        return None, 0
    chances = interpreter.referred_to(question, [(each.message, each.reply) for each in exchanges])
    of_none = max(1 - sum(chances), 0)
    counted = [
        (each, chance)
        for each, chance in zip(exchanges, chances, strict=True)
        if not each.shared or chance > SURE * (chance + of_none)
    ]
    if not counted:
        return None, 0
    highest, of_any = max(chance for _, chance in counted), sum(chance for _, chance in counted)
    close = [each for each, chance in counted if chance >= SURE * highest]
    return max(reversed(close), key=lambda each: (bool(each.basis), not each.shared)), of_any / (of_any + of_none)
