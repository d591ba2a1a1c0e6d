"""Deleting a session, a state key or a whole user."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from docs_assistant.database.core import run
from docs_assistant.memory import (
    blanking,
    episodes,
    facts,
    scopes,
    summaries,
    tombstones,
    transcripts,
    vectors,
    wordindex,
)
from docs_assistant.memory.schema import SCOPED_TABLES
from docs_assistant.memory.tombstones import Phrases
from docs_assistant.memory.transcripts import Json

AUTHOR_FIELD = "added_by"
"""Where a value in `app:` state names the user who made it."""


def delete_sessions(
    connection: Connection, user: str, app: str, session_ids: Sequence[str], now: float, *, with_facts: bool
) -> Counter[str]:
    """With their episodes and summaries, and the copies that other sessions recalled."""
    scope = scopes.claim(connection, app, user)
    doomed = {n: each for name in session_ids for n, each in episodes.of_session(connection, scope, name).items()}
    known = facts.every(connection, scope, history=True) if with_facts else []
    fact_ids = [fact.id for fact in known if fact.session_id in session_ids and facts.REPEATED not in fact.metadata]
    episodes.remove(connection, scope, doomed)
    facts.remove(connection, scope, fact_ids)
    ids = [each.id for each in doomed.values()]
    tombstones.bury(connection, scope, ids, Phrases(()), now)
    for name in session_ids:
        ids += [event.id for event in transcripts.events(connection, user, app, name)]  # as process memory names them
        summaries.remove(connection, scope, name)
        transcripts.delete_session(connection, user, app, name)
    blanking.blank_sessions(connection, user, app, blanking.Targets(Phrases(()), ids={*ids, *fact_ids}))
    return Counter(sessions=len(session_ids), messages=len(doomed), facts=len(fact_ids))


def unset(connection: Connection, user: str, app: str, key: str, session_id: str | None) -> bool:
    """Remove a state key, and its past values from the state changes of the user's events."""
    prefix, _, name = key.partition(":")
    row: tuple[str, ...]
    if prefix == "user":
        row = ("user_states", app, user)
    elif prefix == "app":
        row = ("app_states", app)
    else:
        row, name = ("sessions", app, user, session_id or ""), key
    if not transcripts.exist(connection) or not transcripts.edit_state(connection, lambda s: _without(s, name), *row):
        return False
    for event in transcripts.events_holding(connection, app, ""):
        delta = event.data.get("actions", {}).get("state_delta", {})
        is_covered = prefix == "app" or (event.user == user and (prefix == "user" or event.session == session_id))
        if key in delta and is_covered:
            actions = event.data["actions"] | {"state_delta": _without(delta, key)}
            transcripts.rewrite(connection, event, event.data | {"actions": actions})
    return True


def erase(connection: Connection, user: str, apps: Sequence[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for app in apps:
        scope = scopes.claim(connection, app, user)
        wordindex.remove_all(connection, scope)
        vectors.remove_all(connection, scope)
        for table in SCOPED_TABLES:
            deleted = run(connection, f"DELETE FROM {table} WHERE scope = :scope", scope=scope.id).rowcount
            counts[table.removeprefix("assistant_").replace("episodes", "messages")] += deleted
        run(connection, "DELETE FROM assistant_scopes WHERE id = :scope", scope=scope.id)
        if not transcripts.exist(connection):
            continue
        for table in ("events", "sessions", "user_states"):
            delete = f"DELETE FROM {table} WHERE app_name = :app AND user_id = :user"
            counts[table] += run(connection, delete, app=app, user=user).rowcount
        transcripts.edit_state(connection, lambda state: _unsigned(state, user), "app_states", app)
        for event in transcripts.events_holding(connection, app, AUTHOR_FIELD):
            if (data := _unsigned(event.data, user)) != event.data:
                transcripts.rewrite(connection, event, data)
    return counts


def _without(state: Json, key: str) -> Json:
    return {name: value for name, value in state.items() if name != key}


def _unsigned(value: Any, user: str) -> Any:
    if isinstance(value, dict):
        return {key: _unsigned(item, user) for key, item in value.items() if (key, item) != (AUTHOR_FIELD, user)}
    return [_unsigned(item, user) for item in value] if isinstance(value, list) else value
