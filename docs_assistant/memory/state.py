"""Seeing and removing what the agents keep as state."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.errors import InputError
from docs_assistant.memory import sessions
from docs_assistant.memory.store import Memory

StateScope = Literal["session", "user", "app"]


@dataclass(frozen=True)
class StateItem:
    key: str
    value: Any
    scope: StateScope
    app: str
    session_id: str | None = None


async def items(memory: Memory, user: str, apps: Sequence[str], session_prefix: str | None) -> list[StateItem]:
    """The user's and the apps' state, and that of one session: the latest, unless one is named."""
    if session_prefix:
        session: adk.StoredSession | None = await sessions.find(memory, user, apps, session_prefix)
    else:
        session = await sessions.latest(memory, user, apps)
    places: list[tuple[StateScope, str, str | None]] = [("session", session.app, session.id)] if session else []
    places += [("user", app, None) for app in apps]
    places += [("app", app, None) for app in apps]

    def read(connection: Connection) -> list[StateItem]:
        return [
            StateItem(key, value, scope, app, session_id)
            for scope, app, session_id in places
            for key, value in sorted(adk.read_state(connection, _row(scope, app, user, session_id)).items())
        ]

    return await memory.read(read)


async def unset(
    memory: Memory, user: str, apps: Sequence[str], session_prefix: str | None, key: str
) -> list[StateItem]:
    """Remove a key, and its past values from stored state changes. `user:` may be left off it."""
    present = await items(memory, user, apps, session_prefix)
    found = [each for each in present if each.key == key] or [each for each in present if each.key == f"user:{key}"]
    if not found:
        raise InputError(f"There is no key {key!a}. `state show` lists them.")
    for item in found:
        await memory.destroy(user, _remove, user, item)
    return found


def _remove(connection: Connection, user: str, item: StateItem) -> None:
    def without_key(state: adk.Json) -> adk.Json:
        return {key: value for key, value in state.items() if key != item.key}

    adk.edit_state(connection, _row(item.scope, item.app, user, item.session_id), without_key)
    for event in adk.events_mentioning(connection, item.app, user="" if item.scope == "app" else user):
        if item.session_id in (None, event.session) and item.key in event.state_delta:
            adk.write_event(connection, event.with_state_delta(without_key(event.state_delta)))


def _row(scope: StateScope, app: str, user: str, session_id: str | None) -> adk.StateRow:
    if session_id is not None:
        return adk.StateRow.of_session(app, user, session_id)
    return adk.StateRow.of_user(app, user) if scope == "user" else adk.StateRow.of_app(app)
