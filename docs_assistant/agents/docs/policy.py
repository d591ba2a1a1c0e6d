"""The built-in model as the docs agent: act on each part of the message, then have its question answered."""

from collections.abc import Collection

from docs_assistant.agents import memory_tools
from docs_assistant.agents.builtin import Call, Script, awaited
from docs_assistant.agents.corrections import reporting, serving
from docs_assistant.agents.corrections.reporting import Judged
from docs_assistant.agents.docs import answering, continuation
from docs_assistant.agents.docs.answering import Attempt
from docs_assistant.agents.docs.tools import version_tool_name
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.library.questions.query import Question
from docs_assistant.records.answer import Answer, Forgotten, Pending
from docs_assistant.records.reasons import Kind, Reason, Status
from docs_assistant.records.statement import LIKELY, POSSIBLE, SURE
from docs_assistant.text import version_numbers, words
from docs_assistant.understanding.interpretation import Intent

_NEEDING_A_REPLY = (Reason.FACT_REFUSED, Reason.VERSION_UNSURE)


def respond(turn: DocsTurn, tools: Collection[str]) -> Script:
    """`tools` names those that are on offer. A request to forget has been seen to already, where it can be."""
    meant = turn.interpretation
    if turn.judged and turn.wants_next_best:
        return reporting.next_best(turn, turn.judged)
    if turn.commanded_verdict:
        return Answer(reason=Reason.FEEDBACK_NOTED if turn.judged else Reason.NOTHING_TO_JUDGE)
    if meant.has(Intent.FORGET) and not turn.memory and meant.asks < LIKELY:
        is_version = turn.version and meant.every(Intent.FORGET)[0].topic == "version"
        if is_version or not turn.is_for_the_docs(request := meant.text(Intent.FORGET) or ""):
            return Answer(reason=Reason.VERSION_IS_STATE if is_version else Reason.NO_LASTING_MEMORY)
        return (yield from answering.searched(turn, Question(request)))
    if meant.has(Intent.VERSION_UNKNOWN):
        return Answer(reason=Reason.VERSION_AWAITED)
    if turn.goes_on and not meant.has(Intent.COMPLAINT):
        return continuation.answer(turn)

    further = yield from _note_further_versions(turn, tools)
    own = yield from _note_version(turn, tools)
    for each in (further, own):
        if each and each.reason is Reason.VERSION_NOT_COVERED:
            return each
    noted = (yield from _remember(turn, tools)) or own or further
    if not (noted and noted.reason in _NEEDING_A_REPLY) and (
        verified := serving.answer((yield from awaited(serving.look_up(turn))))
    ):
        return verified
    if turn.question is None or (noted and noted.reason is Reason.FACT_REFUSED):
        return noted or _acknowledgement(turn)
    if compared := (yield from answering.changes(turn, tools)):
        return compared
    answer = yield from answering.answer(turn, turn.question)
    if turn.judged and turn.verdict and turn.judged.is_repeated_by(answer):
        return (yield from _something_else(turn, turn.judged, turn.question))
    if not noted and _only_repeats(turn, answer):
        turn.lookups.clear()
        return continuation.answer(turn)
    if noted and noted.reason is Reason.VERSION_UNSURE and turn.version and answer.version_note:
        return noted if meant.has(Intent.VERSION_CLAIM) else answer  # the answer is for what may be the wrong one
    return answer if _was_asked_for(turn, answer) else noted or _acknowledgement(turn)


def _something_else(turn: DocsTurn, judged: Judged, question: Question) -> Script:
    """For a complaint with a question, which has led to the passage complained of."""
    if question.context and not judged.is_repeated_by(
        answer := (yield from answering.searched(turn, Question(question.text)))
    ):
        return answer
    turn.lookups.clear()
    return reporting.next_best(turn, judged)


def _only_repeats(turn: DocsTurn, answer: Answer) -> bool:
    """Whether a follow-up with no subject of its own, like "why?", has led back to the passage just quoted."""
    meant = turn.interpretation
    if not (turn.thread and meant.has(Intent.FOLLOW_UP)) or turn.piped or words.terms(turn.message):
        return False
    quoted = {each.passage for earlier in turn.thread for each in earlier.citations}
    return any(each.passage in quoted for each in answer.citations[:1])


def _was_asked_for(turn: DocsTurn, answer: Answer) -> bool:
    """Words that were probably no question count as one only if the docs have something to say to them."""
    meant = turn.interpretation
    if meant.question is None or meant.asks >= LIKELY:
        return True
    if meant.statements and (meant.asks <= POSSIBLE or answer.reason.kind is Kind.RECALL):
        return False
    is_otherwise_read = any(map(meant.has, (Intent.STATEMENT, Intent.FORGET)))
    is_promising = answer.status is Status.UNCERTAIN and not turn.is_gap and not meant.statements
    return answer.status is Status.ANSWERED or (meant.asks >= POSSIBLE and (is_promising or not is_otherwise_read))


def _note_version(turn: DocsTurn, tools: Collection[str]) -> Attempt:
    """A saved version is overwritten only by a sure claim."""
    meant = turn.interpretation
    tool = version_tool_name(turn.library)
    if tool not in tools or not (claimed := meant.text(Intent.VERSION_CLAIM, POSSIBLE)):
        return None
    version = turn.library.versions.resolve(claimed)
    if not meant.has(Intent.VERSION_CLAIM, SURE) and version != turn.version:
        return (
            Answer(reason=Reason.VERSION_UNSURE, pending=Pending(kind="version", offered=version)) if version else None
        )
    if refusal := (yield Call(tool, {"version": version or claimed})).refusal:
        return Answer(reason=Reason.VERSION_NOT_COVERED, text=refusal)
    is_theirs = not version or not claimed[0].isdecimal() or version_numbers.is_within(claimed, version)
    return Answer(reason=Reason.VERSION_SAVED, version=None if is_theirs else claimed)


def _note_further_versions(turn: DocsTurn, tools: Collection[str]) -> Attempt:
    noted = None
    for library, version in turn.further_versions.items():
        if (tool := version_tool_name(library)) in tools:
            refusal = (yield Call(tool, {"version": version})).refusal
            refused = Answer(reason=Reason.VERSION_NOT_COVERED, text=refusal, product=library.name) if refusal else None
            noted = refused or noted or Answer(reason=Reason.VERSION_SAVED)
    return noted


def _remember(turn: DocsTurn, tools: Collection[str]) -> Attempt:
    if "remember" not in tools or not (fact := turn.interpretation.text(Intent.REMEMBER)):
        return None
    if refusal := (yield memory_tools.remembering(fact)).refusal:
        return Answer(reason=Reason.FACT_REFUSED, text=refusal)
    return Answer(reason=Reason.FACT_SAVED)


def _acknowledgement(turn: DocsTurn) -> Answer:
    meant = turn.interpretation
    if turn.forgetting:
        return turn.forgetting
    if meant.has(Intent.FORGET) and turn.memory:
        return Answer(reason=Reason.NOTHING_TO_FORGET, forgotten=Forgotten())
    if not meant.has(Intent.STATEMENT):
        return Answer(reason=Reason.SMALL_TALK)
    if not turn.is_remembered:
        return Answer(reason=Reason.STATEMENT_NOT_KEPT)
    return Answer(reason=Reason.PRIVATE if meant.has(Intent.PRIVATE) else Reason.STATEMENT)
