"""The docs agent's own tools. Each leaves its typed result on the turn, and gives the model that result as JSON."""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import Any

from google.adk.tools.tool_context import ToolContext

from docs_assistant.agents.docs import lookups
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.errors import InputError
from docs_assistant.library.query import Question
from docs_assistant.records.statement import POSSIBLE
from docs_assistant.understanding.interpretation import Intent


async def search_docs(query: str, tool_context: ToolContext, version: str = "", context: str = "") -> dict[str, Any]:
    """Search the docs in other words, when the passages at hand do not answer. Try it before giving up.

    Args:
        query: A question or key words.
        version: Only for a version other than the user's.
        context: Such as an error message.
    """
    turn = DocsTurn.of(tool_context)
    followed_pages = turn.question.followed_pages if turn.question and turn.question.text == query else ()
    question = Question(query, context, followed_pages)
    search = await asyncio.to_thread(
        lookups.search, turn.library, question, version or turn.version, for_chat_model=bool(turn.asking)
    )
    turn.lookups.append(search)
    return search.as_result()


async def read_page(page: str, tool_context: ToolContext, line: int = 1) -> dict[str, Any]:
    """Read a page of the docs from a line on, such as the rest of an abridged passage.

    Args:
        page: The part of a source before the colon.
    """
    turn = DocsTurn.of(tool_context)
    text = await asyncio.to_thread(lookups.read, turn.library, page, line, turn.version)
    turn.lookups.append(text)
    return text.as_result()


@cache  # ADK builds a tool's declaration once for each function object
def version_tool(slug: str) -> Callable[..., dict[str, Any]]:
    def set_version(version: str, tool_context: ToolContext) -> dict[str, Any]:
        """Save the version that the user says they run, before you answer. It replaces the saved one.

        Never call it for a version that is only mentioned, or is someone else's.

        Args:
            version: One that the docs cover, or the number that the user gave.
        """
        turn = DocsTurn.of(tool_context)
        saved = turn.library.checked_version(str(version))
        claimed = turn.library.versions.resolve(turn.interpretation.text(Intent.VERSION_CLAIM, POSSIBLE) or "")
        # With nothing to overwrite, only a message whose numbers are all something else speaks against the model.
        is_at_stake = turn.version or (not claimed and any(map(str.isdecimal, turn.message)))
        if is_at_stake and saved not in (claimed, turn.version):
            raise InputError(f"The user has not said that they run {saved}. Ask them before saving it.")
        tool_context.state[turn.library.version_key] = saved
        turn.has_noted = True
        return {"saved": saved}

    set_version.__name__ = set_version.__qualname__ = f"set_{slug}_version"
    return set_version
