"""From parsed options to the handler that `arguments` names, with the settings read and the resources closed after."""

import inspect
import os
from argparse import Namespace
from dataclasses import replace
from importlib import import_module

from docs_assistant import settings
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, running
from docs_assistant.errors import AssistantError, InputError

_SETTLE_USER_THEMSELVES = ("doctor.doctor", "upkeep.copy")
_MAY_NEED_NO_DATABASE = ("docs.search", "showing.show", "changes.changes")


def dispatch(options: Namespace) -> object:
    if getattr(options, "tool", None) is not None:  # the usual flags may follow the tool's own
        from docs_assistant.cli.tool_arguments import with_tool_arguments

        options = with_tool_arguments(options)
    resources = _resources(options)
    module, _, function = options.handler.partition(".")
    handler = getattr(import_module(f"docs_assistant.cli.{module}"), function)
    is_async, needs_role = inspect.iscoroutinefunction(handler), _needs_role(options, resources)

    async def run_and_close() -> object:
        async with resources:
            if needs_role:
                await _identify(options, resources)
            return await handler(options, resources) if is_async else None

    result = running.run_async(run_and_close()) if is_async or needs_role else None
    return result if is_async else handler(options, resources)  # which runs an event loop of its own


def _needs_role(options: Namespace, resources: Resources) -> bool:
    only_lists_tools = getattr(options, "tool", "") is None
    has_user = hasattr(options, "user") and options.handler not in _SETTLE_USER_THEMSELVES
    return has_user and not only_lists_tools and resources.is_on_server


async def _identify(options: Namespace, resources: Resources) -> None:
    """A team's owner may look at and remove another user's data, and never add to it."""
    adds_nothing = options.only_reads or options.only_removes or options.handler == "upkeep.erase"
    try:
        await resources.identify(owner_may_name_another=adds_nothing)
    except AssistantError as error:
        if isinstance(error, InputError) or options.handler not in _MAY_NEED_NO_DATABASE:
            raise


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
