"""Earlier exchanges, from memory or this session, and how the built-in model picks the one that is meant."""

from dataclasses import dataclass, field, replace

from docs_assistant.agents.dialogue import Exchange
from docs_assistant.agents.resources import Resources
from docs_assistant.records.answer import Answer, Basis, Excerpt, Outdated, Recollection
from docs_assistant.records.names import BLANK
from docs_assistant.records.reasons import Kind, Reason
from docs_assistant.text import words
from docs_assistant.text.strings import clip
from docs_assistant.understanding.interpretation import LIKELY, Intent, Interpretation, Interpreter, Situation

RELATED, CLOSE, PLAIN = 0.3, 0.5, 0.7
"""How well an exchange matches a question: from sharing its subject to plainly being the one."""

_MESSAGE_CHARS = 1000
_NOTHING_TO_RECALL = (Reason.NEVER_TOLD, Reason.NO_VERSION_SAVED, Reason.NO_VERSIONS)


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

    def as_answer(self) -> Answer:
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
    replies = {each.reply for each in recalled}
    own = [
        RecalledExchange(
            message=clip(each.message, _MESSAGE_CHARS),
            reply=clip(each.reply, _MESSAGE_CHARS),
            reason=each.answer.reason if each.answer else None,
            basis=each.answer.basis if each.answer else None,
        )
        for each in history
        if each.message.strip(".?!") != BLANK
    ]
    return [*recalled, *(each for each in own if not each.reply or each.reply not in replies)]


def statements_among(exchanges: list[RecalledExchange], meant: Interpretation) -> list[RecalledExchange]:
    """What the user said without asking anything. A question with no subject is answered by none of it."""
    told = [each for each in exchanges if not each.reply or (each.reason and each.reason.kind is Kind.ACKNOWLEDGEMENT)]
    told = [each for each in told if each.message != meant.question and not words.is_question(each.message)]
    return [replace(each, reply="") for each in told] if meant.keywords else []


def best(
    exchanges: list[RecalledExchange], meant: Interpretation, resources: Resources, least: float
) -> RecalledExchange | None:
    """The one that matches best, if it matches at least so well. Of equals, the latest wins."""
    exchanges = [each for each in exchanges if _is_firsthand(each, resources.interpreter)]
    if not exchanges or not meant.keywords:  # "what did we talk about?"
        return exchanges[-1] if exchanges else None
    texts = [f"{each.message} {each.reply}" for each in exchanges]
    scores = [0.7 * len(meant.keywords & set(words.terms(text))) / len(meant.keywords) for text in texts]
    if encoder := resources.embeddings.encoder():
        vectors = encoder.embed([*texts, *(each.message for each in exchanges)])
        similarities = (vectors @ encoder.embed_query(meant.question or "")).reshape(2, -1).max(axis=0)
        scores = [score + max(float(similarity), 0) for score, similarity in zip(scores, similarities, strict=True)]
    else:
        scores = [1.5 * score for score in scores]
    at = max(range(len(scores)), key=lambda at: (round(scores[at] + (0.1 if exchanges[at].basis else 0), 1), at))
    return exchanges[at] if scores[at] >= least else None


def _is_firsthand(exchange: RecalledExchange, interpreter: Interpreter) -> bool:
    """An exchange that was itself about the past would only be a copy of a copy."""
    if exchange.reason:
        return exchange.reason in _NOTHING_TO_RECALL or exchange.reason.kind not in (Kind.RECALL, Kind.FORGETTING)
    return not interpreter.interpret(exchange.message, Situation()).has(Intent.ABOUT_PAST, LIKELY)
