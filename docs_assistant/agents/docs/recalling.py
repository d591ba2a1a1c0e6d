"""The built-in model's answers from earlier conversations, and from the user's and the team's notes."""

import time
from collections.abc import Generator
from typing import Any

from docs_assistant.agents.builtin import Call, Step, awaited
from docs_assistant.agents.docs import memory_results, recollection
from docs_assistant.agents.docs.recollection import RecalledExchange
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.memory import periods
from docs_assistant.records.answer import Answer, Recollection
from docs_assistant.records.reasons import Reason
from docs_assistant.records.statement import LIKELY, POSSIBLE, SURE
from docs_assistant.text import words
from docs_assistant.text.strings import one_line
from docs_assistant.understanding import referring, syntax

_LATEST_EPISODES = 12
_DIGESTED_EPISODES = 200
_MOST_IN_DIGEST = 12


def earlier(turn: DocsTurn) -> Generator[Step, Any, list[RecalledExchange]]:
    """What memory finds for the question, its latest exchanges, and this session's. Oldest first."""
    question = turn.interpretation.question or ""
    if turn.recalled_exchanges is None:
        yield Call("load_memory", {"query": question if turn.memory else f"{question} {_in_every_citation(turn)}"})
    period = periods.find(question, time.time())
    latest = yield from awaited(memory_results.latest(turn, _LATEST_EPISODES, period))
    found = recollection.merged(turn.recalled_exchanges or [], latest)
    return recollection.firsthand(recollection.with_this_session(found, turn.history), turn.resources.interpreter)


def exchange(turn: DocsTurn, *, is_doubtful: bool) -> Generator[Step, Any, Answer | None]:
    """A question that may be one for these docs is answered from no conversation about others."""
    exchanges = yield from earlier(turn)
    if is_doubtful:
        exchanges = [each for each in exchanges if each.is_note or turn.library.is_called(each.product)]
    question = turn.interpretation.question or ""
    period = periods.find(question, time.time())
    said = [each for each in exchanges if not each.is_note and not is_doubtful]
    asks_for_first = syntax.places_in(question) == [1]
    if not referring.subject_terms(period.rest if period else question):  # "what was your last answer?"
        return said[0 if asks_for_first else -1].as_answer() if said else None
    least = SURE if is_doubtful else LIKELY
    found, chance = _meant(turn, exchanges, least)
    if found and chance >= least:
        return found.as_answer()
    guess = (
        said[0] if said and asks_for_first else found if chance >= (POSSIBLE + LIKELY) / 2 and found in said else None
    )
    answer = guess.as_answer() if guess else None
    return answer.but(reason=Reason.UNSURE_RECALL) if answer and not answer.outdated else None


def _meant(turn: DocsTurn, exchanges: list[RecalledExchange], least: float) -> tuple[RecalledExchange | None, float]:
    """What a teammate writes must not displace the user's own conversation, unless a note is what they ask for."""
    question, interpreter = turn.interpretation.question or "", turn.resources.interpreter
    found, chance = recollection.best(exchanges, question, interpreter)
    if found and found.shared and "note" not in words.terms(question):
        own, own_chance = recollection.best([each for each in exchanges if not each.shared], question, interpreter)
        if own_chance >= least:
            return own, own_chance
    return found, chance


def note(turn: DocsTurn) -> Generator[Step, Any, Answer | None]:
    question = turn.interpretation.question or ""
    notes = yield from awaited(memory_results.notes(turn, question))
    found, chance = recollection.best(notes, question, turn.resources.interpreter)
    return found.as_answer() if found and chance >= SURE else None


def digest(turn: DocsTurn) -> Generator[Step, Any, Answer | None]:
    """Each thing that was asked or said, once, the latest first. A single exchange is given whole."""
    exchanges = yield from earlier(turn)
    if turn.memory:
        period = periods.find(turn.interpretation.question or "", time.time())
        exchanges = yield from awaited(memory_results.latest(turn, _DIGESTED_EPISODES, period))
        exchanges = recollection.with_this_session(exchanges, [] if period else turn.history)
    worth_listing = [each for each in exchanges if each.message and not each.is_note and each.is_of_substance]
    latest = {each.message.casefold(): each for each in worth_listing}
    distinct = [each for each in worth_listing[::-1] if each is latest[each.message.casefold()]]
    if len(distinct) < 2:
        return distinct[0].as_answer() if distinct else None
    listed = distinct[:_MOST_IN_DIGEST]
    return Answer(
        reason=Reason.DIGEST,
        recollections=tuple(Recollection(said=one_line(each.message), on=each.on, page=each.page) for each in listed),
        recalled=tuple(name for each in listed for name in each.ids),
        left_out=len(distinct) - len(listed),
    )


def _in_every_citation(turn: DocsTurn) -> str:
    """ADK's own memory matches whole words only, so "what did we talk about?" alone would find nothing. A cited reply
    holds its page's extension, however it is worded."""
    extensions = sorted({page.path.rpartition(".")[2] for page in turn.library.pages()})
    return " ".join([turn.library.name, *extensions])
