"""SQLAlchemy engines, set up for many short-lived processes."""

from typing import Any

from sqlalchemy import AsyncAdaptedQueuePool, Connection, event
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from docs_assistant.database import failures
from docs_assistant.database.location import Location, claim_file
from docs_assistant.errors import AssistantError

_BUSY_SECONDS = 60
_PRAGMAS = ("foreign_keys=ON", "secure_delete=ON", "synchronous=FULL")


def create(location: Location) -> AsyncEngine:
    return _postgres(location) if location.is_postgres else _sqlite(location)


def _sqlite(location: Location) -> AsyncEngine:
    # An in-memory database lives in its one connection, which transactions must take in turn.
    pool = {} if location.path else {"poolclass": AsyncAdaptedQueuePool, "pool_size": 1, "max_overflow": 0}
    engine = create_async_engine(location.url, connect_args={"timeout": _BUSY_SECONDS}, hide_parameters=True, **pool)

    @event.listens_for(engine.sync_engine, "do_connect")
    def check_file(*_: object) -> None:
        if location.path:
            claim_file(location.path)

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: DBAPIConnection, _: object) -> None:
        try:
            for pragma in _PRAGMAS:
                connection.cursor().execute(f"PRAGMA {pragma}")
        except Exception:  # such as on a file that is no database
            connection.close()  # the pool would leave it open, with a thread that outlives the event loop
            raise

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
