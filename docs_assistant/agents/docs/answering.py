"""Where the built-in model looks for the answer to a question: in the docs, in memory, or between two versions."""

from collections.abc import Collection, Generator
from typing import Any

from docs_assistant.agents.builtin import Call, Script, Step
from docs_assistant.agents.docs import personal, recalling
from docs_assistant.agents.docs.lookups import Search
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.agents.docs.upgrading import Comparison
from docs_assistant.library.questions.query import Question
from docs_assistant.records.answer import Answer
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.records.statement import LIKELY, POSSIBLE, SURE
from docs_assistant.understanding.interpretation import PERSONAL, Intent

Attempt = Generator[Step, Any, Answer | None]
"""Part of a script that may come to nothing."""
_MOST_VERSIONS_RECALLED = 20


def answer(turn: DocsTurn, question: Question) -> Script:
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

    from_docs = yield from searched(turn, question)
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


def searched(turn: DocsTurn, question: Question) -> Script:
    arguments = {"query": question.text, "context": question.context, "version": turn.version_asked_about}
    result = yield Call("search_docs", {name: value for name, value in arguments.items() if value})
    if not turn.lookups or not isinstance(search := turn.lookups[-1], Search):
        return Answer(reason=Reason.VERSION_NOT_COVERED, text=result.refusal or "")
    return search.answer


def changes(turn: DocsTurn, tools: Collection[str]) -> Attempt:
    """Where the comparison has nothing on a topic, or no two versions to go by, a search may still find something."""
    if not (upgrade := turn.upgrade) or "list_changes" not in tools:
        return None
    refusal = (yield Call("list_changes", upgrade.as_arguments())).refusal
    if not refusal and isinstance(comparison := turn.lookups[-1], Comparison):
        return comparison.as_answer() if comparison.passages or not upgrade.topic else None
    is_plain = turn.library.versions.known and not upgrade.topic
    return Answer(reason=Reason.NOT_COMPARED, text=refusal or "") if is_plain else None


def _own_version(turn: DocsTurn) -> Answer:
    if turn.version:
        saved = {each: each.saved_version(turn.state) for each in turn.named or turn.docs if each is not turn.library}
        further = tuple(f"{each.name} {version}" for each, version in saved.items() if version)
        return Answer(reason=Reason.VERSION_RECALLED, further_versions=further[:_MOST_VERSIONS_RECALLED])
    return Answer(reason=Reason.NO_VERSION_SAVED if turn.library.versions else Reason.NO_VERSIONS)
