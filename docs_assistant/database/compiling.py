"""Compiling each SQLite statement once in a process, whichever file it runs on, so that a rehearsal does it in advance.

SQLAlchemy lets engines share a cache, but files each statement under its engine's dialect. So ours are all equal.
"""

from typing import Any

from sqlalchemy.dialects import registry
from sqlalchemy.dialects.sqlite import aiosqlite

DRIVER = "sqlite+docs_assistant"
_MOST_STATEMENTS = 500


class Dialect(aiosqlite.dialect):
    supports_statement_cache = True

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __hash__(self) -> int:
        return hash(type(self))


class _Cache(dict[Any, Any]):
    def __setitem__(self, key: Any, compiled: Any) -> None:
        if len(self) >= _MOST_STATEMENTS:
            self.clear()
        super().__setitem__(key, compiled)


CACHE = _Cache()
registry.register(DRIVER.replace("+", "."), __name__, Dialect.__name__)
