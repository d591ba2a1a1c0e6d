"""From parsed options to the handler that `arguments` names, with the settings read and the resources closed after."""

import inspect
import os
from argparse import Namespace
from dataclasses import replace
from importlib import import_module

from docs_assistant import settings
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, running
from docs_assistant.errors import InputError


def dispatch(options: Namespace) -> object:
    if getattr(options, "tool", None) is not None:  # the usual flags may follow the tool's own
        from docs_assistant.cli.tool_arguments import with_tool_arguments

        options = with_tool_arguments(options)
    resources = _resources(options)
    module, _, function = options.handler.partition(".")
    handler = getattr(import_module(f"docs_assistant.cli.{module}"), function)
    if not inspect.iscoroutinefunction(handler):
        return handler(options, resources)

    async def run_and_close() -> object:
        async with resources:
            return await handler(options, resources)

    return running.run_async(run_and_close())


def _resources(options: Namespace) -> Resources:
    """Only a command that adds something makes a database."""
    resources = Resources(settings.load(options), console.show_progress)
    if resources.has_database:
        return resources
    current = resources.settings
    path, is_default = os.path.abspath(os.path.expanduser(current.db)), current.origins["db"] == "default"
    if options.only_removes and not is_default:
        raise InputError(f"There is no database at {path}, so nothing was removed. Check --db.")
    if options.only_reads and (is_default or os.path.isdir(os.path.dirname(path))):
        return Resources(replace(current, db=":memory:"), console.show_progress)
    return resources
