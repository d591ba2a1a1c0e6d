"""Beginning a `Turn` from ADK's context."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.plugins.base_plugin import BasePlugin
from google.adk.tools.function_tool import FunctionTool
from google.adk.tools.tool_context import ToolContext

from docs_assistant.agents import dialogue, toolbox
from docs_assistant.agents.events import piped_text, typed_text
from docs_assistant.agents.memory_service import lasting_memory
from docs_assistant.agents.plugins import remembering
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.sessions import SessionStore
from docs_assistant.agents.turn import KEY, Turn
from docs_assistant.records import names

_RESOURCES_PLUGIN = "resources"


class ResourcesPlugin(BasePlugin):
    """An App's docs and database, which go before those that its agent was built with. So the one public
    `root_agent` can serve several Runners."""

    def __init__(self, resources: Resources) -> None:
        super().__init__(_RESOURCES_PLUGIN)
        self.resources = resources


@dataclass(frozen=True)
class TurnStarter:
    """Begins one agent's turns."""

    turn_class: type[Turn]
    resources: Resources

    async def begin(self, callback_context: CallbackContext) -> None:
        """The agent's `before_agent_callback`."""
        context, invocation = callback_context, callback_context.get_invocation_context()
        of_app = invocation.plugin_manager.get_plugin(_RESOURCES_PLUGIN)
        memory = lasting_memory(invocation.memory_service)
        is_off_the_record = bool(context.custom_metadata.get(names.OFF_THE_RECORD))
        may_remember = memory is not None and not is_off_the_record
        sessions = invocation.session_service
        earlier = [event for event in context.session.events if event.invocation_id != context.invocation_id]
        turn = self.turn_class(
            resources=of_app.resources if isinstance(of_app, ResourcesPlugin) else self.resources,
            app=context.session.app_name,
            user=context.user_id,
            session_id=context.session.id,
            invocation_id=context.invocation_id,
            message=typed_text(context.user_content),
            message_id=next((event.id for event in reversed(context.session.events) if event.author == "user"), ""),
            piped=piped_text(context.user_content),
            history=dialogue.latest_exchanges(earlier),
            state=context.session.state,
            memory=memory,
            store=sessions.memory if isinstance(sessions, SessionStore) else memory,
            is_off_the_record=is_off_the_record,
            may_remember=may_remember,
            is_remembered=may_remember and invocation.plugin_manager.get_plugin(remembering.PLUGIN) is not None,
        )
        await turn.prepare()
        await asyncio.to_thread(turn.understand)  # which also lets Ctrl-C be heard during a first indexing
        context.custom_metadata[KEY] = turn

    async def ensure(self, context: CallbackContext) -> None:
        """For an agent of the user's own, which may have our tools without our first callback."""
        if not self.turn_class.find(context):
            await self.begin(context)


class TypedTool(FunctionTool):
    """A tool whose function gets the types that it declares. ADK passes on whatever the model wrote."""

    async def run_async(self, *, args: dict[str, Any], tool_context: ToolContext) -> Any:
        return await super().run_async(args=toolbox.typed_arguments(self.func, args), tool_context=tool_context)


class TurnTool(TypedTool):
    """A tool that works on the turn. A model is offered it only where `is_offered` says that it can work."""

    def __init__(
        self, func: Callable[..., Any], starter: TurnStarter, is_offered: Callable[[Any], object] = bool
    ) -> None:
        super().__init__(func)
        self._starter, self._is_offered = starter, is_offered

    async def process_llm_request(self, *, tool_context: ToolContext, llm_request: LlmRequest) -> None:
        await self._starter.ensure(tool_context)
        if self._is_offered(Turn.of(tool_context)):
            await super().process_llm_request(tool_context=tool_context, llm_request=llm_request)
