"""The built-in model as the docs agent: act on each part of the message, then look where the answer may lie."""

import re
from collections.abc import Collection, Generator
from datetime import date

from docs_assistant.agents.builtin import Call, Result, Script
from docs_assistant.agents.docs import continuation, recollection
from docs_assistant.agents.docs.lookups import Search
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.library.query import Question
from docs_assistant.memory.facts import Match
from docs_assistant.records.answer import Answer, Recollection
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.understanding.interpretation import LIKELY, POSSIBLE, Intent

Attempt = Generator[Call, Result, Answer | None]
"""Part of a script that may come to nothing."""

_MOST_FACTS = 3


def respond(turn: DocsTurn, tools: Collection[str]) -> Script:
    """`tools` names those that are on offer."""
    meant = turn.interpretation
    if (doomed := meant.text(Intent.FORGET)) is not None:
        return (yield from _forget(turn, tools, doomed))
    if meant.has(Intent.VERSION_UNKNOWN):
        return Answer(reason=Reason.VERSION_AWAITED)

    if any(map(meant.has, (Intent.MORE, Intent.CHOICE, Intent.EXAMPLE))):
        return continuation.answer(turn)

    version_tool = next((name for name in tools if re.fullmatch(r"set_\w+_version", name)), None)
    claimed = meant.text(Intent.VERSION_CLAIM) if version_tool else None
    if version_tool and claimed:
        version = turn.library.versions.resolve(claimed) or claimed
        if refusal := (yield Call(version_tool, {"version": version})).refusal:
            return Answer(reason=Reason.VERSION_NOT_COVERED, text=refusal)
    elif fact := meant.text(Intent.REMEMBER):
        return (yield from _remember(turn, tools, fact))

    if turn.question is None:
        return Answer(reason=Reason.VERSION_SAVED) if claimed else _acknowledgement(turn)
    if meant.has(Intent.ABOUT_OWN_VERSION):
        return _own_version(turn)
    answer = yield from _answer(turn, turn.question)
    # In "We run 2.x, on the new build machines", what is left over was never a question.
    is_aside = claimed and meant.confidence(Intent.DOCS_QUESTION) == POSSIBLE
    if is_aside and answer.status in (Status.NOTED, Status.NOT_FOUND):
        return Answer(reason=Reason.VERSION_SAVED)
    return answer


def _answer(turn: DocsTurn, question: Question) -> Script:
    """Facts, then earlier conversations, then the docs, each as far as the message points there."""
    meant = turn.interpretation
    if known := _from_facts(turn):
        return known
    if meant.has(Intent.ABOUT_PAST, POSSIBLE):
        least = recollection.RELATED if meant.has(Intent.ABOUT_PAST, LIKELY) else recollection.CLOSE
        if recalled := (yield from _from_memory(turn, least)):
            return recalled
        if meant.has(Intent.ABOUT_PAST):
            return Answer(reason=Reason.NOT_REMEMBERED)

    from_docs = yield from _from_docs(turn, question)
    is_about_self = meant.has(Intent.ABOUT_SELF)
    is_a_miss = from_docs.status is Status.NOT_FOUND or (from_docs.status is Status.UNCERTAIN and is_about_self)
    if not is_a_miss or meant.question is None:
        return from_docs
    if meant.may_be(Intent.STATEMENT):
        return _acknowledgement(turn)
    if (is_about_self or turn.memory) and (told := (yield from _from_memory(turn, recollection.PLAIN, told_only=True))):
        return told
    return Answer(reason=Reason.NEVER_TOLD) if is_about_self else from_docs


def _from_docs(turn: DocsTurn, question: Question) -> Script:
    version = turn.interpretation.text(Intent.VERSION_MENTION)
    arguments = {"query": question.text, "context": question.context, "version": version}
    result = yield Call("search_docs", {name: value for name, value in arguments.items() if value})
    if not turn.lookups or not isinstance(search := turn.lookups[-1], Search):
        return Answer(reason=Reason.VERSION_NOT_COVERED, text=result.refusal or "")
    return search.answer


def _from_facts(turn: DocsTurn) -> Answer | None:
    meant, facts = turn.interpretation, turn.facts or []
    if meant.has(Intent.ABOUT_ADVICE) or not meant.has(Intent.ABOUT_SELF, POSSIBLE):
        return None
    if not meant.has(Intent.ABOUT_PROFILE):
        fitting = [each for each in facts if _fits(each, is_asked_for=meant.has(Intent.ABOUT_SELF, LIKELY))]
        facts = [each for each in fitting if each.relevance > fitting[0].relevance - 0.12][:_MOST_FACTS]
    if not facts:
        return None
    told = tuple(Recollection(said=each.fact.text, on=str(date.fromtimestamp(each.fact.made_at))) for each in facts)
    return Answer(reason=Reason.FACT_RECALLED, recollections=told, recalled=tuple(each.fact.id for each in facts))


def _fits(match: Match, *, is_asked_for: bool) -> bool:
    """Where the question is not plainly about the user, a fact must account for every word of it."""
    return (match.coverage >= 0.5 or match.relevance > 0.75) if is_asked_for else match.coverage == 1


def _from_memory(turn: DocsTurn, least: float, *, told_only: bool = False) -> Attempt:
    question = turn.interpretation.question or ""
    if turn.recalled_exchanges is None:
        yield Call("load_memory", {"query": question if turn.memory else f"{question} {_in_every_citation(turn)}"})
    exchanges = recollection.with_this_session(turn.recalled_exchanges or [], turn.history)
    if told_only:
        exchanges = recollection.statements_among(exchanges, turn.interpretation)
    found = recollection.best(exchanges, turn.interpretation, turn.resources, least)
    return found.as_answer() if found else None


def _in_every_citation(turn: DocsTurn) -> str:
    """ADK's own memory matches whole words only, so "what did we talk about?" alone would find nothing. A cited reply
    holds its page's extension, however it is worded."""
    extensions = sorted({page.path.rpartition(".")[2] for page in turn.library.pages()})
    return " ".join([turn.library.site.product, *extensions])


def _own_version(turn: DocsTurn) -> Answer:
    if turn.version:
        return Answer(reason=Reason.VERSION_RECALLED)
    return Answer(reason=Reason.NO_VERSION_SAVED if turn.library.versions else Reason.NO_VERSIONS)


def _remember(turn: DocsTurn, tools: Collection[str], fact: str) -> Script:
    if "remember" not in tools:
        return _acknowledgement(turn)
    if refusal := (yield Call("remember", {"fact": fact[0].upper() + fact[1:]})).refusal:
        return Answer(reason=Reason.FACT_REFUSED, text=refusal)
    return Answer(reason=Reason.FACT_SAVED)


def _forget(turn: DocsTurn, tools: Collection[str], doomed: str) -> Script:
    if turn.version and turn.interpretation.has(Intent.FORGET_VERSION):
        return Answer(reason=Reason.VERSION_IS_STATE)
    if "forget" not in tools:
        return Answer(reason=Reason.NO_LASTING_MEMORY)
    result = yield Call("forget", {"text": doomed or "".join(each.message[:1000] for each in turn.history[-1:])})
    # Only a refusal comes back here. Otherwise `confirm_forgetting` ends the turn, as it does for every model.
    return Answer(reason=Reason.FORGET_REFUSED, text=result.refusal or "")


def _acknowledgement(turn: DocsTurn) -> Answer:
    if turn.interpretation.has(Intent.SMALL_TALK):
        return Answer(reason=Reason.SMALL_TALK)
    return Answer(reason=Reason.STATEMENT if turn.is_remembered else Reason.STATEMENT_NOT_KEPT)
