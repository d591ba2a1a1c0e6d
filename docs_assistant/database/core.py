"""Connections, transactions and locks, alike on SQLite and PostgreSQL."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from functools import lru_cache
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, TextClause, bindparam, text
from sqlalchemy.exc import DBAPIError

from docs_assistant.database import engines, failures, locks
from docs_assistant.database.location import locate
from docs_assistant.notices import notice
from docs_assistant.text.strings import digest

P = ParamSpec("P")
T = TypeVar("T")


def run(connection: Connection, statement: str, /, **values: Any) -> Any:
    """Run SQL with `:named` values. A list fills an `IN :name`."""
    lists = tuple(name for name, value in values.items() if isinstance(value, list))
    return connection.execute(_statement(statement, lists), values)


def run_many(connection: Connection, statement: str, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(_statement(statement, ()), rows)


def is_postgres(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"


def table_names(connection: Connection) -> set[str]:
    if not is_postgres(connection):
        return set(run(connection, "SELECT name FROM sqlite_master WHERE type = 'table'").scalars()) - {"sqlite_stat1"}
    outside_extensions = """
        SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = current_schema()
        AND relkind IN ('r', 'p') AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE objid = c.oid AND deptype = 'e')"""
    return set(run(connection, outside_extensions).scalars())


class Database:
    """Nothing is opened until the first use."""

    def __init__(self, db: str) -> None:
        self.location = locate(db)
        self.engine = engines.create(self.location)
        self._reading = self.engine.execution_options(read_only=True)

    async def read(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` without waiting for any writer."""
        with self.explaining():
            async with self._reading.connect() as connection:
                return await connection.run_sync(work, *args, **kwargs)

    async def write(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` in one transaction."""
        with self.explaining():
            async with self.engine.begin() as connection:
                return await connection.run_sync(work, *args, **kwargs)

    @asynccontextmanager
    async def lock(self, *name: str, holder: str) -> AsyncIterator[None]:
        """Wait for a lock that all clients of this database share. It blocks no reading or writing."""
        key = digest(*name, length=15)
        held: AbstractAsyncContextManager[None] = nullcontext()
        if self.location.is_postgres:
            held = locks.advisory_lock(self.engine, key, holder)
        elif self.location.path:
            held = locks.file_lock(self.location.path, key, holder)
        with self.explaining():
            async with held:
                yield

    def schema_lock(self) -> AbstractAsyncContextManager[None]:
        """Held while tables are made or migrated, ADK's and ours alike."""
        return self.lock("schema", holder="another process that is setting up the database")

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn the driver's exceptions into one clear line."""
        try:
            yield
        except Exception as error:
            if isinstance(error, DBAPIError | sqlite3.Error) or type(error).__module__.startswith("asyncpg"):
                raise failures.explain(error, self.location) from error
            raise

    async def use_write_ahead_log(self) -> None:
        """Lasts with the file, and lets readers go on while another process writes."""
        if self.location.path:
            await self.read(lambda connection: connection.exec_driver_sql("PRAGMA journal_mode=WAL").all())

    async def check_integrity(self) -> None:
        """A server looks after its own files."""
        if self.location.path and await self.read(lambda db: run(db, "PRAGMA quick_check(1)").scalar()) != "ok":
            raise failures.damaged(self.location)

    async def scrub(self, tables: list[str]) -> None:
        """Remove the bytes of deleted rows from the database's files."""
        with self.explaining():
            async with self._reading.connect() as connection:
                if self.location.is_postgres:
                    schema = await connection.scalar(text("SELECT quote_ident(current_schema())"))
                    await connection.rollback()
                    await connection.execution_options(isolation_level="AUTOCOMMIT")
                    await connection.exec_driver_sql(f"VACUUM {', '.join(f'{schema}.{each}' for each in tables)}")
                    return
                await connection.exec_driver_sql("VACUUM")
                for _ in range(3):  # a checkpoint does not wait for another one
                    if not (await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).scalar():
                        return
                    await connection.exec_driver_sql("PRAGMA busy_timeout=5000")
                    await asyncio.sleep(0.2)
        notice(
            f"Another program is in the middle of reading {self.location}, so the deleted bytes stay in its files "
            "until that program closes it."
        )

    async def close(self) -> None:
        await self.engine.dispose()


@lru_cache(maxsize=256)
def _statement(statement: str, lists: tuple[str, ...]) -> TextClause:
    return text(statement).bindparams(*(bindparam(name, expanding=True) for name in lists))
