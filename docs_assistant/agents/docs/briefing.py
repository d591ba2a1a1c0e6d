"""What goes with a question into a chat model's request: the user's version and facts, and the best passages."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import replace

from docs_assistant import wording
from docs_assistant.agents import memory_tools
from docs_assistant.agents.chat import results
from docs_assistant.agents.chat.reference_data import Reference
from docs_assistant.agents.docs import memory_results, rivals
from docs_assistant.agents.docs.lookups import Search
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.errors import InputError
from docs_assistant.library.questions.query import Question
from docs_assistant.providers.traits import Traits
from docs_assistant.records.statement import POSSIBLE
from docs_assistant.text.strings import day, listed
from docs_assistant.understanding.interpretation import Intent

_MOST_OTHERS_NAMED = 40
_ASIDE_TOKENS = 700
"""For a message that seems to ask the docs nothing. It gets some passages, since the model may read it better."""


async def reference(turn: DocsTurn, traits: Traits) -> Reference:
    facts, about = await memory_tools.facts_about_user(turn), list(_about(turn))
    if await memory_results.has_shared_note(turn):
        about.append("A note of the team's bears on the question, and load_memory gives it. Say that it is the team's.")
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

    return _with_verified(turn, Reference(about, facts, passages))


def _with_verified(turn: DocsTurn, reference: Reference) -> Reference:
    """Without its author's name, which is added to the reply afterwards, so that `erase` can find it."""
    if not (standing := turn.verified.standing):
        return reference
    verified = standing.verified
    about = {
        "question": verified.question,
        "source": ", ".join(f"{each.citation.page}:{each.citation.line}" for each in standing.excerpts),
        "stale": wording.why_stale(standing.stale) if standing.stale else "",
    }
    text = "\n\n".join(filter(None, [verified.text, *(each.text for each in verified.sources)]))
    return replace(reference, verified=text, about_verified=about)


def _about(turn: DocsTurn) -> Iterator[str]:
    library = turn.library
    yield f"Today is {day(time.time())}. The product is {library.name}."
    if library.versions.known:
        yield f"Its docs cover {library.versions.summary}."
    if turn.version and (turn.docs.has_several or not turn.state.get(library.version_key)):
        yield f"The user's saved version is {turn.version}."
    if lacking := library.why_not_here(version := _version(turn)):
        yield f"{lacking} The passages are for {library.standing_in_for(version)}. Say so."
    if others := [each.name for each in turn.docs if each is not library]:
        yield f"There are also docs for {listed(others[:_MOST_OTHERS_NAMED])}."
    if turn.upgrade and library.versions:
        yield "The message seems to ask what changed between versions, which list_changes gives."
    if turn.verified.needs_version:
        yield "The answer depends on the user's version, which is unknown."
    if turn.wants_next_best:
        yield "The user says that the last answer was wrong. That is reported. These are the next best passages."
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
    if (judged := turn.judged) and turn.wants_next_best:
        found = rivals.search(turn.picks, Question(judged.answers[0].query), version, turn.asker, for_chat_model=True)
        left = [each for each in (*found.shown, *found.further) if not judged.has_offered(each, with_lists=False)]
        return replace(found, shown=left[:1], further=left[1:])
    if turn.goes_on:
        question = Question(turn.thread[0].query, followed_pages=tuple(each.page for each in turn.thread[-1].citations))
    return rivals.search(turn.picks, question, version, turn.asker, for_chat_model=True)


def _may_ask_the_docs(turn: DocsTurn) -> bool:
    meant = turn.interpretation
    is_waiting = meant.question is None and turn.question is not None
    return (
        meant.has(Intent.DOCS_QUESTION, POSSIBLE)
        or is_waiting
        or bool(turn.piped)
        or turn.goes_on
        or turn.wants_next_best
    )
