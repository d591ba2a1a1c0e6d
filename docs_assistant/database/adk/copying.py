"""One user's rows of ADK's tables, taken from one database and added to another."""

import json
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection

from docs_assistant.database.adk import signatures
from docs_assistant.database.adk.events import Json, StoredEvent
from docs_assistant.database.adk.state import StateRow, edit_state
from docs_assistant.database.adk.tables import COLUMNS, as_time, has_tables, json_value
from docs_assistant.database.core import run, run_many


@dataclass(frozen=True)
class Rows:
    app: str
    user: str
    by_table: dict[str, list[Json]]
    """For this package only."""

    @property
    def sessions(self) -> list[str]:
        return [row["id"] for row in self.by_table["sessions"]]

    @property
    def events(self) -> list[StoredEvent]:
        return [
            StoredEvent(self.app, self.user, row["session_id"], row["id"], row["invocation_id"], _data("events", row))
            for row in self.by_table["events"]
        ]


def owners(connection: Connection) -> list[tuple[str, str]]:
    """Each app with each of its users."""
    query = "SELECT app_name, user_id FROM user_states UNION SELECT app_name, user_id FROM sessions"
    return [(app, user) for app, user in run(connection, query)] if has_tables(connection) else []


def read_rows(connection: Connection, app: str, user: str) -> Rows:
    found: dict[str, list[Json]] = {table: [] for table in COLUMNS}
    for table, (plain, data, times) in COLUMNS.items() if has_tables(connection) else ():
        query = f"""SELECT {", ".join(plain + times)}, CAST({data} AS TEXT) AS {data} FROM {table}
            WHERE app_name = :app {"AND user_id = :user" if "user_id" in plain else ""} ORDER BY {times[-1]}"""
        rows = run(connection, query, app=app, user=user).mappings()
        found[table] = [{**row, **{name: as_time(row[name]) for name in times}} for row in rows]
    return Rows(app, user, found)


def as_members(rows: Rows, role: str) -> Rows:
    """Under another name, and without the shared state that others signed: a member may bring only their own."""

    def renamed(table: str, row: Json) -> Json:
        column = COLUMNS[table].json
        row = row | ({"user_id": role} if "user_id" in row else {})
        if signatures.AUTHOR_FIELD not in (row[column] or ""):
            return row
        data = _data(table, row)
        if table == "app_states":
            data = {key: item for key, item in data.items() if not signatures.is_signed_by_another(item, rows.user)}
        return row | {column: json.dumps(signatures.renamed(data, rows.user, role), ensure_ascii=False)}

    return Rows(rows.app, role, {table: [renamed(table, row) for row in own] for table, own in rows.by_table.items()})


def add_rows(
    connection: Connection, rows: Rows, sessions: Collection[str], events: list[StoredEvent], *, is_first: bool
) -> None:
    """Add these new sessions and events. Of other state, only the keys that those events set come along, unless this
    `is_first` of the user's copies. Where the target has a value for a user or an app, that stays."""
    if not (sessions or events or is_first):
        return
    keys = {key for event in events for key in event.state_delta}
    for row in (StateRow.of_app(rows.app), StateRow.of_user(rows.app, rows.user)):
        for own in rows.by_table[row.table]:
            state = {row.prefix + key: value for key, value in _data(row.table, own).items()}
            _insert(connection, row.table, [own | {"state": "{}"}])
            edit_state(connection, row, {key: state[key] for key in state if is_first or key in keys}.__or__)

    keys_in: dict[str, set[str]] = {}
    for event in events:
        keys_in.setdefault(event.session, set()).update(event.state_delta)
    for own in rows.by_table["sessions"]:
        if own["id"] in sessions:
            _insert(connection, "sessions", [own])
        elif own["id"] in keys_in:
            _go_on(connection, rows, own, keys_in[own["id"]])
    wanted = {(event.session, event.id) for event in events}
    _insert(connection, "events", [row for row in rows.by_table["events"] if (row["session_id"], row["id"]) in wanted])


def _go_on(connection: Connection, rows: Rows, session: Json, keys: set[str]) -> None:
    """For a session that was continued after an earlier copy, and that the target may have deleted or continued too."""
    _insert(connection, "sessions", [session | {"state": "{}"}])
    update = """UPDATE sessions SET update_time = :update_time
        WHERE app_name = :app_name AND user_id = :user_id AND id = :id AND update_time <= :update_time"""
    if run(connection, update, **session).rowcount:
        changes = {key: value for key, value in _data("sessions", session).items() if key in keys}
        edit_state(connection, StateRow.of_session(rows.app, rows.user, session["id"]), lambda state: state | changes)


def _insert(connection: Connection, table: str, rows: list[Json]) -> None:
    plain, data, times = COLUMNS[table]
    columns = ", ".join((*plain, *times, data))
    values = ", ".join([*(f":{name}" for name in plain + times), json_value(connection, data)])
    run_many(connection, f"INSERT INTO {table} ({columns}) VALUES ({values}) ON CONFLICT DO NOTHING", rows)


def _data(table: str, row: Json) -> Json:
    return dict(json.loads(row[COLUMNS[table].json] or "{}"))
