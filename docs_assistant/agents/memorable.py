"""Which events are worth remembering, and which facts are learned from them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from typing import Any

from google.adk.events import Event, get_active_events
from google.genai import types

from docs_assistant import wording
from docs_assistant.agents.events import answer_in, plain, typed_text
from docs_assistant.memory.episodes import Episode, episode_id
from docs_assistant.records import names, stored
from docs_assistant.records.answer import Answer
from docs_assistant.records.reasons import Kind
from docs_assistant.records.statement import LIKELY, Statement
from docs_assistant.understanding.interpretation import Interpretation, Situation

Read = Callable[[str, Situation], Interpretation]


def episodes(
    events: Sequence[Event], session_id: str, metadata: dict[str, Any], read: Read, known: Collection[str] = ()
) -> list[tuple[Episode, list[Statement]]]:
    """The episodes whose ids are `known` are left out, and their messages not read again."""
    turns = groupby(get_active_events(list(events)), lambda event: event.invocation_id or event.id)
    return [each for _, turn in turns for each in _of_turn(list(turn), session_id, metadata, read, known)]


def _of_turn(
    turn: list[Event], session_id: str, metadata: dict[str, Any], read: Read, known: Collection[str]
) -> Iterator[tuple[Episode, list[Statement]]]:
    answers = {event.id: answer for event in turn if (answer := answer_in(event))}
    ending = next(reversed(answers.values()), None)
    kind = ending.reason.kind if ending else Kind.ADVICE
    if any((event.custom_metadata or {}).get(names.OFF_THE_RECORD) for event in turn):
        return
    has_recalled = False
    for event in turn:
        has_recalled |= any(map(_holds_memories, event.get_function_responses()))
        text = typed_text(event.content).strip()
        if (
            not text
            or not event.content
            or event.partial
            or event.error_code
            or episode_id(session_id, event.id) in known
        ):
            continue
        if event.author == "user":
            role = "user"
            text, stated = (text, []) if kind is Kind.COMMAND else _told(text, turn, ending, read)
            is_worth_keeping = bool(stated) or (bool(text) and kind not in (Kind.RECALL, Kind.FORGETTING))
        else:
            role, stated = event.content.role or "model", []
            answer = answers.get(event.id)
            text = _without_asides(text, answer) if answer else text
            is_worth_keeping = kind in (Kind.ADVICE, Kind.COMMAND) and not has_recalled and bool(text)
        if is_worth_keeping:
            basis = answers[event.id].basis if event.id in answers else None
            episode = Episode(
                id=episode_id(session_id, event.id),
                session_id=session_id,
                event_id=event.id,
                invocation_id=event.invocation_id,
                author=event.author,
                role=role,
                text=text,
                at=event.timestamp,
                metadata=metadata | (stored.basis_as_metadata(basis) if basis else {}),
            )
            yield episode, stated


def _told(message: str, turn: list[Event], ending: Answer | None, read: Read) -> tuple[str, list[Statement]]:
    """What is remembered of a message, and its facts. A private detail or a request to forget is left out."""
    meant = read(message, Situation(ending.product, follows_fact=ending.has_facts) if ending else Situation())
    given = [(call.args or {}).get("fact") for event in turn for call in event.get_function_calls()]
    # A fact that was given on purpose is stored already.
    stated = [each for each in meant.statements if not any(each.text.lower() in str(one).lower() for one in given)]
    is_forgetting = ending and (ending.forgotten or ending.to_forget or ending.reason.kind is Kind.FORGETTING)
    if not is_forgetting and not (ending and ending.is_private):
        return message, stated
    stated = [each for each in stated if not is_forgetting or (each.is_change and not each.points_back)]
    question = meant.question if meant.asks >= LIKELY else None
    return ". ".join(filter(None, (*(each.text for each in stated), question))), stated


def _without_asides(reply: str, answer: Answer) -> str:
    """What a reply says of a fact, a new version or something forgotten must not be recalled as advice."""
    return reply.removesuffix(wording.asides(answer)).strip()


def _holds_memories(result: types.FunctionResponse) -> bool:
    data = plain(result.response or {}) if result.name == "load_memory" else {}
    found = data.get("result")
    return bool(data.get("recent_questions") or (isinstance(found, dict) and found.get("memories")))
