"""Which items hold a term: FTS5 on SQLite, full-text search on PostgreSQL. Scoring is ours, and so alike on both."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from docs_assistant.database.core import is_postgres, run, run_many
from docs_assistant.inference import ranking
from docs_assistant.memory.scopes import Kind, Scope
from docs_assistant.text import words

_MAX_TERMS = 3000


def add(connection: Connection, texts: Mapping[int, str]) -> None:
    terms = "array_to_tsvector(string_to_array(:terms, ' '))" if is_postgres(connection) else ":terms"
    rows = [
        {"key": key, "terms": " ".join(islice(dict.fromkeys(words.terms(text)), _MAX_TERMS))}
        for key, text in texts.items()
    ]
    run_many(connection, f"INSERT INTO assistant_words (rowid, terms) VALUES (:key, {terms})", rows)


def remove(connection: Connection, keys: Sequence[int]) -> None:
    run_many(connection, "DELETE FROM assistant_words WHERE rowid = :key", [{"key": key} for key in keys])


def remove_all(connection: Connection, scope: Scope) -> None:
    for kind in Kind:
        run(connection, "DELETE FROM assistant_words WHERE rowid BETWEEN :first AND :last", **scope.keys(kind))


def purge(connection: Connection) -> None:
    """FTS5 keeps deleted terms until its segments are merged."""
    if not is_postgres(connection):
        run(connection, "INSERT INTO assistant_words (assistant_words) VALUES ('optimize')")


def holders(connection: Connection, scope: Scope, kind: Kind, term: str) -> NDArray[np.int64]:
    """The numbers of the scope's items that hold a term."""
    return holders_of_each(connection, scope, kind, [term])[0]


def holders_of_each(connection: Connection, scope: Scope, kind: Kind, terms: Sequence[str]) -> list[NDArray[np.int64]]:
    """Row security keeps PostgreSQL from using the index of terms, since `@@` is not leakproof. A member's search reads
    the scope's range of keys instead, and so does that once for all the terms."""
    within, keys = "rowid BETWEEN :first AND :last", scope.keys(kind)
    if not is_postgres(connection) or not terms:
        query = (
            f"SELECT group_concat(rowid - :first) FROM assistant_words WHERE assistant_words MATCH :term AND {within}"
        )
        return [ranking.id_list(run(connection, query, term=f'"{term}"', **keys).scalar()) for term in terms]
    each = {f"term{at}": f"'{term}'" for at, term in enumerate(terms)}
    found = ", ".join(
        f"string_agg((rowid - :first)::text, ',') FILTER (WHERE terms @@ CAST(:{name} AS tsquery))" for name in each
    )
    query = f"SELECT {found} FROM assistant_words WHERE terms @@ CAST(:any AS tsquery) AND {within}"
    return list(map(ranking.id_list, run(connection, query, any=" | ".join(each.values()), **each, **keys).one()))
