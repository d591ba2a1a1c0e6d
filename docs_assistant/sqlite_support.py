"""Whether this Python's SQLite can do what the database and the docs index need."""

import sqlite3
from contextlib import closing
from functools import cache

from docs_assistant.errors import AssistantError

_LEAST = (3, 35)  # for RETURNING
_WAY_OUT = "Use a Python with a newer SQLite, such as one from python.org, uv or conda-forge."


def check() -> None:
    if sqlite3.sqlite_version_info < _LEAST:
        version = ".".join(map(str, sqlite3.sqlite_version_info))
        raise AssistantError(f"This Python has SQLite {version}, and {_LEAST[0]}.{_LEAST[1]} is needed. {_WAY_OUT}")
    if lacking := _lacking():
        raise AssistantError(f"This Python's SQLite was built without {lacking}. {_WAY_OUT}")


@cache
def _lacking() -> str | None:
    trials = {"FTS5": "CREATE VIRTUAL TABLE t USING fts5(a)", "JSON": "SELECT json('1')"}
    with closing(sqlite3.connect(":memory:")) as database:
        for name, statement in trials.items():
            try:
                database.execute(statement)
            except sqlite3.OperationalError:
                return name
    return None
