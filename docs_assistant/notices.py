"""Remarks and progress for the person at the terminal. They never go to standard output."""

import logging
from collections.abc import Callable

logger = logging.getLogger("docs_assistant")

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and the total."""

_said: set[str] = set()


def no_progress(label: str, done: int, total: int) -> None:
    """The `Progress` of a caller that shows none."""


def notice(message: str) -> None:
    logger.warning("%s", message)


def notice_once(message: str) -> None:
    if message not in _said:
        _said.add(message)
        notice(message)


def reset() -> None:
    """Let every notice be given again, as in a new process."""
    _said.clear()
