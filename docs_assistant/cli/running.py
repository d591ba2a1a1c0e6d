"""Running a command so that any failure is one line and an exit status."""

import asyncio
import inspect
import logging
import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Callable, Coroutine
from dataclasses import replace
from importlib import import_module
from typing import Any, TypeVar

from docs_assistant import notices, settings
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console
from docs_assistant.errors import AssistantError, InputError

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


def dispatch(options: Namespace) -> object:
    module, _, function = options.handler.partition(".")
    if function == "call_tool":  # the usual flags may follow the tool's own
        options = import_module("docs_assistant.cli.asking").with_tool_arguments(options)
    current = settings.load(options)
    path = os.path.abspath(os.path.expanduser(current.db))
    is_default = current.origins["db"] == "default"
    if "://" not in current.db and not os.path.exists(path):
        if function in ("forget", "prune", "delete", "unset") and not is_default:
            raise InputError(f"There is no database at {path}, so nothing was removed. Check --db.")
        if options.only_reads and (is_default or os.path.isdir(os.path.dirname(path))):
            current = replace(current, db=":memory:")  # looking creates no database
    resources = Resources(current, console.show_progress)
    handler = getattr(import_module(f"docs_assistant.cli.{module}"), function)
    if not inspect.iscoroutinefunction(handler):
        return handler(options, resources)

    async def run_and_close() -> object:
        async with resources:
            return await handler(options, resources)

    return run_async(run_and_close())
