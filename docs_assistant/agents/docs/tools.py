"""The docs agent's own tools."""

from collections.abc import Callable
from functools import cache
from typing import Any

from google.adk.tools.tool_context import ToolContext

from docs_assistant.agents.docs import lookups
from docs_assistant.agents.resources import resources_of


def search_docs(query: str, tool_context: ToolContext, version: str = "", context: str = "") -> dict[str, Any]:
    """Find the passages of the docs that best answer a question.

    Args:
        query: The question, or its key words.
        version: Only to look at a version other than the user's own.
        context: What the question refers to, such as an error message.
    """
    library = resources_of(tool_context).library
    return lookups.search(library, query, version or lookups.own_version(library, tool_context.state), context)


def read_page(page: str, tool_context: ToolContext, line: int = 1) -> dict[str, Any]:
    """Read a page of the docs, or as much of it as fits.

    Args:
        page: Its name, as search results give it.
        line: Where to start.
    """
    library = resources_of(tool_context).library
    return lookups.read(library, page, line, lookups.own_version(library, tool_context.state))


@cache
def version_tool(slug: str) -> Callable[..., dict[str, Any]]:
    def set_version(version: str, tool_context: ToolContext) -> dict[str, Any]:
        """Save the version that the user says they run. It lasts across sessions.

        Args:
            version: One of the versions in the reference data, or the number that the user gave.
        """
        library = resources_of(tool_context).library
        tool_context.state[lookups.version_key(library)] = saved = library.checked_version(str(version))
        return {"saved": saved}

    set_version.__name__ = set_version.__qualname__ = f"set_{slug}_version"
    return set_version
