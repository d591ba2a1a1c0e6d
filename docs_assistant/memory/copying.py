"""Copying one database into another. What the target already holds is kept, so a team can pool its files."""

import json
from collections import Counter

from sqlalchemy import Connection

from docs_assistant.database.core import run, run_many
from docs_assistant.memory import notes, scopes, tombstones, transcripts, transfer
from docs_assistant.memory.scopes import Scope
from docs_assistant.memory.store import Memory
from docs_assistant.memory.transcripts import Json
from docs_assistant.notices import Progress

# Each of ADK's tables: its plain columns, its JSON column and its times.
_ADK_TABLES = {
    "app_states": (("app_name",), "state", ("update_time",)),
    "user_states": (("app_name", "user_id"), "state", ("update_time",)),
    "sessions": (("app_name", "user_id", "id"), "state", ("create_time", "update_time")),
    "events": (("id", "app_name", "user_id", "session_id", "invocation_id"), "event_data", ("timestamp",)),
}


async def copy(source: Memory, target: Memory, progress: Progress) -> Counter[str]:
    """The target must have ADK's tables. Running it again adds only what is new."""
    counts: Counter[str] = Counter()
    for table in _ADK_TABLES if await source.read(transcripts.exist) else ():
        rows = await source.read(_rows, table)
        await target.write(_insert, table, rows)
        counts[table] = len(rows)
    for scope in await source.read(scopes.everyone):
        bundle, own_notes, marks = await source.read(_gather, scope)
        await target.write(_restore, scope, bundle, own_notes, marks)
        await target.embed_all(scope.app, scope.user, progress)
        counts.update(facts=len(bundle.facts), messages=len(bundle.episodes), notes=len(own_notes))
    return counts


def _rows(connection: Connection, table: str) -> list[Json]:
    plain, data, times = _ADK_TABLES[table]
    query = f"SELECT {', '.join(plain + times)}, CAST({data} AS TEXT) AS {data} FROM {table}"
    return [
        {**row, **{name: transcripts.as_time(row[name]) for name in times}} for row in run(connection, query).mappings()
    ]


def _insert(connection: Connection, table: str, rows: list[Json]) -> None:
    plain, data, times = _ADK_TABLES[table]
    values = ", ".join([*(f":{name}" for name in plain + times), transcripts.json_value(connection, data)])
    conflict = "DO NOTHING"
    if table == "sessions":  # one that went on after an earlier copy
        conflict = """(app_name, user_id, id) DO UPDATE SET state = excluded.state, update_time = excluded.update_time
            WHERE excluded.update_time > sessions.update_time"""
    run_many(
        connection,
        f"INSERT INTO {table} ({', '.join((*plain, *times, data))}) VALUES ({values}) ON CONFLICT {conflict}",
        rows,
    )
    for row in rows if table.endswith("_states") else ():
        copied = json.loads(row[data])
        transcripts.edit_state(connection, copied.__or__, table, *(row[name] for name in plain))


def _gather(
    connection: Connection, scope: Scope
) -> tuple[transfer.Bundle, list[notes.Note], list[tuple[int, str, float]]]:
    own_notes, _ = notes.newest(connection, scope, None, scope.notes)
    return transfer.gather(connection, scope.app, scope.user), own_notes[::-1], tombstones.stored(connection, scope)


def _restore(
    connection: Connection,
    source: Scope,
    bundle: transfer.Bundle,
    own_notes: list[notes.Note],
    marks: list[tuple[int, str, float]],
) -> None:
    transfer.restore(connection, source.app, source.user, bundle)
    scope = scopes.claim(connection, source.app, source.user)
    tombstones.store(connection, scope, marks)
    present = {(note.at, note.title) for note in notes.newest(connection, scope, None, scope.notes)[0]}
    for note in own_notes:
        if (note.at, note.title) not in present:
            notes.add(connection, source.app, source.user, note)
    scope = scopes.claim(connection, source.app, source.user)
    scope.notes, scope.cleared_at = max(scope.notes, source.notes), max(scope.cleared_at, source.cleared_at)
    scopes.save(connection, scope)
