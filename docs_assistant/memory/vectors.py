"""Episodes' embeddings: in pgvector where the server has it, otherwise in blocks that numpy scans."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from docs_assistant.database.core import run, run_many, table_names
from docs_assistant.inference import ranking
from docs_assistant.inference.ranking import Floats
from docs_assistant.memory import blocks, scopes
from docs_assistant.memory.schema import PGVECTOR_TABLE
from docs_assistant.memory.scopes import Kind, Scope

_BLOCKS = "assistant_vectors"
_NEAREST = 2000
_PGVECTOR_HEADER_BYTES = 4
_REPLY_CHARS = 240  # a reply's opening gives its meaning, and embedding the rest would slow every turn

_Numbered = Iterator[tuple[int, NDArray[Any]]]


@dataclass(frozen=True)
class VectorStore:
    identity: str
    dimensions: int
    pgvector: bool

    @property
    def model(self) -> str:
        """Episodes that were embedded under another value are embedded again."""
        return f"{self.identity}/{self.dimensions}{'/pgvector' if self.pgvector else ''}"

    def embedded(self, scope: Scope) -> int:
        """How many of the scope's episodes, from the first, have their vectors here."""
        return scope.embedded if scope.model == self.model else 0

    def pending(self, connection: Connection, scope: Scope, limit: int) -> tuple[dict[int, str], int]:
        """The next texts to embed, by number, and how many episodes will then be done."""
        start = self.embedded(scope)
        end = min(start + limit, scope.episodes)
        query = f"""SELECT key, CASE author WHEN :app THEN substr(text, 1, {_REPLY_CHARS}) ELSE text END
            FROM assistant_episodes WHERE key >= :first AND key < :end ORDER BY key"""
        rows = run(
            connection, query, app=scope.app, first=scope.key(Kind.EPISODE, start), end=scope.key(Kind.EPISODE, end)
        )
        return {key - scope.key(Kind.EPISODE): text for key, text in rows}, end

    def store(self, connection: Connection, seen: Scope, numbers: list[int], vectors: Floats, done: int) -> None:
        """Skipped if the scope has moved on since it was `seen`. An episode forgotten meanwhile gets no vector."""
        scope = scopes.find(connection, seen.app, seen.user) and scopes.claim(connection, seen.app, seen.user)
        if not scope or (scope.id, scope.model, scope.embedded) != (seen.id, seen.model, seen.embedded):
            return
        if scope.model != self.model:
            remove_all(connection, scope)
        keys = [scope.key(Kind.EPISODE, number) for number in numbers]
        kept = set(run(connection, "SELECT key FROM assistant_episodes WHERE key IN :keys", keys=keys).scalars())
        alive = [at for at, key in enumerate(keys) if key in kept]
        if self.pgvector:
            insert = f"INSERT INTO {PGVECTOR_TABLE} VALUES (:key, CAST(CAST(:vector AS text) AS vector))"
            run_many(connection, insert, [{"key": keys[at], "vector": _literal(vectors[at])} for at in alive])
        else:
            blocks.write(connection, _BLOCKS, scope.id, [numbers[at] for at in alive], ranking.quantize(vectors[alive]))
        scope.model, scope.embedded = self.model, done
        scopes.save(connection, scope)

    def has_vectors(self, scope: Scope) -> bool:
        return scope.model == self.model and scope.embedded > 0

    def similarities(self, connection: Connection, scope: Scope, query: Floats) -> Floats:
        """One for each episode; 0, as for unrelated texts, where there is no vector yet or pgvector left it out."""
        result = np.zeros(scope.episodes, np.float32)
        if not self.pgvector:
            row = np.dtype((np.int8, self.dimensions))
            for place, rows in blocks.read(connection, _BLOCKS, scope.id, scope.embedded, row):
                result[place] = ranking.similarities(rows, query)
            return result
        nearest = f"""SELECT key - :first, embedding <#> CAST(CAST(:query AS text) AS vector) AS distance
            FROM {PGVECTOR_TABLE} WHERE key >= :first AND key < :end ORDER BY distance LIMIT {_NEAREST}"""
        span = {"first": scope.key(Kind.EPISODE), "end": scope.key(Kind.EPISODE, scope.embedded)}
        found = run(connection, nearest, query=_literal(query), **span).all()
        result[[number for number, _ in found]] = [-distance for _, distance in found]
        return result

    def vectors(self, connection: Connection, scope: Scope, numbers: list[int]) -> Floats:
        """A row for each of these episodes; zeros where there is no vector yet."""
        result = np.zeros((len(numbers), self.dimensions), np.float32)
        rows = {number: row for row, number in enumerate(numbers) if number < scope.embedded}
        read = self._from_pgvector if self.pgvector else self._from_blocks
        for number, vector in read(connection, scope, list(rows)):
            result[rows[number]] = vector
        return ranking.normalized(result)

    def _from_pgvector(self, connection: Connection, scope: Scope, numbers: list[int]) -> _Numbered:
        query = f"SELECT key, vector_send(embedding) FROM {PGVECTOR_TABLE} WHERE key IN :keys"
        for key, data in run(connection, query, keys=[scope.key(Kind.EPISODE, each) for each in numbers]):
            yield key - scope.key(Kind.EPISODE), np.frombuffer(data, ">f4", offset=_PGVECTOR_HEADER_BYTES)

    def _from_blocks(self, connection: Connection, scope: Scope, numbers: list[int]) -> _Numbered:
        query = f"SELECT number, data FROM {_BLOCKS} WHERE scope = :scope AND number IN :wanted"
        wanted = sorted({number // blocks.ROWS for number in numbers})
        stored = dict(run(connection, query, scope=scope.id, wanted=wanted).all())
        for number in numbers:
            block, row = divmod(number, blocks.ROWS)
            if data := stored.get(block, b"")[row * self.dimensions : (row + 1) * self.dimensions]:
                yield number, np.frombuffer(data, np.int8)


def remove(connection: Connection, scope: Scope, numbers: Sequence[int]) -> None:
    embedded = sorted(number for number in numbers if number < scope.embedded)
    if scope.model.endswith("/pgvector"):
        keys = [{"key": scope.key(Kind.EPISODE, number)} for number in embedded]
        run_many(connection, f"DELETE FROM {PGVECTOR_TABLE} WHERE key = :key", keys)
    elif embedded:
        zeros = np.zeros((len(embedded), int(scope.model.split("/")[1])), np.int8)
        blocks.write(connection, _BLOCKS, scope.id, embedded, zeros)


def remove_all(connection: Connection, scope: Scope) -> None:
    run(connection, f"DELETE FROM {_BLOCKS} WHERE scope = :scope", scope=scope.id)
    if scope.model.endswith("/pgvector") and PGVECTOR_TABLE in table_names(connection):
        run(connection, f"DELETE FROM {PGVECTOR_TABLE} WHERE key BETWEEN :first AND :last", **scope.keys(Kind.EPISODE))


def _literal(vector: Floats) -> str:
    return "[" + ",".join(f"{value:.4f}" for value in vector.tolist()) + "]"
