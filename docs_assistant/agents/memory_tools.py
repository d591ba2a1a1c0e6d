"""The `remember` and `forget` tools, and the facts that go with each message. All need lasting memory."""

import time
from datetime import date
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.tools.tool_context import ToolContext

from docs_assistant.agents.beginning import TurnStarter, TurnTool
from docs_assistant.agents.concluding import reply_with
from docs_assistant.agents.turn import Turn
from docs_assistant.errors import InputError
from docs_assistant.memory import forgetting
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.facts import Match, Source
from docs_assistant.memory.store import Memory
from docs_assistant.records.answer import Answer, Forgotten
from docs_assistant.records.reasons import Reason
from docs_assistant.text import words
from docs_assistant.understanding.interpretation import POSSIBLE, Intent
from docs_assistant.understanding.vocabulary import FORGETTING_TERMS, SENSITIVE

_FILLER = FORGETTING_TERMS | set(
    words.terms("fact told tell said say mentioned everything anything know memory user ever")
)


async def remember(fact: str, tool_context: ToolContext) -> dict[str, Any]:
    """Keep one lasting fact that the user stated about themselves or their setup.

    Args:
        fact: One short sentence in the user's voice, such as "My region is eu-west-1".
    """
    turn, session = Turn.of(tool_context), tool_context.session
    memory, turn.has_noted = _lasting(turn), True
    messages = [*(each.message for each in turn.history[-2:]), turn.message]
    if not {term for message in messages for term in words.terms(message[:4000])} & set(words.terms(fact)):
        raise InputError("Only what the user said themselves can be remembered.")  # a page must not plant a fact
    if SENSITIVE.search(fact) and not turn.interpretation.has(Intent.REMEMBER, POSSIBLE):
        raise InputError("Contact, financial, health and identity details are kept only when the user asks for that.")
    source = Source("remember", time.time(), session.id, turn.message_id)
    kept = await memory.add_fact(session.app_name, session.user_id, fact, source)
    return {"id": kept.id, "remembered": kept.text}


async def forget(text: str, tool_context: ToolContext) -> dict[str, Any]:
    """Forget for good something that the user said, when they ask for that.

    Args:
        text: What to forget, in the user's words.
    """
    turn, app, user = Turn.of(tool_context), tool_context.session.app_name, tool_context.user_id
    memory = _lasting(turn)
    wanted = set(words.terms(text)) - _FILLER
    wanted = wanted - set(words.terms("name called thing")) or wanted  # "my cluster name" is about the cluster
    if not wanted or not turn.interpretation.has(Intent.FORGET, POSSIBLE):
        raise InputError("Say what to forget. `docs-assistant memory forget --all` forgets everything.")
    matches = await memory.matching_facts(app, user, text)
    covering = [match.fact.id for match in matches if wanted <= match.fact.terms]
    ids = covering or [match.fact.id for match in matches[:1] if match.coverage > 0.5 and match.similarity > 0.6]
    if not ids:
        found = [each.item for each in await memory.search(app, user, text)]
        ids = [each.id for each in found if isinstance(each, Episode) and wanted <= set(words.terms(each.text))]
    phrases = [text] if len(wanted) > 1 else []
    removed = await memory.forget(user, [app], forgetting.Request(ids, phrases, turns=[tool_context.invocation_id]))
    others = max(removed.sessions - 1, 0)  # the request itself is blanked too
    turn.forgotten = Forgotten(facts=removed.facts, messages=removed.messages, other_sessions=others)
    return turn.forgotten.model_dump()


def tools(starter: TurnStarter) -> list[TurnTool]:
    return [
        TurnTool(remember, starter, lambda turn: turn.may_remember),
        TurnTool(forget, starter, lambda turn: turn.memory),
    ]


def confirm_forgetting(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
    """Ends the turn after `forget`. The request still holds the forgotten text, so no model may see it or echo it."""
    turn = Turn.find(callback_context)
    if not turn or not (forgotten := turn.forgotten):
        return None
    has_found = forgotten.facts or forgotten.messages or forgotten.other_sessions
    reason = Reason.FORGOTTEN if has_found else Reason.NOTHING_TO_FORGET
    return reply_with(callback_context, Answer(reason=reason, forgotten=forgotten))


async def facts_about_user(context: CallbackContext) -> list[Match]:
    """Looked up once a turn."""
    turn = Turn.of(context)
    if turn.memory and turn.facts is None:
        turn.facts = await turn.memory.facts_for(context.session.app_name, context.user_id, turn.message)
    return turn.facts or []


def described(facts: list[Match]) -> list[dict[str, Any]]:
    """For a chat model."""
    return [
        {"id": each.fact.id, "text": each.fact.text, "since": str(date.fromtimestamp(each.fact.made_at))}
        | ({"relevance": round(each.relevance, 2), "covers": round(each.coverage, 2)} if each.is_relevant else {})
        for each in facts
    ]


def _lasting(turn: Turn) -> Memory:
    if not turn.memory:
        raise InputError("Memory does not last in this run. Use --memory database.")
    return turn.memory
