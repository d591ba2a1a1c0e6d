"""Facts: short statements about the user. A newer one on the same topic ends the older, which stays as history."""

import json
import secrets
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np
from sqlalchemy import Connection

from docs_assistant.database.core import run, run_many
from docs_assistant.inference import ranking
from docs_assistant.inference.ranking import Floats
from docs_assistant.memory import scopes
from docs_assistant.memory.scopes import Scope
from docs_assistant.records.statement import Statement
from docs_assistant.text import words
from docs_assistant.text.vocabulary import OTHER_WORDS_FOR

MAX_CHARS = 500
MAX_OFFERED = 20
OFFERED_CHARS = 1600
STALE_AFTER_SECONDS = 183 * 86_400
EXTRACTED_CONFIDENCE = 0.7
REPEATED = "repeated"
"""In the metadata of a fact that was also stated outside its source session, and so outlives that."""

_HEDGES = frozenset(
    words.terms("now always usually never still currently mostly remind remember know tell told say said")
)
_RELEVANT = 0.5


@dataclass(frozen=True)
class Source:
    """Where a statement came from."""

    origin: str
    """`extracted`, or how it was given on purpose: `remember`, `added` or `api`."""
    at: float
    session_id: str = ""
    event_id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    id: str = ""


@dataclass(frozen=True)
class Fact:
    id: str
    text: str
    topic: str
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
    def terms(self) -> set[str]:
        return {*words.terms(f"{self.text} {OTHER_WORDS_FOR.get(self.topic, '')} {self.topic}"), *self.topic.split()}


@dataclass(frozen=True)
class Match:
    fact: Fact
    coverage: float
    """The share of the query's words that the fact accounts for."""
    similarity: float

    @property
    def relevance(self) -> float:
        return self.similarity + 0.6 * self.coverage

    @property
    def is_relevant(self) -> bool:
        return self.relevance >= _RELEVANT or self.coverage >= 0.5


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


def learn(connection: Connection, scope: Scope, statement: Statement, source: Source) -> Fact | None:
    """Store a statement, or merge it with the fact that it repeats."""
    current = every(connection, scope)
    confidence = EXTRACTED_CONFIDENCE if source.origin == "extracted" else 1.0
    repeated = next((fact for fact in current if _repeats(statement, fact)), None)
    replaced = [fact for fact in _replaced(statement, current) if fact is not repeated]
    end = "UPDATE assistant_facts SET ended_at = :at WHERE scope = :scope AND id = :id AND made_at <= :at"
    run_many(connection, end, [{"at": source.at, "scope": scope.id, "id": fact.id} for fact in replaced])
    if repeated:
        is_also_elsewhere = source.session_id != repeated.session_id
        repeated = replace(
            repeated,
            confidence=max(confidence, repeated.confidence),
            origin=source.origin if confidence > repeated.confidence else repeated.origin,
            used_at=max(source.at, repeated.used_at),
            metadata=repeated.metadata | ({REPEATED: True} if is_also_elsewhere else {}),
        )
        remove(connection, scope, [repeated.id])
        insert(connection, scope, repeated)
        return repeated
    if not statement.text:
        return None
    fact = Fact(
        id=source.id or "f" + secrets.token_hex(4),
        text=statement.text,
        topic=statement.topic,
        value=statement.value,
        confidence=confidence,
        origin=source.origin,
        session_id=source.session_id,
        event_id=source.event_id,
        made_at=source.at,
        used_at=source.at,
        # An old conversation that is added late is history from the start.
        ended_at=min((each.made_at for each in replaced if each.made_at > source.at), default=None),
        metadata=source.metadata,
    )
    remove(connection, scope, [source.id] if source.id else [])
    insert(connection, scope, fact)
    return fact


def _gist(text: str) -> set[str]:
    return set(words.terms(text)) - _HEDGES


def _is_negative(text: str) -> bool:
    return bool({"never", "t", "not"} & set(words.words(text)))


def _wording(text: str) -> list[str]:
    """The telling words in order: "A before B" is not "B before A", and C++ is not C#."""
    return [term for term in words.terms(text.replace("+", "p").replace("#", "s")) if term not in _HEDGES]


def _repeats(statement: Statement, fact: Fact) -> bool:
    if _is_negative(statement.text) != _is_negative(fact.text):
        return False
    if statement.topic and statement.topic == fact.topic:
        same_numbers = all(word in words.words(fact.text) for word in words.words(statement.text) if word.isdecimal())
        return same_numbers and statement.value.casefold() == fact.value.casefold()
    return statement.text == fact.text or _wording(statement.text) == _wording(fact.text) != []


def _replaced(statement: Statement, current: list[Fact]) -> list[Fact]:
    topic, ended = set(statement.topic.split()), _gist(statement.ends)
    replaced = [fact for fact in current if topic and topic == set(fact.topic.split())]
    if not replaced and topic and statement.is_change:  # "we moved to eu-west-2", when just one region is known
        replaced = [fact for fact in current if topic < set(fact.topic.split())]
        replaced = replaced if len(replaced) == 1 else []
    for fact in current:
        value = _gist(fact.value or fact.text)
        is_ended = bool(ended and value) and (ended <= value or value <= ended) and not _is_negative(fact.text)
        if fact not in replaced and (is_ended or _wording(statement.text) == _wording(fact.text) != []):
            replaced.append(fact)
    return replaced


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


def matches(current: list[Fact], query: str, similarity: dict[str, float]) -> list[Match]:
    """The facts, most relevant first, then most recently used."""
    asked = _gist(query)
    asked = asked - {"us"} or asked  # nearly every fact is about what somebody uses
    found = [
        Match(fact, len(asked & fact.terms) / max(len(asked), 1), similarity.get(fact.id, 0.0)) for fact in current
    ]
    return sorted(found, key=lambda match: (match.is_relevant * match.relevance, match.fact.used_at), reverse=True)


def within_budget(ranked: list[Match]) -> list[Match]:
    chosen: list[Match] = []
    room = OFFERED_CHARS
    for match in ranked:
        if len(chosen) < MAX_OFFERED and len(match.fact.text) <= room:
            chosen.append(match)
            room -= len(match.fact.text)
    return chosen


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
