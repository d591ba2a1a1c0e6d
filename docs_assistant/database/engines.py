"""SQLAlchemy engines, set up for many short-lived processes."""

from typing import Any

from sqlalchemy import AsyncAdaptedQueuePool, Connection, Dialect, event, text
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from docs_assistant import sqlite_support
from docs_assistant.database import compiling, failures, guards
from docs_assistant.database.location import Location, claim_file
from docs_assistant.errors import AssistantError, InputError, missing_extra

_BUSY_SECONDS = 60
_PRAGMAS = ("foreign_keys=ON", "secure_delete=ON", "synchronous=FULL")
# A transaction pooler gives each transaction another connection, so no statement may be kept or named.
_FOR_POOLERS = {"statement_cache_size": 0, "prepared_statement_cache_size": 0, "prepared_statement_name_func": str}
_ENTER_SCHEMA = text("""
    SELECT set_config('search_path', quote_ident(nspname) || ',' || current_setting('search_path'), true)
    FROM pg_namespace WHERE nspname = :schema AND has_schema_privilege(oid, 'USAGE')""")


def create(location: Location) -> AsyncEngine:
    engine = _postgres(location) if location.is_postgres else _sqlite(location)

    @event.listens_for(engine.sync_engine, "begin")
    def check_guards(connection: Connection) -> None:
        for guard in () if connection.get_execution_options().get("read_only") else guards.in_force(engine):
            guard(connection)

    return engine


def _sqlite(location: Location) -> AsyncEngine:
    # An in-memory database lives in its one connection, which transactions must take in turn.
    pool = {} if location.path else {"poolclass": AsyncAdaptedQueuePool, "pool_size": 1, "max_overflow": 0}
    engine = create_async_engine(
        location.url.set(drivername=compiling.DRIVER),
        connect_args={"timeout": _BUSY_SECONDS},
        execution_options={"compiled_cache": compiling.CACHE},
        hide_parameters=True,
        **pool,
    )

    @event.listens_for(engine.sync_engine, "do_connect")
    def check_file(*_: object) -> None:
        sqlite_support.check()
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
        raise AssistantError(missing_extra("PostgreSQL", "postgres")) from None

    engine = create_async_engine(
        "postgresql+asyncpg://",
        connect_args=location.connect_args | _FOR_POOLERS,
        pool_pre_ping=True,
        hide_parameters=True,
        max_overflow=-1,
    )

    @event.listens_for(engine.sync_engine, "do_connect")
    def connect(dialect: Dialect, _: object, arguments: list[Any], options: dict[str, Any]) -> DBAPIConnection:
        try:
            return dialect.connect(*arguments, **options)
        except (OSError, ValueError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
            raise failures.explain(error, location) from None

    @event.listens_for(engine.sync_engine, "begin")
    def enter_schema(connection: Connection) -> None:
        """For each transaction, since a pooler keeps no setting between them."""
        if location.schema and not connection.scalar(_ENTER_SCHEMA, {"schema": location.schema}):
            raise InputError(
                f"{location} has no schema {location.schema!a} that this role may use. Create it with CREATE SCHEMA, "
                "have a team's owner run `team add`, or take schema= out of the URL to use the default one."
            )

    return engine
