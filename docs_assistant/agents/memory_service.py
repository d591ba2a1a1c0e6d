"""Lasting memory as an ADK memory service."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import groupby
from typing import Any, Self

from google.adk.events import Event, get_active_events
from google.adk.memory.base_memory_service import BaseMemoryService, SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions import Session
from google.genai import types

from docs_assistant.agents.events import plain, typed_text
from docs_assistant.database.core import Database
from docs_assistant.folders import Folders
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.memory import forgetting
from docs_assistant.memory.episodes import MAX_CHARS, Episode, episode_id
from docs_assistant.memory.facts import Fact, Source
from docs_assistant.memory.store import Found, Memory
from docs_assistant.records import names
from docs_assistant.records.statement import Statement
from docs_assistant.settings import DEFAULT_EMBEDDINGS
from docs_assistant.text.masking import mask
from docs_assistant.text.strings import checked_id, identifier, repair
from docs_assistant.understanding import extraction


class DatabaseMemoryService(BaseMemoryService):
    """Memory that lasts, in SQLite or PostgreSQL, beside ADK's sessions or alone. It needs no chat model.

    `embeddings` is a model on the hub, a local folder, or "off". It defaults to `DOCS_ASSISTANT_EMBEDDINGS`.
    """

    def __init__(self, db_url: str, *, embeddings: str | None = None) -> None:
        model = embeddings or os.environ.get("DOCS_ASSISTANT_EMBEDDINGS") or DEFAULT_EMBEDDINGS
        self._memory = Memory(
            Database(db_url),
            Embeddings(model, Folders.of(os.environ).cache),
            extraction.understand,
            allow_foreign_tables=True,
        )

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
        episodes, statements = [], {}
        for _, turn in groupby(get_active_events(list(events)), lambda event: event.invocation_id or event.id):
            for episode, stated in _worth_keeping(list(turn), repair(session_id or ""), plain(custom_metadata or {})):
                episodes.append(episode)
                statements[episode.id] = stated
        await self._memory.add_episodes(*_checked(app_name, user_id), episodes, statements)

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
            made_at = time.time()
            with suppress(ValueError):
                made_at = datetime.fromisoformat(entry.timestamp or "").timestamp()
            metadata = plain({**(custom_metadata or {}), **entry.custom_metadata})
            source = Source("api", made_at, metadata=metadata, id=repair(entry.id or ""))
            await self._memory.add_fact(*_checked(app_name, user_id), typed_text(entry.content), source, MAX_CHARS)

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        """At most 10 entries, best first."""
        found = await self._memory.search(*_checked(app_name, user_id), query)
        return SearchMemoryResponse(memories=[_entry(each) for each in found])

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        """Forgets the entry with this id, and blanks it in the sessions of the same database."""
        if memory_id:
            app, user = _checked(app_name, user_id)
            await self._memory.forget(user, [app], forgetting.Request(ids=[repair(memory_id)]))

    async def close(self) -> None:
        await self._memory.database.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def service_for(memory: Memory) -> DatabaseMemoryService:
    """A service on connections that the session store shares."""
    service = DatabaseMemoryService.__new__(DatabaseMemoryService)
    service._memory = memory
    return service


def lasting_memory(service: BaseMemoryService | None) -> Memory | None:
    return service._memory if isinstance(service, DatabaseMemoryService) else None


def _checked(app: str, user: str) -> tuple[str, str]:
    return checked_id(app, "app"), checked_id(user, "user")


def _worth_keeping(turn: list[Event], session_id: str, extra: dict[str, Any]) -> list[tuple[Episode, list[Statement]]]:
    marks = {key: value for event in turn for key, value in (event.custom_metadata or {}).items()}
    kind = marks.get(names.KIND)
    if marks.get(names.OFF_THE_RECORD) or kind == "forget":
        return []
    kept: list[tuple[Episode, list[Statement]]] = []
    has_recalled = False
    for event in turn:
        has_recalled |= any(_holds_memories(result) for result in event.get_function_responses())
        text = typed_text(event.content).strip()
        if not text or not event.content or event.partial or event.error_code:
            continue
        is_users = event.author == "user"
        stated = _statements(text, turn) if is_users and kind != "command" else []
        if (kind == "recall" and not stated) or (not is_users and (has_recalled or kind == "noted")):
            continue
        basis = {names.BASIS: marks[names.BASIS]} if names.BASIS in (event.custom_metadata or {}) else {}
        role = "user" if is_users else event.content.role or "model"
        about = (session_id, event.id, event.invocation_id, event.author, role, text, event.timestamp, extra | basis)
        kept.append((Episode(episode_id(session_id, event.id), *about), stated))
    return kept


def _holds_memories(result: types.FunctionResponse) -> bool:
    return result.name == "load_memory" and '"text"' in result.model_dump_json(exclude_none=True)


def _statements(text: str, turn: list[Event]) -> list[Statement]:
    """The product's version is state, and a fact that repeated it would go stale."""
    calls = " ".join(call.name or "" for event in turn for call in event.get_function_calls())
    products = "|".join(re.findall(r"\bset_(\w+)_version\b", calls))
    is_version = re.compile(rf"(?:^|{products})_*(?:version_|v)?\d+(?:_|$)")
    found = extraction.extract(mask(repair(text[:5000])))
    return [each for each in found if not (products and is_version.search(identifier(each.value)))]


def _entry(found: Found) -> MemoryEntry:
    item = found.item
    ids = {"session_id": item.session_id} if item.session_id else {}
    if isinstance(item, Fact):
        author, role, at = "user", "user", item.made_at
        about: dict[str, Any] = {"kind": "fact", "confidence": item.confidence}
    else:
        author, role, at = item.author, item.role, item.at
        about = {"kind": "episode"}
        ids |= {"event_id": item.event_id, "invocation_id": item.invocation_id}
    if found.outdated:
        about["no_longer_true"] = list(found.outdated)
    return MemoryEntry(
        id=item.id,
        author=author,
        timestamp=datetime.fromtimestamp(at).astimezone().isoformat(),
        content=types.Content(role=role, parts=[types.Part(text=item.text)]),
        custom_metadata=about | item.metadata | ids,
    )
