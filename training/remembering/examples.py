"""Histories stored by the product itself, and each of their queries read against that store."""

import asyncio
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
from sqlalchemy import Connection, create_engine

from docs_assistant import DatabaseMemoryService
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.memory import episodes, recall, scopes
from docs_assistant.memory.relevance.evidence import Evidence, gather
from docs_assistant.memory.relevance.timeline import Flags, Places
from docs_assistant.memory.vectors import VectorStore
from docs_assistant.records.names import DOCS
from training.remembering.histories import History, Query

_NOW = datetime(2030, 1, 1).timestamp()


@dataclass(frozen=True)
class Example:
    history: History
    query: Query
    evidence: Evidence
    answers: list[int]
    """The numbers of the episodes that answer the query."""

    def is_answer(self, numbers: Places) -> Flags:
        return np.isin(numbers, self.answers)


@contextmanager
def stored(histories: list[History], embeddings: Embeddings) -> Iterator[tuple[Connection, list[Example]]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "memory.db")
        asyncio.run(_store(histories, path, embeddings.name))
        engine = create_engine(f"sqlite:///{path}")
        try:
            with engine.connect() as connection:
                yield connection, [each for history in histories for each in _examples(connection, history, embeddings)]
        finally:
            engine.dispose()


async def _store(histories: list[History], path: Path, model: str) -> None:
    async with DatabaseMemoryService(str(path), embeddings=model) as service:
        for history in histories:
            for name, events in history.sessions.items():
                await service.add_events_to_memory(app_name=DOCS, user_id=history.user, events=events, session_id=name)


def _examples(connection: Connection, history: History, embeddings: Embeddings) -> Iterator[Example]:
    scope, encoder = scopes.find(connection, DOCS, history.user), embeddings.encoder()
    assert scope
    events = {number: each.event_id for number, each in episodes.every(connection, scope)}
    for query in history.queries:
        search, meaning = recall.prepare(connection, scope, query.text, _NOW), None
        if encoder:
            store = VectorStore(encoder.identity, encoder.dimensions, pgvector=False)
            meaning = recall.Meaning(encoder.read_query(search.text), store)
        answers = [number for number, event in events.items() if event in query.evidence]
        yield Example(history, query, gather(connection, search, meaning), answers)
