"""Copying what a team shares from a SQLite database into PostgreSQL. Each row comes once, so what was removed there
does not come back, and what was changed there stays changed."""

from typing import Any

from sqlalchemy import Connection

from docs_assistant.database.core import run, run_many
from docs_assistant.memory import ledger
from docs_assistant.memory.counts import Counts
from docs_assistant.memory.store import Memory

_NOTES, _ANSWERS = "assistant_shared_notes", "assistant_answers"
_EVERYONE = ("team", "")
"""The rows' owner in the ledger. A row is the same one whoever copies it, and under whichever name."""

Row = dict[str, Any]


async def copy(source: Memory, target: Memory, user: str | None = None, as_user: str | None = None) -> Counts:
    """With `user`, only what that author signed, which arrives signed `as_user` if that is given. The two come from
    `memory.copying.select`, which also checks the databases.

    Running it again adds only what is new. Returns how much of it the source holds, as `memory.copying.copy` does.
    """
    held = await source.read(_gather, user)
    signature = {"author": as_user} if as_user else {}
    await target.write(_bring, {table: [row | signature for row in rows] for table, rows in held.items()})
    return Counts(shared_notes=len(held[_NOTES]), answers=len(held[_ANSWERS]))


def _gather(connection: Connection, user: str | None) -> dict[str, list[Row]]:
    """In the order of their ids, so that two copies at once cannot wait for each other."""
    condition = "" if user is None else "WHERE author = :user"
    return {
        table: list(map(dict, run(connection, f"SELECT * FROM {table} {condition} ORDER BY id", user=user).mappings()))
        for table in (_NOTES, _ANSWERS)
    }


def _bring(connection: Connection, held: dict[str, list[Row]]) -> None:
    for table, rows in held.items():
        unseen = ledger.enter(connection, _EVERYONE, table, [row["id"] for row in rows])
        columns = run(connection, f"SELECT * FROM {table} LIMIT 0").keys()
        insert = f"INSERT INTO {table} VALUES ({', '.join(f':{each}' for each in columns)}) ON CONFLICT DO NOTHING"
        run_many(connection, insert, [row for row in rows if row["id"] in unseen])
