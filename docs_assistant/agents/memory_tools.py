"""The `remember` tool, and the facts that go with each message. Both need lasting memory."""

import asyncio
import time
from typing import Any

from google.adk.tools.tool_context import ToolContext

from docs_assistant.agents.beginning import TurnStarter, TurnTool
from docs_assistant.agents.forgetting.tool import forget
from docs_assistant.agents.turn import Turn
from docs_assistant.errors import InputError
from docs_assistant.memory.facts import Source
from docs_assistant.memory.matching import Match
from docs_assistant.records.statement import POSSIBLE
from docs_assistant.text import words
from docs_assistant.text.strings import day
from docs_assistant.understanding.interpretation import Intent


async def remember(fact: str, tool_context: ToolContext) -> dict[str, Any]:
    """Keep one lasting fact that the user stated about themselves or their setup.

    Args:
        fact: One short sentence in the user's voice, such as "My region is eu-west-1".
    """
    turn, session = Turn.of(tool_context), tool_context.session
    memory, turn.has_noted = turn.lasting_memory(), True
    messages = [*(each.message for each in turn.history[-2:]), turn.message]
    if not {term for message in messages for term in words.terms(message[:4000])} & set(words.terms(fact)):
        raise InputError("Only what the user said themselves can be remembered.")  # a page must not plant a fact
    is_asked_for = turn.interpretation.has(Intent.REMEMBER, POSSIBLE)
    if not is_asked_for and (await asyncio.to_thread(memory.reader.read_fact, fact)).is_private:
        raise InputError("Contact, financial, health and identity details are kept only when the user asks for that.")
    source = Source("remember", time.time(), session.id, turn.message_id)
    kept = await memory.add_fact(session.app_name, session.user_id, fact, source)
    return {"id": kept.id, "remembered": kept.text}


def tools(starter: TurnStarter) -> list[TurnTool]:
    return [
        TurnTool(remember, starter, lambda turn: turn.may_remember),
        TurnTool(forget, starter, lambda turn: turn.memory and not turn.forgetting),
    ]


async def facts_about_user(turn: Turn) -> list[Match]:
    """Looked up once a turn."""
    if turn.memory and turn.facts is None:
        turn.facts = await turn.memory.facts_for(turn.app, turn.user, turn.interpretation.question or turn.message)
    return turn.facts or []


def described(facts: list[Match]) -> list[dict[str, Any]]:
    """For a chat model."""
    return [
        {"id": each.fact.id, "text": each.fact.text, "since": day(each.fact.made_at)}
        | ({"replaces": each.texts[1]} if each.is_relevant and each.fact.is_bare_correction and each.texts[1:] else {})
        | ({"relevance": round(each.relevance, 2), "covers": round(each.coverage, 2)} if each.is_relevant else {})
        for each in facts
    ]
