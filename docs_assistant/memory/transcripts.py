"""ADK's own tables, read and edited with SQL: for listings that need no ADK, and for deleting what ADK cannot."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection

from docs_assistant.database.core import is_postgres, run, table_names
from docs_assistant.memory.schema import ADK_TABLES

Json = dict[str, Any]

_OF_SESSION = "app_name = :app AND user_id = :user AND session_id = :session"
_STATE_KEYS = {
    "sessions": ("app_name", "user_id", "id"),
    "user_states": ("app_name", "user_id"),
    "app_states": ("app_name",),
}


@dataclass(frozen=True)
class StoredSession:
    app: str
    id: str
    created_at: float
    updated_at: float


@dataclass(frozen=True)
class StoredEvent:
    app: str
    user: str
    session: str
    id: str
    invocation: str
    data: Json

    @property
    def texts(self) -> list[str]:
        parts = (self.data.get("content") or {}).get("parts") or []
        return [part["text"] for part in parts if part.get("text") and not part.get("thought")]

    @property
    def is_users(self) -> bool:
        return self.data.get("author") == "user" and bool(self.texts)


def exist(connection: Connection) -> bool:
    """ADK makes its tables at the first turn, so a database may have ours alone."""
    return table_names(connection) >= ADK_TABLES


def sessions(connection: Connection, user: str, apps: Sequence[str], limit: int = 2**31 - 1) -> list[StoredSession]:
    """Newest first."""
    query = """SELECT app_name, id, create_time, update_time FROM sessions WHERE app_name IN :apps AND user_id = :user
        ORDER BY update_time DESC LIMIT :limit"""
    rows = run(connection, query, apps=list(apps), user=user, limit=limit) if exist(connection) else ()
    return [
        StoredSession(
            app, name, as_time(made).replace(tzinfo=UTC).timestamp(), as_time(changed).replace(tzinfo=UTC).timestamp()
        )
        for app, name, made, changed in rows
    ]


def events(connection: Connection, user: str, app: str, session: str, *, users_only: bool = False) -> list[StoredEvent]:
    only = """AND CAST(event_data AS TEXT) LIKE '%"author": "user"%'""" if users_only else ""
    return list(_events(connection, f"{_OF_SESSION} {only}", app=app, user=user, session=session))


def events_holding(connection: Connection, app: str, marker: str) -> list[StoredEvent]:
    """Of all users."""
    condition = "app_name = :app AND CAST(event_data AS TEXT) LIKE :marker"
    return list(_events(connection, condition, app=app, marker=f"%{marker}%")) if exist(connection) else []


def _events(connection: Connection, condition: str, **values: str) -> Iterator[StoredEvent]:
    query = f"""SELECT app_name, user_id, session_id, id, invocation_id, CAST(event_data AS TEXT) FROM events
        WHERE {condition} ORDER BY timestamp, id"""
    for app, user, session, name, invocation, data in run(connection, query, **values):
        yield StoredEvent(app, user, session, name, invocation, json.loads(data or "{}"))


def rewrite(connection: Connection, event: StoredEvent, data: Json) -> None:
    update = f"UPDATE events SET event_data = {json_value(connection, 'data')} WHERE {_OF_SESSION} AND id = :id"
    where = {"app": event.app, "user": event.user, "session": event.session, "id": event.id}
    run(connection, update, data=json.dumps(data, ensure_ascii=False), **where)


def state(connection: Connection, table: str, *key: str, lock: bool = False) -> Json:
    """The state of a session, a user or an app. Keys are stored without their `user:` or `app:` prefix."""
    condition, values = _state_row(table, key)
    query = (
        f"SELECT CAST(state AS TEXT) FROM {table} WHERE {condition}{' FOR UPDATE' * (lock and is_postgres(connection))}"
    )
    return dict(json.loads(run(connection, query, **values).scalar() or "{}"))


def user_state(connection: Connection, app: str, user: str) -> Json:
    """With its keys as a session shows them."""
    stored = state(connection, "user_states", app, user) if exist(connection) else {}
    return {f"user:{key}": value for key, value in stored.items()}


def edit_state(connection: Connection, edit: Callable[[Json], Json], table: str, *key: str) -> bool:
    """Returns whether anything changed."""
    before = state(connection, table, *key, lock=True)
    after = edit(before)
    if after != before:
        condition, values = _state_row(table, key)
        update = f"UPDATE {table} SET state = {json_value(connection, 'state')} WHERE {condition}"
        run(connection, update, state=json.dumps(after, ensure_ascii=False), **values)
    return after != before


def delete_session(connection: Connection, user: str, app: str, session: str) -> None:
    where = {"app": app, "user": user, "session": session}
    run(connection, f"DELETE FROM events WHERE {_OF_SESSION}", **where)
    run(connection, "DELETE FROM sessions WHERE app_name = :app AND user_id = :user AND id = :session", **where)


def undo_turn(connection: Connection, user: str, app: str, session: str, invocation: str, earlier: Json | None) -> None:
    """Take back a turn that changed only session state. With no `earlier` state, the session was new and goes too."""
    if earlier is None:
        delete_session(connection, user, app, session)
        return
    delete = f"DELETE FROM events WHERE {_OF_SESSION} AND invocation_id = :invocation"
    run(connection, delete, app=app, user=user, session=session, invocation=invocation)
    latest = f"SELECT max(timestamp) FROM events WHERE {_OF_SESSION}"
    rewind = f"""UPDATE sessions SET update_time = coalesce(({latest}), create_time)
        WHERE app_name = :app AND user_id = :user AND id = :session"""
    run(connection, rewind, app=app, user=user, session=session)
    edit_state(connection, lambda _: earlier, "sessions", app, user, session)


def json_value(connection: Connection, name: str) -> str:
    return f"CAST(CAST(:{name} AS TEXT) AS JSON)" if is_postgres(connection) else f":{name}"


def as_time(stored: datetime | str) -> datetime:
    return datetime.fromisoformat(stored) if isinstance(stored, str) else stored


def _state_row(table: str, key: tuple[str, ...]) -> tuple[str, dict[str, str]]:
    columns = _STATE_KEYS[table]
    return " AND ".join(f"{column} = :{column}" for column in columns), dict(zip(columns, key, strict=True))
