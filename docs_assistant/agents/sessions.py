"""ADK's `DatabaseSessionService`, on our engine and safe for many processes. Plain ADK opens the same tables."""

import asyncio
from contextvars import copy_context
from typing import Any

from google.adk.events import Event
from google.adk.platform.time import set_time_provider
from google.adk.sessions import DatabaseSessionService, Session
from google.adk.sessions.base_session_service import GetSessionConfig, ListSessionsResponse

from docs_assistant.database import adk
from docs_assistant.memory import clock
from docs_assistant.memory.store import Memory


class SessionStore(DatabaseSessionService):
    def __init__(self, memory: Memory) -> None:
        super().__init__(db_engine=memory.database.engine)
        self.database = memory.database
        self.memory = memory
        self._is_prepared = False
        self._clock = clock.Follower(memory.now)

    async def prepare_tables(self) -> None:
        """ADK calls this before each operation. It finds its tables made, and so cannot race to make them."""
        if not self._is_prepared:
            await self.memory.prepare()
            await adk.prepare(self.database)
            await super().prepare_tables()
            self._is_prepared = True

    async def create_session(
        self, *, app_name: str, user_id: str, state: dict[str, Any] | None = None, session_id: str | None = None
    ) -> Session:
        await self.memory.check_user(user_id)
        now, context = await self._clock.read(user_id), copy_context()
        context.run(set_time_provider, lambda: now)
        creating = super().create_session(app_name=app_name, user_id=user_id, state=state, session_id=session_id)
        return await asyncio.create_task(creating, context=context)

    async def get_session(
        self, *, app_name: str, user_id: str, session_id: str, config: GetSessionConfig | None = None
    ) -> Session | None:
        await self.memory.check_user(user_id)
        return await super().get_session(app_name=app_name, user_id=user_id, session_id=session_id, config=config)

    async def list_sessions(self, *, app_name: str, user_id: str | None = None) -> ListSessionsResponse:
        if user_id is not None:
            await self.memory.check_user(user_id)
        return await super().list_sessions(app_name=app_name, user_id=user_id)

    async def delete_session(self, app_name: str, user_id: str, session_id: str) -> None:
        await self.memory.check_user(user_id)
        await super().delete_session(app_name, user_id, session_id)

    async def append_event(self, session: Session, event: Event) -> Event:
        """History is ordered by time, so no client's clock may give it."""
        if not event.partial:
            now = await self._clock.estimate(session.user_id)
            event.timestamp = max(now, session.last_update_time + clock.TICK_SECONDS)
        return await super().append_event(session, event)

    async def close(self) -> None:
        await self.database.close()
