"""Conditions for writing. Each is checked inside every write transaction of its task, ADK's as well as ours."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sqlalchemy import Connection
from sqlalchemy.ext.asyncio import AsyncEngine

Guard = Callable[[Connection], None]
"""Raises if the write must not happen."""

_in_force: ContextVar[tuple[tuple[AsyncEngine, Guard], ...]] = ContextVar("guards", default=())


@contextmanager
def guarding(engine: AsyncEngine, guard: Guard) -> Iterator[None]:
    before = _in_force.get()
    _in_force.set((*before, (engine, guard)))
    try:
        yield
    finally:
        _in_force.set(before)


def in_force(engine: AsyncEngine) -> list[Guard]:
    return [guard for own, guard in _in_force.get() if own is engine]
