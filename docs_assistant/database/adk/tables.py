"""ADK's tables, made, read and edited with SQL."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple, Self

from sqlalchemy import Connection

from docs_assistant.database.adk.events import Json, StoredEvent
from docs_assistant.database.core import Database, is_postgres, run, table_names
from docs_assistant.errors import InputError


class _Columns(NamedTuple):
    plain: tuple[str, ...]
    json: str
    times: tuple[str, ...]


# A table comes after the one that its rows refer to.
COLUMNS = {
    "app_states": _Columns(("app_name",), "state", ("update_time",)),
    "user_states": _Columns(("app_name", "user_id"), "state", ("update_time",)),
    "sessions": _Columns(("app_name", "user_id", "id"), "state", ("create_time", "update_time")),
    "events": _Columns(("id", "app_name", "user_id", "session_id", "invocation_id"), "event_data", ("timestamp",)),
}
MARKER_TABLE = "adk_internal_metadata"
TABLES = frozenset({MARKER_TABLE, *COLUMNS})
VERSION_KEY, VERSION = "schema_version", "1"
"""The marker table's row for the layout above."""

_OF_SESSION = "app_name = :app AND user_id = :user AND session_id = :session"
_IS_SESSION = "app_name = :app AND user_id = :user AND id = :session"


@dataclass(frozen=True)
class StoredSession:
    app: str
    id: str
    created_at: float
    updated_at: float


@dataclass(frozen=True)
class StateRow:
    """Where one scope's state lies."""

    table: str
    key: tuple[str, ...]
    prefix: str
    """What a session shows before each of these keys. It is not stored."""

    @classmethod
    def of_session(cls, app: str, user: str, session: str) -> Self:
        return cls("sessions", (app, user, session), "")

    @classmethod
    def of_user(cls, app: str, user: str) -> Self:
        return cls("user_states", (app, user), "user:")

    @classmethod
    def of_app(cls, app: str) -> Self:
        return cls("app_states", (app,), "app:")


def has_tables(connection: Connection) -> bool:
    """They are made at the first turn, so a database may have ours alone."""
    return table_names(connection) >= TABLES


def is_older_layout(tables: set[str]) -> bool:
    """Before the marker table, an event was a column for each field. `adk migrate session` converts that."""
    return "events" in tables and tables <= COLUMNS.keys()


async def prepare(database: Database) -> None:
    """Make the tables under a lock and in one transaction. ADK's own way races, and a kill leaves it half done."""
    if (version := await database.read(_version)) is None:
        async with database.schema_lock():
            version = await database.write(_create)
    if version != VERSION:
        raise InputError(f"{database.location} was written by a newer ADK. Upgrade docs-assistant.")


def _version(connection: Connection) -> str | None:
    query = f"SELECT value FROM {MARKER_TABLE} WHERE key = :key"
    return run(connection, query, key=VERSION_KEY).scalar() if has_tables(connection) else None


def _create(connection: Connection) -> str | None:
    """Also completes a database whose maker was killed before it wrote the version."""
    from google.adk.sessions.schemas.v1 import Base

    present = table_names(connection)  # SQLAlchemy's own check would also see those of other schemas
    missing = [table for name, table in Base.metadata.tables.items() if name not in present]
    Base.metadata.create_all(connection, missing, checkfirst=False)
    insert = f"INSERT INTO {MARKER_TABLE} (key, value) VALUES (:key, :value) ON CONFLICT DO NOTHING"
    run(connection, insert, key=VERSION_KEY, value=VERSION)
    return _version(connection)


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


def events_mentioning(connection: Connection, app: str, name: str = "") -> list[StoredEvent]:
    """All users' events that may hold this ASCII name, as a key or otherwise. The caller must look closer."""
    condition = "app_name = :app AND CAST(event_data AS TEXT) LIKE :pattern"
    return _events(connection, condition, app=app, pattern=f"%{name}%") if has_tables(connection) else []


def _events(connection: Connection, condition: str, **values: str) -> list[StoredEvent]:
    query = f"""SELECT app_name, user_id, session_id, id, invocation_id, CAST(event_data AS TEXT) FROM events
        WHERE {condition} ORDER BY timestamp, id"""
    return [
        StoredEvent(app, user, session, name, invocation, json.loads(data or "{}"))
        for app, user, session, name, invocation, data in run(connection, query, **values)
    ]


def write_event(connection: Connection, event: StoredEvent) -> None:
    """Store an edited event in the place of its original."""
    update = f"UPDATE events SET event_data = {json_value(connection, 'data')} WHERE {_OF_SESSION} AND id = :id"
    where = {"app": event.app, "user": event.user, "session": event.session, "id": event.id}
    run(connection, update, data=json.dumps(event.data, ensure_ascii=False), **where)


def read_state(connection: Connection, row: StateRow) -> Json:
    """With its keys as a session shows them."""
    return _state(connection, row, "") if has_tables(connection) else {}


def edit_state(connection: Connection, row: StateRow, edit: Callable[[Json], Json]) -> bool:
    """`edit` sees the keys as a session shows them. Returns whether anything changed."""
    if not has_tables(connection):
        return False
    before = _state(connection, row, "FOR UPDATE" if is_postgres(connection) else "")
    if (after := edit(before)) == before:
        return False
    stored = json.dumps({key.removeprefix(row.prefix): value for key, value in after.items()}, ensure_ascii=False)
    condition, values = _where(row)
    update = f"UPDATE {row.table} SET state = {json_value(connection, 'state')} WHERE {condition}"
    run(connection, update, state=stored, **values)
    return True


def _state(connection: Connection, row: StateRow, locking: str) -> Json:
    condition, values = _where(row)
    stored = run(connection, f"SELECT CAST(state AS TEXT) FROM {row.table} WHERE {condition} {locking}", **values)
    return {row.prefix + key: value for key, value in json.loads(stored.scalar() or "{}").items()}


def _where(row: StateRow) -> tuple[str, dict[str, str]]:
    columns = COLUMNS[row.table].plain
    return " AND ".join(f"{column} = :{column}" for column in columns), dict(zip(columns, row.key, strict=True))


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


def json_value(connection: Connection, name: str) -> str:
    return f"CAST(CAST(:{name} AS TEXT) AS JSON)" if is_postgres(connection) else f":{name}"


def as_time(stored: datetime | str) -> datetime:
    return datetime.fromisoformat(stored) if isinstance(stored, str) else stored


def _seconds(stored: datetime | str) -> float:
    return as_time(stored).replace(tzinfo=UTC).timestamp()
