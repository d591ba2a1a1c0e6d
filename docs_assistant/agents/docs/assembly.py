"""The docs agent, put together."""

from functools import partial

from google.adk.agents import Agent
from google.adk.tools.function_tool import FunctionTool
from google.adk.tools.load_memory_tool import load_memory_tool

from docs_assistant.agents import memory_tools, models
from docs_assistant.agents.docs import callbacks, policy, prompt, tools
from docs_assistant.agents.memory_tools import ConditionalTool
from docs_assistant.agents.resources import Resources, resources_of
from docs_assistant.records import names


def build(resources: Resources) -> Agent:
    slug = resources.library.site.slug
    return Agent(
        name=names.DOCS,
        description="Answers questions from a team's docs, for the version that the user runs.",
        model=models.choose(resources.settings, partial(policy.decide, embeddings=resources.embeddings)),
        generate_content_config=models.generation(resources.settings.model),
        instruction=prompt.instruction(slug),
        tools=[
            FunctionTool(tools.read_page),
            FunctionTool(tools.search_docs),
            ConditionalTool(tools.version_tool(slug), lambda context: resources_of(context).library.versions),
            load_memory_tool,
            *memory_tools.tools(),
        ],
        output_key=names.ANSWER,
        before_agent_callback=callbacks.refresh_docs,
        before_model_callback=[memory_tools.confirm_forgetting, callbacks.brief],
        after_model_callback=callbacks.record_basis,
        after_tool_callback=callbacks.mark_stale_advice,
    )
