"""Named locks between processes. Each frees itself when its holder dies."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine

from docs_assistant.database import guards
from docs_assistant.errors import AssistantError
from docs_assistant.notices import notice

MAX_WAIT_SECONDS = 300.0
_ANNOUNCE_AFTER_SECONDS = 0.5
_POLL_SECONDS = 0.02
_TAKE = text("""
    SELECT CASE WHEN pg_try_advisory_xact_lock(:key) THEN CASE WHEN pg_try_advisory_lock(:writing)
        THEN pg_advisory_unlock(:writing) AND pg_try_advisory_xact_lock(:alive) END END""")
_IS_LOST = text("""
    SELECT CASE WHEN pg_try_advisory_xact_lock_shared(:writing) THEN pg_try_advisory_xact_lock_shared(:alive)
        ELSE true END""")


@asynccontextmanager
async def file_lock(database: Path, key: str, holder: str) -> AsyncIterator[None]:
    path = Path(f"{database}-lock-{key}")
    lock = FileLock(path, mode=0o600, thread_local=False)

    async def attempt() -> bool:
        with suppress(Timeout):
            lock.acquire(blocking=False)
        return lock.is_locked

    await _wait(attempt, holder)
    try:
        yield
    finally:
        path.unlink(missing_ok=True)  # while still held: filelock makes a waiter on the old file start over
        lock.release()


@asynccontextmanager
async def advisory_lock(engine: AsyncEngine, key: str, holder: str) -> AsyncIterator[None]:
    """Held by an open transaction, which a transaction pooler keeps on one connection.

    That is not the connection that writes, and either may outlast the other. So each write shares the lock `writing`,
    which the next holder waits for, and fails unless the holder still has `alive`.
    """
    numbers = {"key": int(key, 16), "writing": -int(key, 16) - 1, "alive": secrets.randbits(62)}

    def fence(writer: Connection) -> None:
        if writer.scalar(_IS_LOST, numbers):
            raise AssistantError(
                "The connection that held this command's lock was lost, so nothing more was stored. Try again."
            )

    async with engine.execution_options(read_only=True).connect() as connection:

        async def attempt() -> bool:
            if not (is_taken := bool(await connection.scalar(_TAKE, numbers))):
                await connection.rollback()
            return is_taken

        try:
            await _wait(attempt, holder)
            await connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            with guards.guarding(engine, fence):
                yield
        finally:
            with suppress(DBAPIError, OSError):  # a connection that is gone holds nothing
                await connection.rollback()


async def _wait(attempt: Callable[[], Awaitable[bool]], holder: str) -> None:
    started = time.monotonic()
    announced = False
    while not await attempt():
        waited = time.monotonic() - started
        if waited > MAX_WAIT_SECONDS:
            raise AssistantError(f"Gave up waiting for {holder} after {waited:.0f} s. Stop it, or try again later.")
        if waited > _ANNOUNCE_AFTER_SECONDS and not announced:
            notice(f"Waiting for {holder} to finish…")
            announced = True
        await asyncio.sleep(_POLL_SECONDS)
