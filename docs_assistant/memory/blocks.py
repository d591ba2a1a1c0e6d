"""Arrays with a row for each episode, stored in blocks: they load far faster than a database row for each."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from docs_assistant.database.core import run

ROWS = 128
_READ_BYTES = 3 * 2**20  # at once, since each query is a trip to the database's thread


def write(connection: Connection, table: str, scope: int, numbers: Sequence[int], rows: NDArray[Any]) -> None:
    """Put `rows` at the ascending positions `numbers`."""
    width = rows[:1].nbytes
    for block, members in groupby(enumerate(numbers), lambda member: member[1] // ROWS):
        where = {"scope": scope, "number": block}
        stored = run(
            connection, f"SELECT data FROM {table} WHERE scope = :scope AND number = :number", **where
        ).scalar()
        data = bytearray(stored or b"")
        for position, number in members:
            start = number % ROWS * width
            data.extend(bytes(max(start - len(data), 0)))
            data[start : start + width] = rows[position].tobytes()
        upsert = f"""INSERT INTO {table} VALUES (:scope, :number, :data)
            ON CONFLICT (scope, number) DO UPDATE SET data = excluded.data"""
        run(connection, upsert, data=bytes(data), **where)


def read(
    connection: Connection, table: str, scope: int, count: int, row: np.dtype[Any]
) -> Iterator[tuple[slice, NDArray[Any]]]:
    """The first `count` rows, a block at a time, each with its place."""
    query = f"SELECT number, data FROM {table} WHERE scope = :scope AND number >= :first AND number < :end"
    at_once = max(_READ_BYTES // (ROWS * row.itemsize), 1)
    for first in range(0, -(-count // ROWS), at_once):
        for number, data in run(connection, query, scope=scope, first=first, end=first + at_once).all():
            rows = np.frombuffer(data, row, count=len(data) // row.itemsize)[: max(count - number * ROWS, 0)]
            yield slice(number * ROWS, number * ROWS + len(rows)), rows
