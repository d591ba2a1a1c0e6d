"""The memory tools that all agents have, and the facts that go with each message."""

import asyncio
from typing import Any

from google.adk.tools.load_memory_tool import LoadMemoryResponse
from google.adk.tools.load_memory_tool import load_memory as adks_load_memory
from google.adk.tools.tool_context import ToolContext

from docs_assistant.agents.beginning import TurnStarter, TurnTool, TypedTool
from docs_assistant.agents.builtin import Call
from docs_assistant.agents.forgetting.tool import forget
from docs_assistant.agents.turn import Turn
from docs_assistant.errors import InputError
from docs_assistant.memory.facts import Source
from docs_assistant.memory.matching import Match
from docs_assistant.records.statement import POSSIBLE
from docs_assistant.text import words
from docs_assistant.understanding.interpretation import Intent


async def load_memory(query: str, tool_context: ToolContext) -> LoadMemoryResponse:
    """Search earlier conversations and journal notes, the team's too, when the user refers to one.

    If a memory is out_of_date, say so and give what the docs say now.
    """
    return await adks_load_memory(query, tool_context)


async def remember(fact: str, tool_context: ToolContext) -> dict[str, Any]:
    """Keep one lasting fact that the user states about themselves or their setup.

    It replaces an older value of the same thing by itself. A fact that comes with a question is kept without this.

    Args:
        fact: One short sentence in the user's voice, such as "My region is eu-west-1".
    """
    turn, session = Turn.of(tool_context), tool_context.session
    memory = turn.lasting_memory()
    turn.has_noted = turn.has_remembered = True
    messages = [*(each.message for each in turn.history[-2:]), turn.message]
    if not {term for message in messages for term in words.terms(message[:4000])} & set(words.terms(fact)):
        raise InputError("Only what the user said themselves can be remembered.")  # a page must not plant a fact
    is_asked_for = turn.interpretation.has(Intent.REMEMBER, POSSIBLE)
    if not is_asked_for and (await asyncio.to_thread(memory.reader.read_fact, fact)).is_private:
        raise InputError("Contact, financial, health and identity details are kept only when the user asks for that.")
    source = Source("remember", session_id=session.id, event_id=turn.message_id)
    kept = await memory.add_fact(session.app_name, session.user_id, fact, source)
    return {"id": kept.id, "remembered": kept.text}


def remembering(fact: str) -> Call:
    """The call for a request to remember, whose words are cut from the middle of a sentence."""
    return Call(remember.__name__, {"fact": fact[0].upper() + fact[1:]})


def tools(starter: TurnStarter) -> list[TypedTool]:
    return [
        TypedTool(load_memory),  # ADK's ready-made tool would speak of itself in the instruction, offered or not
        TurnTool(remember, starter, lambda turn: turn.may_remember),
        TurnTool(forget, starter, lambda turn: turn.memory and not turn.forgetting),
    ]


async def facts_about_user(turn: Turn) -> list[Match]:
    """Looked up once a turn."""
    if turn.memory and turn.facts is None:
        turn.facts = await turn.memory.facts_for(turn.app, turn.user, turn.interpretation.question or turn.message)
    return turn.facts or []
