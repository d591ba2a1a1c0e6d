"""The built-in model as the docs agent: act on each part of the message, then look where the answer may lie."""

import re
from collections.abc import Collection, Generator
from typing import Any

from docs_assistant.agents.builtin import Call, Script, Step
from docs_assistant.agents.docs import continuation, personal, recalling
from docs_assistant.agents.docs.lookups import Search
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.library.query import Question
from docs_assistant.records.answer import Answer, Forgotten, Pending
from docs_assistant.records.reasons import Kind, Reason, Status
from docs_assistant.records.statement import LIKELY, POSSIBLE, SURE
from docs_assistant.understanding.interpretation import GOING_ON, PERSONAL, Intent

Attempt = Generator[Step, Any, Answer | None]
"""Part of a script that may come to nothing."""


def respond(turn: DocsTurn, tools: Collection[str]) -> Script:
    """`tools` names those that are on offer. A request to forget has been seen to already, where it can be."""
    meant = turn.interpretation
    if meant.has(Intent.FORGET) and not turn.memory and meant.asks < LIKELY:
        is_version = turn.version and meant.every(Intent.FORGET)[0].topic == "version"
        if is_version or not turn.is_for_the_docs(request := meant.text(Intent.FORGET) or ""):
            return Answer(reason=Reason.VERSION_IS_STATE if is_version else Reason.NO_LASTING_MEMORY)
        return (yield from _from_docs(turn, Question(request)))
    if meant.has(Intent.VERSION_UNKNOWN):
        return Answer(reason=Reason.VERSION_AWAITED)
    if turn.thread and any(map(meant.has, GOING_ON)):
        return continuation.answer(turn)

    noted = yield from _note_version(turn, tools)
    if noted and noted.reason is Reason.VERSION_NOT_COVERED:
        return noted
    noted = (yield from _remember(turn, tools)) or noted
    if turn.question is None or (noted and noted.reason is Reason.FACT_REFUSED):
        return noted or _acknowledgement(turn)
    answer = yield from _answer(turn, turn.question)
    if noted and noted.reason is Reason.VERSION_UNSURE and turn.version and answer.version_note:
        return noted if meant.has(Intent.VERSION_CLAIM) else answer  # the answer is for what may be the wrong one
    return answer if _was_asked_for(turn, answer) else noted or _acknowledgement(turn)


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


def _answer(turn: DocsTurn, question: Question) -> Script:
    """Memory comes first only for what is plainly about the user or the past. In doubt, a good passage wins."""
    meant = turn.interpretation
    if meant.has(Intent.ABOUT_OWN_VERSION):
        return _own_version(turn)
    if meant.has(Intent.ABOUT_NEWEST_VERSION) and (newest := turn.library.versions.newest):
        return Answer(reason=Reason.NEWEST_VERSION, version=newest)
    is_personal = meant.confidence(*PERSONAL)
    if is_personal >= LIKELY and (known := (yield from _from_memory(turn, is_doubtful=is_personal < SURE))):
        return known
    if meant.confidence(Intent.ABOUT_PAST, Intent.DIGEST) >= SURE:
        return Answer(reason=Reason.NOT_REMEMBERED)

    from_docs = yield from _from_docs(turn, question)
    if is_personal >= SURE and (near := personal.near_miss(turn.told)):
        return near
    if from_docs.status is Status.ANSWERED or meant.question is None:
        return from_docs
    if POSSIBLE <= is_personal < LIKELY and (known := (yield from _from_memory(turn, is_doubtful=True))):
        return known
    if is_personal < POSSIBLE and turn.memory and (known := (yield from _last_resort(turn, from_docs))):
        return known
    if is_personal < LIKELY:
        return from_docs
    is_about_self = meant.confidence(Intent.ABOUT_SELF, Intent.ABOUT_PROFILE) >= is_personal / 2
    if is_about_self and from_docs.status is not Status.NEEDS_VERSION and (near := personal.near_miss(turn.told)):
        return near
    if is_personal < SURE or (from_docs.status is Status.UNCERTAIN and not turn.is_gap):
        return from_docs
    return Answer(reason=Reason.NEVER_TOLD if is_about_self else Reason.NOT_REMEMBERED)


def _from_memory(turn: DocsTurn, *, is_doubtful: bool) -> Attempt:
    meant = turn.interpretation
    likeliest = max(PERSONAL, key=meant.confidence)
    if likeliest is Intent.DIGEST:
        return (yield from recalling.digest(turn))
    if likeliest is Intent.ABOUT_PAST:
        recalled = yield from recalling.exchange(turn, is_doubtful=is_doubtful)
        if recalled and (recalled.recollections[0].was_question or recalled.reason is Reason.NOTE_RECALLED):
            return recalled
        return personal.answer((yield from personal.from_facts(turn)), SURE) or recalled  # which may be newer

    turn.told = yield from personal.from_facts(turn)
    if likeliest is Intent.ABOUT_PROFILE:
        return personal.profile(turn.told)
    if known := personal.answer(turn.told):
        return known
    said = yield from personal.from_messages(turn, (yield from recalling.earlier(turn)))
    turn.told += said
    return personal.answer(said) or (yield from recalling.note(turn))


def _last_resort(turn: DocsTurn, from_docs: Answer) -> Attempt:
    """For a question that the docs may not answer: a fact or a note that plainly does. Never an old conversation."""
    if from_docs.status is Status.NEEDS_VERSION:
        return None
    known = personal.answer((yield from personal.from_facts(turn)), SURE) if turn.is_gap else None
    return known or (yield from recalling.note(turn))


def _from_docs(turn: DocsTurn, question: Question) -> Script:
    arguments = {"query": question.text, "context": question.context, "version": turn.version_asked_about}
    result = yield Call("search_docs", {name: value for name, value in arguments.items() if value})
    if not turn.lookups or not isinstance(search := turn.lookups[-1], Search):
        return Answer(reason=Reason.VERSION_NOT_COVERED, text=result.refusal or "")
    return search.answer


def _own_version(turn: DocsTurn) -> Answer:
    if turn.version:
        return Answer(reason=Reason.VERSION_RECALLED)
    return Answer(reason=Reason.NO_VERSION_SAVED if turn.library.versions else Reason.NO_VERSIONS)


def _note_version(turn: DocsTurn, tools: Collection[str]) -> Attempt:
    """A saved version is overwritten only by a sure claim."""
    meant = turn.interpretation
    tool = next((name for name in tools if re.fullmatch(r"set_\w+_version", name)), None)
    if not tool or not (claimed := meant.text(Intent.VERSION_CLAIM, POSSIBLE)):
        return None
    version = turn.library.versions.resolve(claimed)
    if not meant.has(Intent.VERSION_CLAIM, SURE) and version != turn.version:
        return (
            Answer(reason=Reason.VERSION_UNSURE, pending=Pending(kind="version", offered=version)) if version else None
        )
    if refusal := (yield Call(tool, {"version": version or claimed})).refusal:
        return Answer(reason=Reason.VERSION_NOT_COVERED, text=refusal)
    return Answer(reason=Reason.VERSION_SAVED)


def _remember(turn: DocsTurn, tools: Collection[str]) -> Attempt:
    if "remember" not in tools or not (fact := turn.interpretation.text(Intent.REMEMBER)):
        return None
    if refusal := (yield Call("remember", {"fact": fact[0].upper() + fact[1:]})).refusal:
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
