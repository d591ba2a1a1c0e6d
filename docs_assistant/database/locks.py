"""Named locks between processes. Each frees itself when its holder dies."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncEngine

from docs_assistant.errors import AssistantError
from docs_assistant.notices import notice

MAX_WAIT_SECONDS = 300.0
_ANNOUNCE_AFTER_SECONDS = 0.5
_POLL_SECONDS = 0.02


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
    number = {"key": int(key, 16)}
    async with engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:

        async def attempt() -> bool:
            return bool(await connection.scalar(text("SELECT pg_try_advisory_lock(:key)"), number))

        try:
            await _wait(attempt, holder)
            yield
        finally:
            await connection.invalidate()  # closing the connection unlocks, whatever state it is in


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
