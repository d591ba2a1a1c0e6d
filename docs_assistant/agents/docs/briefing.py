"""What goes with a question into a chat model's request: the user's version and facts, and the best passages."""

import asyncio
import time
from collections.abc import Iterator

from docs_assistant.agents import memory_tools
from docs_assistant.agents.chat import results
from docs_assistant.agents.chat.reference_data import Reference
from docs_assistant.agents.docs import lookups
from docs_assistant.agents.docs.lookups import Search
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.errors import InputError
from docs_assistant.library.query import Question
from docs_assistant.providers.traits import Traits
from docs_assistant.records.statement import POSSIBLE
from docs_assistant.text.strings import day, listed
from docs_assistant.understanding.interpretation import GOING_ON, Intent

_ASIDE_TOKENS = 700
"""For a message that seems to ask the docs nothing. It gets some passages, since the model may read it better."""


async def reference(turn: DocsTurn, traits: Traits) -> Reference:
    facts, about = await memory_tools.facts_about_user(turn), list(_about(turn))
    version = _version(turn)
    try:
        if version not in turn.first_searches:
            turn.first_searches[version] = await asyncio.to_thread(_look_up, turn, version)
            turn.lookups.append(turn.first_searches[version])
    except InputError as error:  # the docs no longer cover the saved version
        return Reference([*about, str(error)], facts)
    search, is_aside = turn.first_searches[version], not _may_ask_the_docs(turn)
    if not search.passages:
        about.append("The search found no passage.")

    def passages(room: int) -> Iterator[dict[str, str]]:
        offered = search.offered(min(room, _ASIDE_TOKENS) if is_aside else room, heeds_cautions=traits.calls_tools)
        return map(results.for_model, offered)

    return Reference(about, facts, passages)


def _about(turn: DocsTurn) -> Iterator[str]:
    library = turn.library
    yield f"Today is {day(time.time())}. The product is {library.site.product}."
    if library.versions.known:
        yield f"Its docs cover {listed(library.versions.known)}."
    if library.is_partly_read:
        yield "Only a part of its docs has been read so far."
    if not turn.is_remembered:
        yield "This message is not kept in lasting memory by itself."


def _version(turn: DocsTurn) -> str | None:
    meant = turn.interpretation
    named = meant.text(Intent.VERSION_MENTION) or meant.text(Intent.VERSION_CLAIM)
    return turn.library.versions.resolve(named or "") or turn.version


def _look_up(turn: DocsTurn, version: str | None) -> Search:
    question = turn.question or Question("" if turn.forgetting else turn.message)
    if _goes_on(turn):
        question = Question(turn.thread[0].query, followed_pages=tuple(each.page for each in turn.thread[-1].citations))
    return lookups.search(turn.library, question, version, for_chat_model=True)


def _goes_on(turn: DocsTurn) -> bool:
    return bool(turn.thread) and any(map(turn.interpretation.has, GOING_ON))


def _may_ask_the_docs(turn: DocsTurn) -> bool:
    meant = turn.interpretation
    is_waiting = meant.question is None and turn.question is not None
    return meant.has(Intent.DOCS_QUESTION, POSSIBLE) or is_waiting or bool(turn.piped) or _goes_on(turn)
