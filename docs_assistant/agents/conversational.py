"""What the journal and the tutor share: tools that a chat model calls, and that are also commands."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any

from google.adk.agents import Agent
from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse

from docs_assistant.agents import builtin, commands, memory_tools
from docs_assistant.agents.beginning import TurnStarter, TurnTool
from docs_assistant.agents.builtin import Script
from docs_assistant.agents.chat import models
from docs_assistant.agents.chat.asking import Asking
from docs_assistant.agents.chat.reference_data import Reference
from docs_assistant.agents.forgetting import steering
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.toolbox import Toolbox
from docs_assistant.agents.turn import Turn
from docs_assistant.notices import notice_once
from docs_assistant.settings import BUILTIN


@dataclass(frozen=True)
class Ways:
    """How one agent answers."""

    toolbox: Toolbox
    script: Callable[[Turn], Script]
    """What the built-in model does with free text."""
    reference: Callable[[Turn], Awaitable[Reference]]
    """What a chat model should know, besides the facts."""
    tool_rules: str
    """The part of the instruction that holds only where tools are on offer."""
    needs_tools: Callable[[Turn], bool]
    """Whether the script must take this message from a model that cannot call them."""

    async def answer_or_brief(self, callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
        context, request, turn = callback_context, llm_request, Turn.of(callback_context)
        if turn.message.startswith("/"):
            return await builtin.play(context, request, lambda: commands.run_command(self.toolbox, turn.message))
        if request.model == BUILTIN:
            return await builtin.play(context, request, lambda: self.script(turn))
        asking = await Asking.of(context, request, self.answer_or_brief)
        if asking.traits.calls_tools:
            request.append_instructions([self.tool_rules])
        elif not asking.has_looped and self.needs_tools(turn):
            notice_once(f"{request.model} cannot call tools, so the built-in model takes this message.")
            return await builtin.play(context, request, lambda: self.script(turn))
        asking.send(request, replace(await self.reference(turn), facts=await memory_tools.facts_about_user(turn)))
        return None


def build(resources: Resources, ways: Ways, **identity: Any) -> Agent:
    """`identity` goes to `Agent` as it is."""
    starter = TurnStarter(Turn, resources)
    return Agent(
        model=models.choose(resources.settings),
        generate_content_config=models.generation(resources.settings.model),
        tools=[*(TurnTool(tool, starter) for tool in ways.toolbox.presenters), *memory_tools.tools(starter)],
        before_agent_callback=starter.begin,
        before_model_callback=[steering.steer, ways.answer_or_brief],
        **identity,
    )
