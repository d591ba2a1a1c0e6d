"""The stored state of a session, a user or an app."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from sqlalchemy import Connection

from docs_assistant.database.adk.events import Json
from docs_assistant.database.adk.tables import COLUMNS, for_update, has_tables, json_value
from docs_assistant.database.core import run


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


def read_state(connection: Connection, row: StateRow) -> Json:
    """With its keys as a session shows them."""
    return _state(connection, row, "") if has_tables(connection) else {}


def edit_state(connection: Connection, row: StateRow, edit: Callable[[Json], Json]) -> bool:
    """`edit` sees the keys as a session shows them. Returns whether anything changed."""
    if not has_tables(connection):
        return False
    before = _state(connection, row, for_update(connection))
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
