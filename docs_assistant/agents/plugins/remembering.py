"""Saves each finished turn to lasting memory."""

from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.plugins.base_plugin import BasePlugin

from docs_assistant.agents import memorable
from docs_assistant.agents.memory_service import DatabaseMemoryService, lasting_memory
from docs_assistant.agents.turn import Turn
from docs_assistant.memory.watching import OvertakenError
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.records.reasons import Status

PLUGIN = "remembering"


class RememberingPlugin(BasePlugin):
    def __init__(self) -> None:
        super().__init__(PLUGIN)

    async def before_run_callback(self, *, invocation_context: InvocationContext) -> None:
        memory = lasting_memory(invocation_context.memory_service)
        if memory and invocation_context.app_name == names.DOCS:  # the others may need no encoder
            await memory.anticipate_episodes(names.DOCS, invocation_context.user_id)

    async def after_run_callback(self, *, invocation_context: InvocationContext) -> None:
        try:
            await self._remember(invocation_context)
        except OvertakenError:
            notice("Another command deleted something of yours just now, so this turn was not added to memory.")

    async def _remember(self, invocation_context: InvocationContext) -> None:
        service, session = invocation_context.memory_service, invocation_context.session
        has_ended = session.state.get(names.STATUS) not in (Status.FAILED, Status.INTERRUPTED)
        if not has_ended or not isinstance(service, DatabaseMemoryService):
            return
        events = [event for event in session.events if event.invocation_id == invocation_context.invocation_id]
        turn = Turn.find(ReadonlyContext(invocation_context))
        if turn and turn.memory:  # the message has been read already
            found = memorable.episodes(events, session.id, {}, lambda *_: turn.interpretation)
            await turn.memory.add_episodes(session.app_name, session.user_id, found, is_awaited=True)
        else:  # an agent of the user's own
            await service.add_events_to_memory(
                app_name=session.app_name, user_id=session.user_id, events=events, session_id=session.id
            )
