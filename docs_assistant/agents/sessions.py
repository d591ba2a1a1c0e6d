"""ADK's `DatabaseSessionService`, on our engine and safe for many processes. Plain ADK opens the same tables."""

from google.adk.events import Event
from google.adk.sessions import DatabaseSessionService, Session
from google.adk.sessions.migration._schema_check_utils import LATEST_SCHEMA_VERSION, SCHEMA_VERSION_KEY
from google.adk.sessions.schemas.v1 import Base
from sqlalchemy import Connection

from docs_assistant.database.core import run
from docs_assistant.errors import InputError
from docs_assistant.memory.schema import ADK_MARKER, ADK_TABLES
from docs_assistant.memory.store import Memory

_TICK_SECONDS = 1e-5


class SessionStore(DatabaseSessionService):
    def __init__(self, memory: Memory) -> None:
        super().__init__(db_engine=memory.database.engine)
        self.database = memory.database
        self.memory = memory

    async def prepare_tables(self) -> None:
        """ADK's own takes the write lock at every start, races with other processes, and is not atomic."""
        if self._db_schema_version:
            return
        version = await self.database.read(_version) if await self.memory.prepare() >= ADK_TABLES else None
        if version is None:
            async with self.database.schema_lock():
                version = await self.database.write(_create)
        if version != LATEST_SCHEMA_VERSION:
            raise InputError(f"{self.database.location} was written by a newer ADK. Upgrade docs-assistant.")
        self._db_schema_version = version

    async def append_event(self, session: Session, event: Event) -> Event:
        """History is ordered by time, so a clock that steps back must not reorder it."""
        event.timestamp = max(event.timestamp, session.last_update_time + _TICK_SECONDS)
        return await super().append_event(session, event)

    async def close(self) -> None:
        await self.database.close()


def _version(connection: Connection) -> str | None:
    found = run(connection, f"SELECT value FROM {ADK_MARKER} WHERE key = :key", key=SCHEMA_VERSION_KEY).scalar()
    return None if found is None else str(found)


def _create(connection: Connection) -> str | None:
    """Also completes a database whose maker was killed before it wrote the version."""
    Base.metadata.create_all(connection)
    insert = f"INSERT INTO {ADK_MARKER} (key, value) VALUES (:key, :value) ON CONFLICT DO NOTHING"
    run(connection, insert, key=SCHEMA_VERSION_KEY, value=LATEST_SCHEMA_VERSION)
    return _version(connection)
