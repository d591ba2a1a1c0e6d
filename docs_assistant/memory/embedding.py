"""Giving vectors to what was stored without them."""

import asyncio
from collections.abc import Awaitable, Callable

from sqlalchemy import Connection

from docs_assistant.database.core import Database
from docs_assistant.errors import AssistantError
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.memory import facts, schema, scopes
from docs_assistant.memory.scopes import Scope
from docs_assistant.memory.vectors import VectorStore
from docs_assistant.notices import Progress, no_progress, notice_once

BATCH = 256
_ANTICIPATED = 2


class Embedder:
    """`prepare` opens the database, and returns its tables."""

    def __init__(self, database: Database, embeddings: Embeddings, prepare: Callable[[], Awaitable[set[str]]]) -> None:
        self._database, self._embeddings, self._prepare = database, embeddings, prepare

    async def catch_up(self, scope: Scope, most: int) -> None:
        """Before a search: what was saved under another encoder, or none, is embedded again."""
        try:
            await self.embed(scope, most)
        except AssistantError as error:  # a database that cannot be written is still searched by its words
            notice_once(f"Some memories are found by keyword only. {error}")

    async def anticipate(self, app: str, user: str) -> None:
        """Start on the first episodes that `embed` will come to."""

        def waiting(connection: Connection, store: VectorStore) -> list[str]:
            scope = scopes.find(connection, app, user)
            return list(store.pending(connection, scope, _ANTICIPATED)[0].values()) if scope else []

        if store := await self.store():
            self._embeddings.anticipate(texts=await self._database.read(waiting, store))

    async def embed(self, scope: Scope, most: int, progress: Progress = no_progress, *, but_last: int = 0) -> None:
        """Give vectors to the scope's facts and to so many episodes. No lock is held while the model runs."""
        store, encoder = await self.store(), await self._embeddings.load()
        if not store or not encoder:
            return
        if texts := await self._database.read(facts.unembedded, scope, store.identity):
            vectors = await asyncio.to_thread(encoder.embed, list(texts.values()))
            await self._database.write(facts.store_vectors, scope, store.identity, list(texts), vectors)
        while most > 0 and (scope.model != store.model or scope.embedded < scope.episodes - but_last):
            waiting = scope.episodes - but_last - store.embedded(scope)
            pending, done = await self._database.read(store.pending, scope, min(most, BATCH, waiting))
            vectors = await asyncio.to_thread(encoder.embed, list(pending.values()))
            await self._database.write(store.store, scope, list(pending), vectors, done)
            scope.model, scope.embedded, most = store.model, done, most - BATCH
            progress("Embedding memories", done, scope.episodes)

    async def store(self) -> VectorStore | None:
        tables, encoder = await self._prepare(), await self._embeddings.load()
        if encoder and self._database.location.is_postgres and schema.PGVECTOR_TABLE not in tables:
            notice_once(
                "This PostgreSQL database has no pgvector, so memory is searched by meaning on this machine instead. "
                "Have its owner run CREATE EXTENSION vector."
            )
        return VectorStore(encoder.identity, encoder.dimensions, schema.PGVECTOR_TABLE in tables) if encoder else None
