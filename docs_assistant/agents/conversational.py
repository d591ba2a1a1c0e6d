"""What the journal and the tutor share: tools that a chat model calls, and that are also commands."""

from collections.abc import Callable
from typing import Any

from google.adk.agents import Agent
from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.tools.function_tool import FunctionTool
from google.adk.tools.load_memory_tool import load_memory_tool

from docs_assistant.agents import briefing, commands, memory_tools, models
from docs_assistant.agents.builtin import Policy
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.toolbox import Toolbox


def build(
    resources: Resources,
    toolbox: Toolbox,
    policy: Policy,
    situation: Callable[[Any], dict[str, Any]],
    **identity: Any,
) -> Agent:
    """`situation` picks from the state what the model should know; `identity` goes to `Agent` as it is."""

    async def brief(callback_context: CallbackContext, llm_request: LlmRequest) -> None:
        facts = await memory_tools.facts_about_user(callback_context)
        briefing.attach(llm_request, situation(callback_context.state) | {"facts_about_user": facts})

    return Agent(
        model=models.choose(resources.settings, policy),
        generate_content_config=models.generation(resources.settings.model),
        tools=[*map(FunctionTool, toolbox.presenters), load_memory_tool, *memory_tools.tools()],
        before_model_callback=[commands.callback(toolbox), memory_tools.confirm_forgetting, brief],
        **identity,
    )
