"""Saves each finished turn to lasting memory."""

from google.adk.agents.invocation_context import InvocationContext
from google.adk.plugins.base_plugin import BasePlugin

from docs_assistant.agents.memory_service import DatabaseMemoryService
from docs_assistant.records import names

PLUGIN = "remembering"


class RememberingPlugin(BasePlugin):
    def __init__(self) -> None:
        super().__init__(PLUGIN)

    async def after_run_callback(self, *, invocation_context: InvocationContext) -> None:
        service, session = invocation_context.memory_service, invocation_context.session
        if isinstance(service, DatabaseMemoryService) and session.state.get(names.STATUS) not in (
            "failed",
            "interrupted",
        ):
            events = [event for event in session.events if event.invocation_id == invocation_context.invocation_id]
            await service.add_events_to_memory(
                app_name=session.app_name, user_id=session.user_id, events=events, session_id=session.id
            )
