"""Which events are worth remembering, and which facts are learned from them."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from google.adk.events import Event, get_active_events
from google.genai import types

from docs_assistant.agents.events import answer_in, plain, typed_text
from docs_assistant.memory.episodes import Episode, episode_id
from docs_assistant.records import names, stored
from docs_assistant.records.reasons import Kind
from docs_assistant.records.statement import Statement
from docs_assistant.text.strings import identifier

StatementsOf = Callable[[str], Sequence[Statement]]
"""Gives the facts in a user's message."""


def episodes(
    events: Sequence[Event], session_id: str, metadata: dict[str, Any], statements_of: StatementsOf
) -> list[tuple[Episode, list[Statement]]]:
    turns = groupby(get_active_events(list(events)), lambda event: event.invocation_id or event.id)
    return [each for _, turn in turns for each in _of_turn(list(turn), session_id, metadata, statements_of)]


def _of_turn(
    turn: list[Event], session_id: str, metadata: dict[str, Any], statements_of: StatementsOf
) -> Iterator[tuple[Episode, list[Statement]]]:
    answers = {event.id: answer for event in turn if (answer := answer_in(event))}
    kind = next((answer.reason.kind for answer in reversed(answers.values())), Kind.ADVICE)
    if kind is Kind.FORGETTING or any((event.custom_metadata or {}).get(names.OFF_THE_RECORD) for event in turn):
        return
    has_recalled = False
    for event in turn:
        has_recalled |= any(map(_holds_memories, event.get_function_responses()))
        text = typed_text(event.content).strip()
        if not text or not event.content or event.partial or event.error_code:
            continue
        if event.author == "user":
            role, stated = "user", [] if kind is Kind.COMMAND else _without_version(statements_of(text), turn)
            is_worth_keeping = kind is not Kind.RECALL or bool(stated)
        else:
            role, stated = event.content.role or "model", []
            is_worth_keeping = kind in (Kind.ADVICE, Kind.COMMAND) and not has_recalled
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


def _holds_memories(result: types.FunctionResponse) -> bool:
    found = plain(result.response or {}).get("result") if result.name == "load_memory" else None
    return isinstance(found, dict) and bool(found.get("memories"))


def _without_version(statements: Sequence[Statement], turn: list[Event]) -> list[Statement]:
    """A version that the turn saved is state, and a fact that repeated it would go stale."""
    calls = " ".join(call.name or "" for event in turn for call in event.get_function_calls())
    products = "|".join(re.findall(r"\bset_(\w+)_version\b", calls))
    is_version = re.compile(rf"(?:^|{products})_*(?:version_|v)?\d+(?:_|$)")
    return [each for each in statements if not (products and is_version.search(identifier(each.value)))]
