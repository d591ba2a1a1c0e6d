"""The baseline: an ordinary one-file ADK client that saves the version, reads a page and answers.

Usage: plain_client.py QUESTION DATABASE MODEL, where MODEL is `scripted`, `gemini-…` or a LiteLLM name.
"""

import asyncio
import json
import sys
from pathlib import Path

from google.adk.agents import Agent
from google.adk.memory import InMemoryMemoryService
from google.adk.models.base_llm import BaseLlm
from google.adk.models.lite_llm import LiteLlm
from google.adk.models.llm_response import LlmResponse
from google.adk.runners import Runner
from google.adk.sessions import DatabaseSessionService
from google.adk.tools import ToolContext, load_memory
from google.genai import types

PAGES = Path(__file__).parent.parent / "pages"


def set_docuctl_version(version: str, tool_context: ToolContext) -> dict:
    """Save the user's version."""
    tool_context.state["user:docuctl_version"] = version
    return {"saved": version}


def read_page(page: str) -> dict:
    """Read a page of the docs."""
    return {"text": (PAGES / page).read_text()}


class Scripted(BaseLlm):
    model: str = "scripted"

    async def generate_content_async(self, llm_request, stream=False):
        steps = [
            types.Part.from_function_call(name="set_docuctl_version", args={"version": "1.x"}),
            types.Part.from_function_call(name="read_page", args={"page": "rollback.md"}),
            types.Part(text="Run `docuctl release revert r41` (rollback.md:13)."),
        ]
        yield LlmResponse(content=types.Content(role="model", parts=[steps[len(llm_request.contents) // 2]]))


async def main(question: str, database: str, model: str) -> None:
    agent = Agent(
        name="docs_assistant",
        model=Scripted() if model == "scripted" else LiteLlm(model=model) if "/" in model else model,
        instruction="Answer from the docs, for version {user:docuctl_version?}.",
        tools=[set_docuctl_version, read_page, load_memory],
        output_key="last_answer",
    )
    sessions = DatabaseSessionService(db_url=f"sqlite+aiosqlite:///{database}")
    runner = Runner(app_name=agent.name, agent=agent, session_service=sessions, memory_service=InMemoryMemoryService())
    session = await sessions.create_session(app_name=agent.name, user_id="dana")
    message = types.Content(role="user", parts=[types.Part(text=question)])
    async for _ in runner.run_async(user_id="dana", session_id=session.id, new_message=message):
        pass
    session = await sessions.get_session(app_name=agent.name, user_id="dana", session_id=session.id)
    print(json.dumps({"session_id": session.id, "state": session.state}))
    await sessions.close()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
