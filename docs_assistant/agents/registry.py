"""Makes our session store and memory available to ADK's own commands, as `docs-assistant://`."""

from typing import Any

from google.adk.cli.service_registry import get_service_registry

from docs_assistant.agents.memory_service import SharedMemoryService
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.sessions import SessionStore

SCHEME = "docs-assistant"
URI = f"{SCHEME}://"


def register(resources: Resources) -> None:
    """Both use the database that the settings name."""

    def sessions(uri: str, **_: Any) -> SessionStore:
        return SessionStore(resources.memory)

    get_service_registry().register_session_service(SCHEME, sessions)
    get_service_registry().register_memory_service(SCHEME, lambda uri, **_: SharedMemoryService(resources))
