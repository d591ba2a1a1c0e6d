"""Facts: what the user has said of themselves, in their words. One that is replaced stays as history."""

import json
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection

from docs_assistant.database.core import run, run_many
from docs_assistant.inference import ranking
from docs_assistant.inference.ranking import Floats
from docs_assistant.memory import scopes
from docs_assistant.memory.scopes import Scope

MAX_CHARS = 500
STALE_AFTER_SECONDS = 183 * 86_400
HEARD = "extracted"
"""The origin of a fact that was said in passing."""
BARE_CORRECTION = "bare_correction"
ALSO_TOLD = "also_told"
"""In the metadata of a fact that was repeated: the further `Telling`s, as lists."""


class Telling(NamedTuple):
    session_id: str
    """Empty for a fact that was added outside any session."""
    event_id: str
    text: str


@dataclass(frozen=True)
class Source:
    """Where a statement came from."""

    origin: str
    """`extracted`, or how it was given on purpose: `remember`, `added` or `api`."""
    at: float = 0
    """Left out, it is now."""
    session_id: str = ""
    event_id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    id: str = ""


@dataclass(frozen=True)
class Fact:
    id: str
    text: str
    topic: str
    """Shared by a fact and those that it replaced, and by no other."""
    value: str
    confidence: float
    origin: str
    session_id: str
    event_id: str
    made_at: float
    used_at: float
    uses: int = 0
    ended_at: float | None = None
    metadata: dict[str, Any] = field(default_factory=dict)

    def is_stale(self, now: float) -> bool:
        return now - self.used_at > STALE_AFTER_SECONDS

    @property
    def kind(self) -> str:
        """The sort of thing that it is about, such as `editor`."""
        return self.topic.partition(" ")[0]

    @property
    def is_bare_correction(self) -> bool:
        """Such as "no wait, it's Ibis", which is about whatever it replaced."""
        return BARE_CORRECTION in self.metadata

    @property
    def tellings(self) -> list[Telling]:
        others = self.metadata.get(ALSO_TOLD)
        rows = [each for each in others if isinstance(each, list)] if isinstance(others, list) else []
        further = [Telling(*map(str, each)) for each in rows if len(each) == len(Telling._fields)]
        return [Telling(self.session_id, self.event_id, self.text), *further]

    @property
    def wordings(self) -> list[str]:
        return list(dict.fromkeys(each.text for each in self.tellings))


def new_topic(kind: str, fact_id: str) -> str:
    """One that no other fact has: being about the same kind of thing replaces nothing."""
    return f"{kind} {fact_id}".strip()


_COLUMNS = [each.name for each in fields(Fact)]


def every(connection: Connection, scope: Scope, *, history: bool = False) -> list[Fact]:
    query = f"""SELECT {", ".join(_COLUMNS)} FROM assistant_facts
        WHERE scope = :scope {"" if history else "AND ended_at IS NULL"} ORDER BY made_at, id"""
    rows = run(connection, query, scope=scope.id).mappings()
    return [Fact(**{**row, "metadata": json.loads(row["metadata"])}) for row in rows]


def insert(connection: Connection, scope: Scope, fact: Fact) -> bool:
    statement = f"""INSERT INTO assistant_facts (scope, {", ".join(_COLUMNS)}) VALUES (:scope, :{", :".join(_COLUMNS)})
        ON CONFLICT DO NOTHING"""
    values = vars(fact) | {"metadata": json.dumps(fact.metadata, ensure_ascii=False)}
    return bool(run(connection, statement, scope=scope.id, **values).rowcount)


def remove(connection: Connection, scope: Scope, ids: list[str]) -> None:
    rows = [{"scope": scope.id, "id": each} for each in ids]
    run_many(connection, "DELETE FROM assistant_facts WHERE scope = :scope AND id = :id", rows)


def end(connection: Connection, scope: Scope, fact: Fact, at: float, topic: str) -> None:
    """The fact and its history become the history of `topic`."""
    update = "UPDATE assistant_facts SET ended_at = :at, topic = :topic WHERE scope = :scope AND id = :id"
    run(connection, update, at=at, topic=topic, scope=scope.id, id=fact.id)
    history = "UPDATE assistant_facts SET topic = :topic WHERE scope = :scope AND topic = :old AND ended_at IS NOT NULL"
    if fact.topic:
        run(connection, history, topic=topic, scope=scope.id, old=fact.topic)


def unembedded(connection: Connection, scope: Scope, model: str) -> dict[str, str]:
    query = "SELECT id, text FROM assistant_facts WHERE scope = :scope AND model <> :model AND ended_at IS NULL"
    return dict(run(connection, query, scope=scope.id, model=model).all())


def store_vectors(connection: Connection, scope: Scope, model: str, ids: list[str], vectors: Floats) -> None:
    update = "UPDATE assistant_facts SET model = :model, vector = :vector WHERE scope = :scope AND id = :id"
    pairs = zip(ids, ranking.quantize(vectors), strict=True)
    run_many(
        connection, update, [{"scope": scope.id, "model": model, "id": a, "vector": b.tobytes()} for a, b in pairs]
    )


def similarities(connection: Connection, scope: Scope, model: str, query: Floats) -> dict[str, float]:
    """By id, for the current facts that this model has embedded."""
    stored = "SELECT id, vector FROM assistant_facts WHERE scope = :scope AND model = :model AND ended_at IS NULL"
    return {
        name: float(ranking.similarities(np.frombuffer(vector, np.int8)[None], query)[0])
        for name, vector in run(connection, stored, scope=scope.id, model=model)
    }


def mark_used(connection: Connection, app: str, user: str, ids: list[str], now: float) -> None:
    if scope := scopes.find(connection, app, user):
        update = "UPDATE assistant_facts SET used_at = :now, uses = uses + 1 WHERE scope = :scope AND id IN :ids"
        run(connection, update, now=now, scope=scope.id, ids=ids)


def end_superseded(connection: Connection, scope: Scope) -> None:
    """After facts from elsewhere have been added, keep only the newest of each topic current."""
    newer = """SELECT min(newer.made_at) FROM assistant_facts newer WHERE newer.scope = :scope
        AND newer.ended_at IS NULL AND newer.topic = assistant_facts.topic
        AND newer.made_at > assistant_facts.made_at"""
    update = (
        f"UPDATE assistant_facts SET ended_at = ({newer}) WHERE scope = :scope AND topic <> '' AND ended_at IS NULL"
    )
    run(connection, update, scope=scope.id)
