"""ADK's `DatabaseSessionService`, on our engine and safe for many processes. Plain ADK opens the same tables."""

import asyncio
from contextvars import copy_context
from typing import Any

from google.adk.events import Event
from google.adk.platform.time import set_time_provider
from google.adk.sessions import DatabaseSessionService, Session

from docs_assistant.database import adk
from docs_assistant.memory import clock
from docs_assistant.memory.store import Memory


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

    async def create_session(
        self, *, app_name: str, user_id: str, state: dict[str, Any] | None = None, session_id: str | None = None
    ) -> Session:
        now, context = await self._memory.now(user_id), copy_context()
        context.run(set_time_provider, lambda: now)
        creating = super().create_session(app_name=app_name, user_id=user_id, state=state, session_id=session_id)
        return await asyncio.create_task(creating, context=context)

    async def append_event(self, session: Session, event: Event) -> Event:
        """History is ordered by time, so no client's clock may give it."""
        if not event.partial:
            now = await self._memory.now(session.user_id)
            event.timestamp = max(now, session.last_update_time + clock.TICK_SECONDS)
        return await super().append_event(session, event)

    async def close(self) -> None:
        await self.database.close()
