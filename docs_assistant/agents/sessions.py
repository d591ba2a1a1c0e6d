"""ADK's `DatabaseSessionService`, on our engine and safe for many processes. Plain ADK opens the same tables."""

from google.adk.events import Event
from google.adk.sessions import DatabaseSessionService, Session

from docs_assistant.database import adk
from docs_assistant.memory.store import Memory

_TICK_SECONDS = 1e-5


class SessionStore(DatabaseSessionService):
    def __init__(self, memory: Memory) -> None:
        super().__init__(db_engine=memory.database.engine)
        self.database = memory.database
        self._memory = memory
        self._is_prepared = False

    async def prepare_tables(self) -> None:
        """ADK calls this before each operation. It finds its tables made, and so cannot race to make them."""
        if not self._is_prepared:
            await self._memory.prepare()
            await adk.prepare(self.database)
            await super().prepare_tables()
            self._is_prepared = True

    async def append_event(self, session: Session, event: Event) -> Event:
        """History is ordered by time, so a clock that steps back must not reorder it."""
        event.timestamp = max(event.timestamp, session.last_update_time + _TICK_SECONDS)
        return await super().append_event(session, event)

    async def close(self) -> None:
        await self.database.close()
