"""The built-in model's answers from what the user has said of themselves."""

from collections.abc import Generator
from typing import Any

from docs_assistant.agents import memory_tools
from docs_assistant.agents.builtin import Step, awaited
from docs_assistant.agents.docs.recollection import RecalledExchange, Told
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.memory.matching import Match
from docs_assistant.records.answer import Answer, Recollection
from docs_assistant.records.names import BLANK
from docs_assistant.records.reasons import Reason
from docs_assistant.records.statement import LIKELY, POSSIBLE, SURE
from docs_assistant.text import words
from docs_assistant.text.shortening import with_only
from docs_assistant.text.strings import day

_MOST_SHOWN = 3
_MOST_IN_PROFILE = 12
_MESSAGES_READ = 8


def from_facts(turn: DocsTurn) -> Generator[Step, Any, list[Told]]:
    return [_told(each) for each in (yield from awaited(memory_tools.facts_about_user(turn)))]


def from_messages(turn: DocsTurn, exchanges: list[RecalledExchange]) -> Generator[Step, Any, list[Told]]:
    """What was not taken as a fact: there is no lasting memory, or it was about somebody else."""
    known = (yield from awaited(turn.memory.facts_of(turn.user, [turn.app], history=True))) if turn.memory else []
    facts = [text.lower() for _, fact in known for text in fact.wordings]
    exchanges = [each for each in exchanges if not each.is_note]
    interpreter, question = turn.resources.interpreter, turn.interpretation.question or ""
    wanted = set(words.terms(question))
    nearest = sorted(enumerate(exchanges), key=lambda each: len(wanted & set(words.terms(each[1].message))))
    found = []
    for at, exchange in nearest[-_MESSAGES_READ:]:
        for part, asks, is_passing in interpreter.things_said(exchange.message):
            is_a_fact = any(each in part.text.lower() or part.text.lower() in each for each in facts)
            if not (is_a_fact or part.only_ends) and BLANK not in part.text and part.text != question:
                meant, near, *_ = interpreter.compare(part.text, question)
                if asks:  # a question says little of whoever asks it
                    meant, near = meant if meant >= SURE else 0, 0
                if is_passing:
                    meant, near = 0, meant + near
                found.append(Told(part.text, part.value, exchange.on, tuple(exchange.ids[:1]), at, meant, near))
    return found


def answer(told: list[Told], least: float = LIKELY) -> Answer | None:
    """Where several may be meant, all are shown, the newest first."""
    meant = sorted((each for each in told if each.meant >= least), key=lambda each: -each.meant)[:_MOST_SHOWN]
    if meant and meant[0].meant >= SURE:
        meant = [each for each in meant if each.meant >= (LIKELY + SURE) / 2]
    return _listing(Reason.FACT_RECALLED, sorted(meant, key=lambda each: -each.at)) if meant else None


def near_miss(told: list[Told]) -> Answer | None:
    """Failing an `answer`. What may be one all the same is given whole."""
    if guessed := answer(told, (POSSIBLE + LIKELY) / 2):
        return guessed.but(reason=Reason.UNSURE_RECALL)
    near = [each for each in told if each.meant >= POSSIBLE or each.near + each.meant >= (LIKELY + SURE) / 2]
    return _listing(Reason.NEAR_MISS, [max(near, key=lambda each: (each.meant, each.at))]) if near else None


def profile(told: list[Told]) -> Answer | None:
    newest = sorted(told, key=lambda each: -each.at)
    return _listing(Reason.FACT_RECALLED, newest[:_MOST_IN_PROFILE], len(newest)) if newest else None


def _listing(reason: Reason, told: list[Told], out_of: int = 0) -> Answer:
    def hint(each: Told) -> str:
        value = set(words.words(each.value))
        return with_only(each.said, set(words.words(each.said)) - value) if value else ""

    recollections = tuple(
        Recollection(said=each.said, on=each.on, hint=hint(each) if reason is Reason.NEAR_MISS else "") for each in told
    )
    recalled = tuple(name for each in told for name in each.ids)
    return Answer(reason=reason, recollections=recollections, recalled=recalled, left_out=max(out_of - len(told), 0))


def _told(match: Match) -> Told:
    fact = match.fact
    return Told(fact.text, fact.value, day(fact.made_at), (fact.id,), fact.made_at, match.relevance, match.nearness)
