"""What goes with a question into a chat model's request: the user's version and facts, and the best passages."""

import asyncio
from typing import Any

from google.adk.models.llm_request import LlmRequest

from docs_assistant.agents import memory_tools, reference_data
from docs_assistant.agents.docs import lookups
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.errors import InputError
from docs_assistant.library.query import Question
from docs_assistant.understanding.interpretation import Intent


async def brief(turn: DocsTurn, request: LlmRequest) -> None:
    library = turn.library
    data: dict[str, Any] = {"product": library.site.product}
    if library.versions:
        data |= {"versions": list(library.versions.known), "user_version": turn.version}
    if turn.memory:
        facts = memory_tools.described(turn.facts or [])
        data |= {"lasting_memory": True, "saves_turns": turn.is_remembered, "facts_about_user": facts}
    if turn.version not in turn.reference_docs:
        turn.reference_docs[turn.version] = await asyncio.to_thread(_look_up, turn)
    reference_data.attach(request, data | {"docs": turn.reference_docs[turn.version]})


def _look_up(turn: DocsTurn) -> dict[str, Any]:
    """Also for a message that seems to ask nothing, since the model may read it better."""
    meant = turn.interpretation
    named = turn.library.versions.resolve(meant.text(Intent.VERSION_CLAIM) or meant.text(Intent.VERSION_MENTION) or "")
    try:
        search = lookups.search(
            turn.library, turn.question or Question("" if turn.forgetting else turn.message), named or turn.version
        )
    except InputError as error:  # the docs no longer cover the saved version
        return {"error": str(error)}
    turn.lookups.append(search)
    return {name: value for name, value in search.as_result().items() if name in ("verdict", "passages")}
