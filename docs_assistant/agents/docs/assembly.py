"""The docs agent, put together. Its callbacks are the path from a message to an answer."""

from functools import partial

from google.adk.agents import Agent
from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse

from docs_assistant.agents import builtin, memory_tools
from docs_assistant.agents.beginning import TurnStarter, TurnTool
from docs_assistant.agents.chat import models
from docs_assistant.agents.docs import chatting, memory_results, own_setup, policy, prompt, tools
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.agents.forgetting import steering
from docs_assistant.agents.resources import Resources
from docs_assistant.records import names
from docs_assistant.settings import BUILTIN


def build(resources: Resources) -> Agent:
    slugs, starter = [each.slug for each in resources.docs.every], TurnStarter(DocsTurn, resources)
    return Agent(
        name=names.DOCS,
        description="Answers questions from a team's docs, for the version that the user runs.",
        model=models.choose(resources.settings),
        generate_content_config=models.generation(resources.settings.model),
        instruction=prompt.instruction(slugs),
        tools=[
            TurnTool(tools.read_page, starter),
            TurnTool(tools.search_docs, starter),
            TurnTool(tools.list_changes, starter, lambda turn: turn.library.versions),
            *(TurnTool(tools.version_tool(slug), starter, partial(tools.has_version_to_set, slug)) for slug in slugs),
            *memory_tools.tools(starter),
        ],
        output_key=names.ANSWER,
        before_agent_callback=starter.begin,
        before_model_callback=[steering.steer, partial(_answer_or_brief, starter)],
        after_tool_callback=memory_results.check_recalled,
        after_model_callback=chatting.receive,
    )


async def _answer_or_brief(
    starter: TurnStarter, callback_context: CallbackContext, llm_request: LlmRequest
) -> LlmResponse | None:
    await starter.ensure(callback_context)
    turn = DocsTurn.of(callback_context)
    await own_setup.fill_in(turn)
    if llm_request.model == BUILTIN or turn.commanded_verdict:
        return await builtin.play(callback_context, llm_request, lambda: policy.respond(turn, llm_request.tools_dict))
    return await chatting.prepare(callback_context, llm_request)
