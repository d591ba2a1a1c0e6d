"""The time by which a user's things are ordered. It is the database's, so that no client's wrong clock decides."""

import time
from collections.abc import Awaitable, Callable

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.database.core import is_postgres, run
from docs_assistant.records import names

TICK_SECONDS = 1e-5
MOST_AHEAD_SECONDS = 2 * 86_400
"""A stored time that lies further ahead is not followed, or one imported line could set the calendar."""

_LATEST = """SELECT max(at) FROM (
    SELECT cleared_at AS at FROM assistant_scopes WHERE user_id = :user
    UNION ALL SELECT used_at FROM assistant_facts f JOIN assistant_scopes s ON s.id = f.scope WHERE user_id = :user
    UNION ALL SELECT at FROM assistant_forgotten f JOIN assistant_scopes s ON s.id = f.scope
        WHERE user_id = :user AND tokens > 0) stamps WHERE at < :horizon"""


def now(connection: Connection, user: str) -> float:
    """A server's own time, or this machine's for a file; and in either case later than all that the user has stored."""
    present = time.time()
    if is_postgres(connection):
        present = float(run(connection, "SELECT extract(epoch FROM clock_timestamp())").scalar())
    horizon = present + MOST_AHEAD_SECONDS
    stamps = [run(connection, _LATEST, user=user, horizon=horizon).scalar() or 0]
    stamps += [each.updated_at for each in adk.read_sessions(connection, user, names.ALL_APPS, 1)]
    return max(present, *(each + TICK_SECONDS for each in stamps if each < horizon))


class Follower:
    """Spares each of a quick run of events its query: a reading, plus the time that has passed, is never early."""

    def __init__(self, read: Callable[[str], Awaitable[float]], seconds: float = 0.5) -> None:
        self._read, self._seconds = read, seconds
        self._last: tuple[str, float, float] | None = None

    async def read(self, user: str) -> float:
        asked_at = time.monotonic()
        reading = await self._read(user)
        self._last = user, reading, asked_at
        return reading

    async def estimate(self, user: str) -> float:
        if self._last:
            whose, reading, asked_at = self._last
            if whose == user and (passed := time.monotonic() - asked_at) < self._seconds:
                return reading + passed
        return await self.read(user)
