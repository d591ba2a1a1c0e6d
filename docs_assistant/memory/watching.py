"""Work that has read a user's things must not write once another process has deleted some: it might write them back.

Each deletion leaves a new random mark for its user, and each watched write first checks that it knows the mark.
"""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from sqlalchemy import Connection

from docs_assistant.database import adk, guards
from docs_assistant.database.core import Database, is_postgres, run
from docs_assistant.errors import AssistantError
from docs_assistant.memory.schema import NO_SCOPE
from docs_assistant.text.strings import digest

_ROW = f"scope = {NO_SCOPE} AND tokens = 0 AND digest = :name"


class OvertakenError(AssistantError):
    """A deletion came first."""


@dataclass
class _Watch:
    user: str
    session: tuple[str, str] | None
    """Its app and id. Erasure leaves no mark, but no session either."""
    known: set[float | None]

    def __call__(self, connection: Connection) -> None:
        lock(connection, self.user)
        if self.session and not adk.has_session(connection, self.user, *self.session):
            raise OvertakenError("The session was deleted meanwhile, so nothing more was stored. Try again.")
        if _mark(connection, self.user) not in self.known:
            raise OvertakenError(
                "Another command forgot something of yours meanwhile, so the reply was not stored. Try again."
            )


@asynccontextmanager
async def watched(database: Database, user: str, app: str, session: str) -> AsyncIterator[None]:
    def begin(connection: Connection) -> _Watch:
        exists = adk.has_session(connection, user, app, session)
        return _Watch(user, (app, session) if exists else None, {_mark(connection, user)})

    with guards.guarding(database.engine, await database.read(begin)):
        yield


def mark_deletion(connection: Connection, database: Database, user: str) -> None:
    """First in the deleting transaction. The work that deletes, as a turn may, goes on."""
    lock(connection, user)
    mark = float(secrets.randbits(50))
    unmark(connection, user)
    run(connection, f"INSERT INTO assistant_forgotten VALUES ({NO_SCOPE}, 0, :name, :at)", name=_name(user), at=mark)
    for guard in guards.in_force(database.engine):
        if isinstance(guard, _Watch):
            guard.known.add(mark)


def unmark(connection: Connection, user: str) -> None:
    run(connection, f"DELETE FROM assistant_forgotten WHERE {_ROW}", name=_name(user))


def _mark(connection: Connection, user: str) -> float | None:
    found = run(connection, f"SELECT at FROM assistant_forgotten WHERE {_ROW}", name=_name(user)).scalar()
    return found and float(found)


def lock(connection: Connection, user: str) -> None:
    """A deletion and a watched write take turns. On SQLite, all writes do."""
    if is_postgres(connection):
        run(connection, "SELECT pg_advisory_xact_lock(:key)", key=int(_name(user), 16))


def _name(user: str) -> str:
    return digest("deletions", user, length=15)
