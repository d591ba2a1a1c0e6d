"""What the journal and the tutor share: tools that a chat model calls, and that are also commands."""

from collections.abc import Callable, Mapping
from typing import Any

from google.adk.agents import Agent
from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.tools.load_memory_tool import load_memory_tool

from docs_assistant.agents import builtin, commands, memory_tools, models, reference_data
from docs_assistant.agents.beginning import TurnStarter, TurnTool
from docs_assistant.agents.builtin import Script
from docs_assistant.agents.forgetting import steering
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.toolbox import Toolbox
from docs_assistant.agents.turn import Turn
from docs_assistant.settings import BUILTIN


def build(
    resources: Resources,
    toolbox: Toolbox,
    script: Callable[[Turn], Script],
    about_user: Callable[[Mapping[str, Any]], dict[str, Any]],
    **identity: Any,
) -> Agent:
    """`script` is what the built-in model does with free text. `about_user` picks from the state what a chat model
    should know. `identity` goes to `Agent` as it is."""

    async def answer_or_brief(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
        turn = Turn.of(callback_context)
        if turn.message.startswith("/"):
            return await builtin.play(
                callback_context, llm_request, lambda: commands.run_command(toolbox, turn.message)
            )
        if llm_request.model == BUILTIN:
            return await builtin.play(callback_context, llm_request, lambda: script(turn))
        facts = memory_tools.described(await memory_tools.facts_about_user(turn))
        reference_data.attach(llm_request, about_user(turn.state) | {"facts_about_user": facts})
        return None

    starter = TurnStarter(Turn, resources)
    return Agent(
        model=models.choose(resources.settings),
        generate_content_config=models.generation(resources.settings.model),
        tools=[
            *(TurnTool(tool, starter) for tool in toolbox.presenters),
            load_memory_tool,
            *memory_tools.tools(starter),
        ],
        before_agent_callback=starter.begin,
        before_model_callback=[steering.steer, answer_or_brief],
        **identity,
    )
