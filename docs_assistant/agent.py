"""ADK's entry point, and the public Python names. Importing this reads the settings; nothing inside imports it."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from google.adk.agents.base_agent import BaseAgent
from google.adk.events import Event
from google.adk.memory.base_memory_service import BaseMemoryService
from google.adk.runners import Runner

from docs_assistant import settings
from docs_assistant.agents import apps, registry
from docs_assistant.agents.events import transcript
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.running import run_turn
from docs_assistant.records import names

__all__ = ["APP", "app", "ask", "make_runner", "root_agent", "show"]

_resources = Resources(replace(settings.load(), docs=None))  # as with the lab client, adding a set changes no program
registry.register(_resources)

APP = names.DOCS
root_agent = apps.make_agent("docs", _resources)
app = apps.make_app(root_agent, _resources, saves_turns=True)


def make_runner(
    memory: BaseMemoryService | None = None, agent: BaseAgent | None = None, db_url: str | None = None
) -> Runner:
    """A Runner as the lab client builds it: by default with process memory, `root_agent` and the lab's database."""
    current = settings.load(lab=True)
    resources = Resources(replace(current, db=os.fspath(db_url or current.db), pages=_resources.settings.pages))
    return apps.make_runner(agent or root_agent, resources, memory)


async def ask(runner: Runner, user: str, session_id: str, text: str) -> list[Event]:
    """Run one turn in an existing session, and return its events."""
    return (await run_turn(runner, user, session_id, text)).events


def show(events: Iterable[Event]) -> list[dict[str, Any]]:
    """The events as the `transcript` of the lab client's line."""
    return transcript(events)
