"""Running a command so that any failure is one line and an exit status."""

import asyncio
import logging
import os
import sys
import warnings
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from docs_assistant import notices
from docs_assistant.cli import console
from docs_assistant.errors import AssistantError

T = TypeVar("T")


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        console.remark(record.getMessage())


def guarded(work: Callable[[], object]) -> int:
    """Returns the exit status: what `work` returns, if that is a number."""
    warnings.simplefilter("ignore")
    logging.getLogger().handlers = [logging.NullHandler()]  # the libraries' logs may hold users' text
    logging.getLogger().setLevel(logging.CRITICAL)
    notices.logger.handlers = [_Notices()]
    notices.logger.setLevel(logging.WARNING)
    try:
        result = work()
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        console.remark("Interrupted.")
        return 130
    except Exception as error:
        if os.environ.get("DOCS_ASSISTANT_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        return report(error)
    return result if type(result) is int else 0


def report(error: Exception) -> int:
    from docs_assistant.text.masking import mask
    from docs_assistant.text.strings import one_line

    if isinstance(error, AssistantError):
        message = str(error)
    elif isinstance(error, OSError) and error.strerror:
        message = f"{error.strerror}{f' ({error.filename})' if error.filename else ''}. Check the disk and permissions."
    else:
        message = f"Unexpected {type(error).__name__}: {one_line(str(error))}. Set DOCS_ASSISTANT_DEBUG=1 for details."
    console.remark(f"error: {one_line(mask(message), 800)}")
    return error.exit_status if isinstance(error, AssistantError) else 1


def run_async(work: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, but after Ctrl-C it does not wait for a thread that is still indexing."""
    runner = asyncio.Runner()
    try:
        result = runner.run(work)
    except Exception:
        runner.close()
        raise
    runner.close()
    return result
