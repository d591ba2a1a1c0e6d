"""The docs agent's own tools. Each leaves its typed result on the turn, and gives the model that result as JSON."""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import Any

from google.adk.tools.tool_context import ToolContext

from docs_assistant.agents.docs import lookups, rivals, upgrading
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.errors import InputError
from docs_assistant.library.collection import Pick
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.records.statement import POSSIBLE
from docs_assistant.understanding.interpretation import Intent


async def search_docs(
    query: str, tool_context: ToolContext, version: str = "", context: str = "", docs: str = ""
) -> dict[str, Any]:
    """Search the docs in other words, when the passages at hand do not answer. Try it before giving up.

    Args:
        query: A question or key words.
        version: Only for a version other than the user's.
        context: Such as an error message.
        docs: Only for another product's docs: its name.
    """
    turn = DocsTurn.of(tool_context)
    followed_pages = turn.question.followed_pages if turn.question and turn.question.text == query else ()
    question = Question(query, context, followed_pages)
    picks = [Pick(turn.docs.checked(docs), 1.0)] if docs and turn.docs.has_several else turn.picks
    version_used = version or picks[0].library.saved_version(turn.state)
    search = await asyncio.to_thread(
        rivals.search, picks, question, version_used, turn.asker, for_chat_model=bool(turn.asking)
    )
    turn.lookups.append(search)
    return await asyncio.to_thread(search.as_result)


async def read_page(page: str, tool_context: ToolContext, line: int = 1, docs: str = "") -> dict[str, Any]:
    """Read a page of the docs from a line on, such as the rest of an abridged passage.

    Args:
        page: The part of a source before the colon.
        docs: Only for another product's docs: its name.
    """
    turn = DocsTurn.of(tool_context)
    likeliest = [turn.docs.checked(docs) if docs and turn.docs.has_several else turn.library]
    library, page = await asyncio.to_thread(turn.docs.holding, page, likeliest)
    text = await asyncio.to_thread(lookups.read, library, page, line, library.saved_version(turn.state))
    turn.lookups.append(text)
    return await asyncio.to_thread(text.as_result)


async def list_changes(tool_context: ToolContext, old: str = "", new: str = "", topic: str = "") -> dict[str, Any]:
    """List what changed between two versions: the migration guide, commands, flags and defaults.

    Args:
        old: By default the user's.
        new: By default the newest.
    """
    turn = DocsTurn.of(tool_context)
    versions = await asyncio.to_thread(upgrading.step, turn.library, old, new, turn.version)
    comparison = await upgrading.compare(turn.library, versions, topic, turn.memory, turn.user)
    turn.lookups.append(comparison)
    return await asyncio.to_thread(comparison.as_result)


def version_tool_name(library: Library) -> str:
    return f"set_{library.slug}_version"


def has_version_to_set(slug: str, turn: DocsTurn) -> bool:
    """Of several products, only those that the message is about, or the request would grow with every set."""
    library = _library_of(slug, turn)
    return bool(library.versions) and library.slug == slug and library in (turn.library, *turn.named)


def _library_of(slug: str, turn: DocsTurn) -> Library:
    return next((each for each in turn.docs if each.slug == slug), turn.library)


@cache  # ADK builds a tool's declaration once for each function object
def version_tool(slug: str) -> Callable[..., dict[str, Any]]:
    def set_version(version: str, tool_context: ToolContext) -> dict[str, Any]:
        """Save the version that the user says they run, before you answer. It replaces the saved one.

        Never call it for a version that is only mentioned, or is someone else's.

        Args:
            version: One that the docs cover, or the number that the user gave.
        """
        turn = DocsTurn.of(tool_context)
        library = _library_of(slug, turn)
        saved, before = library.checked_version(version), library.saved_version(turn.state)
        own = turn.interpretation.text(Intent.VERSION_CLAIM, POSSIBLE)
        claimed = library.versions.resolve(
            (own if library is turn.library else turn.further_versions.get(library)) or ""
        )
        # With nothing to overwrite, only a message whose numbers are all something else speaks against the model.
        is_at_stake = before or (not claimed and any(map(str.isdecimal, turn.message)))
        if is_at_stake and saved not in (claimed, before):
            raise InputError(f"The user has not said that they run {saved}. Ask them before saving it.")
        tool_context.state[library.version_key] = saved
        library.standing_in_for(saved)  # which has its docs fetched
        turn.has_noted = True
        return {"saved": saved}

    set_version.__name__ = set_version.__qualname__ = f"set_{slug}_version"
    return set_version
