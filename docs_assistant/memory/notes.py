"""The journal's private notes. They have a table of their own, since ADK state is read whole at every turn."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from docs_assistant.database.core import run
from docs_assistant.inference import ranking
from docs_assistant.memory import scopes, wordindex
from docs_assistant.memory.scopes import Kind, Scope
from docs_assistant.text import words

_MOST_QUERY_TERMS = 24


@dataclass(frozen=True)
class Note:
    number: int
    title: str
    content: str
    tags: list[str]
    at: float

    @property
    def id(self) -> str:
        return f"n{self.number}"


def add(connection: Connection, app: str, user: str, note: Note) -> Note:
    """The note keeps its number if that is higher than any used so far. Otherwise it gets the next one."""
    scope = scopes.claim(connection, app, user)
    scope.notes = max(scope.notes + 1, note.number)
    scopes.save(connection, scope)
    note = replace(note, number=scope.notes)
    values = vars(note) | {"tags": json.dumps(note.tags, ensure_ascii=False)}
    insert = "INSERT INTO assistant_notes VALUES (:scope, :number, :title, :content, :tags, :at)"
    run(connection, insert, scope=scope.id, **values)
    wordindex.add(connection, {scope.key(Kind.NOTE, note.number): " ".join([note.title, *note.tags, note.content])})
    return note


def newest(connection: Connection, scope: Scope, tag: str | None, limit: int) -> tuple[list[Note], int]:
    """The newest notes, and how many there are in all."""
    rows = run(
        connection, "SELECT number, tags FROM assistant_notes WHERE scope = :scope ORDER BY number DESC", scope=scope.id
    )
    numbers = [number for number, tags in rows if not tag or tag in json.loads(tags)]
    return numbered(connection, scope, numbers[:limit]), len(numbers)


def terms_of(query: str) -> list[str]:
    return list(dict.fromkeys(words.terms(query)))[:_MOST_QUERY_TERMS]


def search(connection: Connection, scope: Scope, query: str, limit: int) -> list[Note]:
    scores: Counter[Any] = Counter()
    for term in terms_of(query):
        holders = wordindex.holders(connection, scope, Kind.NOTE, term).tolist()
        scores.update(dict.fromkeys(holders, ranking.rarity(len(holders), scope.notes)))
    return numbered(
        connection, scope, sorted(scores, key=lambda number: (scores[number], number), reverse=True)[:limit]
    )


def numbered(connection: Connection, scope: Scope, numbers: list[int]) -> list[Note]:
    found = {}
    query = "SELECT number, title, content, tags, at FROM assistant_notes WHERE scope = :scope AND number IN :numbers"
    for start in range(0, len(numbers), 500):
        for number, title, content, tags, at in run(
            connection, query, scope=scope.id, numbers=numbers[start : start + 500]
        ):
            found[number] = Note(number, title, content, json.loads(tags), at)
    return [found[number] for number in numbers if number in found]


def remove(connection: Connection, scope: Scope, number: int) -> None:
    run(
        connection,
        "DELETE FROM assistant_notes WHERE scope = :scope AND number = :number",
        scope=scope.id,
        number=number,
    )
    wordindex.remove(connection, [scope.key(Kind.NOTE, number)])
