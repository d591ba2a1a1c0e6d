"""Stored sessions and their events: reading, editing and deleting them."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection

from docs_assistant.database.adk.events import Json, StoredEvent
from docs_assistant.database.adk.state import StateRow, edit_state
from docs_assistant.database.adk.tables import COLUMNS, as_time, for_update, has_tables, json_value
from docs_assistant.database.core import is_postgres, run

_OF_SESSION = "app_name = :app AND user_id = :user AND session_id = :session"
_IS_SESSION = "app_name = :app AND user_id = :user AND id = :session"


@dataclass(frozen=True)
class StoredSession:
    app: str
    id: str
    created_at: float
    updated_at: float


def session_counts(connection: Connection) -> dict[str, int]:
    return dict(run(connection, "SELECT user_id, count(*) FROM sessions GROUP BY user_id").all())


def read_sessions(
    connection: Connection, user: str, apps: Sequence[str], limit: int = 2**31 - 1
) -> list[StoredSession]:
    """Newest first."""
    query = """SELECT app_name, id, create_time, update_time FROM sessions WHERE app_name IN :apps AND user_id = :user
        ORDER BY update_time DESC LIMIT :limit"""
    rows = run(connection, query, apps=list(apps), user=user, limit=limit) if has_tables(connection) else ()
    return [StoredSession(app, name, _seconds(made), _seconds(changed)) for app, name, made, changed in rows]


def has_session(connection: Connection, user: str, app: str, session: str) -> bool:
    query = f"SELECT 1 FROM sessions WHERE {_IS_SESSION}"
    return bool(run(connection, query, app=app, user=user, session=session).scalar())


def read_events(
    connection: Connection, user: str, app: str, session: str, *, users_only: bool = False
) -> list[StoredEvent]:
    author = "event_data ->> 'author'" if is_postgres(connection) else "json_extract(event_data, '$.author')"
    condition = f"{_OF_SESSION} AND {author} = 'user'" if users_only else _OF_SESSION
    return _events(connection, condition, app=app, user=user, session=session)


def events_mentioning(connection: Connection, app: str, name: str = "", user: str = "") -> list[StoredEvent]:
    """The events that may hold this ASCII name, as a key or otherwise. The caller must look closer.

    Without a `user`, they are all users', as far as the connected role may see them.
    """
    condition = f"app_name = :app AND CAST(event_data AS TEXT) LIKE :pattern {'AND user_id = :user' if user else ''}"
    return _events(connection, condition, app=app, pattern=f"%{name}%", user=user) if has_tables(connection) else []


def write_event(connection: Connection, event: StoredEvent) -> None:
    """Store an edited event in the place of its original."""
    update = f"UPDATE events SET event_data = {json_value(connection, 'data')} WHERE {_OF_SESSION} AND id = :id"
    where = {"app": event.app, "user": event.user, "session": event.session, "id": event.id}
    run(connection, update, data=json.dumps(event.data, ensure_ascii=False), **where)


def edit_event(connection: Connection, seen: StoredEvent, edit: Callable[[StoredEvent], StoredEvent]) -> None:
    """For another user's event. It is read again under a lock, so that nothing comes back that they just forgot."""
    where = {"app": seen.app, "user": seen.user, "session": seen.session, "id": seen.id}
    for event in _events(connection, f"{_OF_SESSION} AND id = :id", for_update(connection), **where):
        write_event(connection, edit(event))


def delete_session(connection: Connection, user: str, app: str, session: str) -> None:
    where = {"app": app, "user": user, "session": session}
    run(connection, f"DELETE FROM events WHERE {_OF_SESSION}", **where)
    run(connection, f"DELETE FROM sessions WHERE {_IS_SESSION}", **where)


def delete_user(connection: Connection, user: str, app: str) -> int:
    """Every row of theirs. Returns how many sessions they had."""
    count = len(read_sessions(connection, user, [app]))
    for table, columns in reversed(COLUMNS.items()) if has_tables(connection) else ():
        if "user_id" in columns.plain:
            run(connection, f"DELETE FROM {table} WHERE app_name = :app AND user_id = :user", app=app, user=user)
    return count


def undo_turn(connection: Connection, user: str, app: str, session: str, invocation: str, earlier: Json) -> None:
    """Take back a turn that changed only session state, which was `earlier` before it."""
    where = {"app": app, "user": user, "session": session}
    run(connection, f"DELETE FROM events WHERE {_OF_SESSION} AND invocation_id = :turn", turn=invocation, **where)
    latest = f"SELECT max(timestamp) FROM events WHERE {_OF_SESSION}"
    run(connection, f"UPDATE sessions SET update_time = coalesce(({latest}), create_time) WHERE {_IS_SESSION}", **where)
    edit_state(connection, StateRow.of_session(app, user, session), lambda _: earlier)


def _events(connection: Connection, condition: str, locking: str = "", /, **values: str) -> list[StoredEvent]:
    query = f"""SELECT app_name, user_id, session_id, id, invocation_id, CAST(event_data AS TEXT) FROM events
        WHERE {condition} ORDER BY timestamp, id {locking}"""
    return [
        StoredEvent(app, user, session, name, invocation, json.loads(data or "{}"))
        for app, user, session, name, invocation, data in run(connection, query, **values)
    ]


def _seconds(stored: datetime | str) -> float:
    return as_time(stored).replace(tzinfo=UTC).timestamp()
