"""ADK's tables: their columns, making them, and the SQL in which the two databases differ."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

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


def has_tables(connection: Connection) -> bool:
    """They are made at the first turn, so a database may have ours alone."""
    if not connection.get_execution_options().get("read_only"):  # it may have made them, and yet roll back
        return table_names(connection) >= TABLES
    connection.info[MARKER_TABLE] = connection.info.get(MARKER_TABLE) or table_names(connection) >= TABLES
    return bool(connection.info[MARKER_TABLE])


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


def add_indexes(connection: Connection) -> None:
    """Those that a newer ADK would add at its start, which only the tables' owner may."""
    from google.adk.sessions.schemas.v1 import Base

    for table in Base.metadata.sorted_tables:
        for index in table.indexes:
            index.create(connection, checkfirst=True)


def for_update(connection: Connection) -> str:
    return "FOR UPDATE" if is_postgres(connection) else ""


def json_value(connection: Connection, name: str) -> str:
    return f"CAST(CAST(:{name} AS TEXT) AS JSON)" if is_postgres(connection) else f":{name}"


def as_time(stored: datetime | str) -> datetime:
    return datetime.fromisoformat(stored) if isinstance(stored, str) else stored
