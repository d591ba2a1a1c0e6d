"""SQLAlchemy engines, set up for many short-lived processes."""

import sqlite3
from collections.abc import Callable
from typing import Any

import aiosqlite
from sqlalchemy import AsyncAdaptedQueuePool, Connection, Dialect, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.util import LRUCache

from docs_assistant.database import failures
from docs_assistant.database.location import Location, claim_file
from docs_assistant.errors import AssistantError

_BUSY_SECONDS = 60
_PRAGMAS = "PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON; PRAGMA synchronous=FULL"
_MAY_WAIT = ("BEGIN", "VACUUM", "PRAGMA")

# Compiled statements are cached by dialect object. With one of each for all SQLite engines, a process that was
# forked from the warm server finds them compiled.
_dialects: dict[str, Dialect] = {}
_compiled: LRUCache[Any, Any] = LRUCache(500)


class _Connection(aiosqlite.Connection):
    """aiosqlite sends every call to a thread and back, which takes longer than the call. Here only the statements
    that can wait for another process make that trip."""

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], str) and args[0].startswith(_MAY_WAIT):
            return await super()._execute(fn, *args, **kwargs)
        return fn(*args, **kwargs)


def create(location: Location) -> AsyncEngine:
    return _postgres(location) if location.is_postgres else _sqlite(location)


def _sqlite(location: Location) -> AsyncEngine:
    def open_file() -> sqlite3.Connection:
        connection = sqlite3.connect(location.path or ":memory:", _BUSY_SECONDS, check_same_thread=False)
        try:
            connection.executescript(_PRAGMAS)
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    async def connect() -> aiosqlite.Connection:
        if location.path:
            claim_file(location.path)
        opened = open_file()  # not in aiosqlite's thread, which a failure would leave to outlive the event loop
        connection = _Connection(lambda: opened, iter_chunk_size=64)
        connection._thread.daemon = True  # a program that forgets to close must still be able to exit
        return await connection

    pool = {} if location.path else {"poolclass": AsyncAdaptedQueuePool, "pool_size": 1, "max_overflow": 0}
    options = {"compiled_cache": _compiled}
    engine = create_async_engine(
        location.url, async_creator=connect, hide_parameters=True, execution_options=options, **pool
    )
    engine.sync_engine.dialect = _dialects.setdefault("sqlite", engine.dialect)

    @event.listens_for(engine.sync_engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer takes the lock first: one that began by reading could not wait for it. ADK marks its reads.
        if not connection.get_execution_options().get("read_only"):
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


def _postgres(location: Location) -> AsyncEngine:
    try:
        import asyncpg
    except ImportError:
        raise AssistantError(
            'PostgreSQL needs the postgres extra. In the checkout, run: pip install ".[postgres]"'
        ) from None

    async def connect() -> Any:
        try:
            return await asyncpg.connect(**location.connect_args)
        except (OSError, ValueError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
            raise failures.explain(error, location) from None

    return create_async_engine(
        "postgresql+asyncpg://", async_creator=connect, pool_pre_ping=True, hide_parameters=True, max_overflow=-1
    )
