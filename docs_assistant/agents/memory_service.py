"""Lasting memory as an ADK memory service."""

import asyncio
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, Self

from google.adk.events import Event
from google.adk.memory.base_memory_service import BaseMemoryService, SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions import Session
from google.genai import types

from docs_assistant.agents import memorable
from docs_assistant.agents.events import plain, typed_text
from docs_assistant.agents.resources import Resources
from docs_assistant.database.core import Database
from docs_assistant.folders import Folders
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.memory import forgetting
from docs_assistant.memory.episodes import MAX_CHARS, episode_id
from docs_assistant.memory.facts import Fact, Source
from docs_assistant.memory.store import Found, Memory
from docs_assistant.settings import DEFAULT_EMBEDDINGS
from docs_assistant.text.masking import mask
from docs_assistant.text.strings import checked_id, repair
from docs_assistant.understanding.interpretation import Interpretation, Situation
from docs_assistant.understanding.interpreter import Interpreter

_READ_CHARS = 5000
_JUST_NOW_SECONDS = 60


class DatabaseMemoryService(BaseMemoryService):
    """Memory that lasts, in SQLite or PostgreSQL, beside ADK's sessions or alone. It needs no chat model.

    `embeddings` is a model on the hub, a local folder, or "off". It defaults to `DOCS_ASSISTANT_EMBEDDINGS`.
    Connected as a member of a team, it raises a `ValueError` for any `user_id` but that role's name.
    """

    def __init__(self, db_url: str, *, embeddings: str | None = None) -> None:
        model = embeddings or os.environ.get("DOCS_ASSISTANT_EMBEDDINGS") or DEFAULT_EMBEDDINGS
        encoder = Embeddings(model, Folders.of(os.environ).cache)
        self._interpreter = Interpreter(encoder)
        self._memory = Memory(Database(db_url), encoder, self._interpreter, allow_foreign_tables=True)

    async def add_session_to_memory(self, session: Session) -> None:
        """Adds only the events that are new, and none that was forgotten."""
        await self.add_events_to_memory(
            app_name=session.app_name, user_id=session.user_id, events=session.events, session_id=session.id
        )

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        def read(message: str, situation: Situation) -> Interpretation:
            return self._interpreter.interpret(mask(repair(message[:_READ_CHARS])), situation)

        metadata = plain(custom_metadata or {})
        owner, session_id = await self._checked(app_name, user_id), repair(session_id or "")
        known = await self._memory.known_episodes(*owner, [episode_id(session_id, each.id) for each in events])
        found = await asyncio.to_thread(memorable.episodes, events, session_id, metadata, read, known)
        if found and (shift := _clock_error(max(each.at for each, _ in found), await self._memory.now(user_id))):
            found = [(replace(each, at=each.at - shift), stated) for each, stated in found]
        await self._memory.add_episodes(*owner, found)

    async def add_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        memories: Sequence[MemoryEntry],
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        """Stores each entry as a fact, at full confidence."""
        for entry in memories:
            made_at = 0.0
            with suppress(ValueError):
                made_at = datetime.fromisoformat(entry.timestamp or "").timestamp()
            metadata = plain({**(custom_metadata or {}), **entry.custom_metadata})
            source = Source("api", made_at, metadata=metadata, id=repair(entry.id or ""))
            owner = await self._checked(app_name, user_id)
            await self._memory.add_fact(*owner, typed_text(entry.content), source, MAX_CHARS)

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        """At most 10 entries, best first."""
        found = await self._memory.search(*await self._checked(app_name, user_id), query)
        return SearchMemoryResponse(memories=[entry_of(each) for each in found])

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        """Forgets the entry with this id, and blanks it in the sessions of the same database."""
        if memory_id:
            app, user = await self._checked(app_name, user_id)
            await self._memory.forget(user, [app], forgetting.Request(ids=[repair(memory_id)]))

    async def _checked(self, app: str, user: str) -> tuple[str, str]:
        owner = checked_id(app, "app"), checked_id(user, "user")
        await self._memory.check_user(user)
        return owner

    async def close(self) -> None:
        await self._memory.database.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class SharedMemoryService(DatabaseMemoryService):
    """On the connections and the encoder that the rest of a command uses."""

    def __init__(self, resources: Resources) -> None:
        self._memory, self._interpreter = resources.memory, resources.interpreter


def lasting_memory(service: BaseMemoryService | None) -> Memory | None:
    return service._memory if isinstance(service, DatabaseMemoryService) else None


def _clock_error(newest: float, now: float) -> float:
    """Another session service stamps events by this machine's clock. How far that put them ahead of the database's."""
    is_by_wrong_clock = abs(newest - time.time()) < _JUST_NOW_SECONDS and abs(time.time() - now) > 1
    error = newest - now if is_by_wrong_clock else max(newest - now, 0)
    return error if abs(error) > 1 else 0


def entry_of(found: Found) -> MemoryEntry:
    item = found.item
    ids = {"session_id": item.session_id} if item.session_id else {}
    if isinstance(item, Fact):
        author, role = "user", "user"
        about: dict[str, Any] = {"kind": "fact", "confidence": item.confidence}
    else:
        author, role, about = item.author, item.role, {"kind": "episode"}
        ids |= {"event_id": item.event_id, "invocation_id": item.invocation_id}
    if found.outdated:
        about["no_longer_true"] = list(found.outdated)
    return MemoryEntry(
        id=item.id,
        author=author,
        timestamp=datetime.fromtimestamp(found.at).astimezone().isoformat(),
        content=types.Content(role=role, parts=[types.Part(text=item.text)]),
        custom_metadata=about | item.metadata | ids,
    )
