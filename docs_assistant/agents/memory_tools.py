"""The `remember` and `forget` tools, and the facts that go with each question. All need lasting memory."""

import re
import time
from collections.abc import Callable
from datetime import date
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.tools.function_tool import FunctionTool
from google.adk.tools.tool_context import ToolContext

from docs_assistant.agents import builtin
from docs_assistant.agents.events import typed_text
from docs_assistant.agents.memory_service import lasting_memory
from docs_assistant.errors import InputError
from docs_assistant.memory import forgetting
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.facts import Source
from docs_assistant.memory.store import Memory
from docs_assistant.records import names
from docs_assistant.text import words
from docs_assistant.text.strings import counted
from docs_assistant.understanding.vocabulary import SENSITIVE

_FACTS = "temp:facts"
_ASKS_TO_FORGET = frozenset(words.terms("forget delete remove erase drop wipe clear discard scratch stop"))
_FILLER = _ASKS_TO_FORGET | set(
    words.terms("fact told tell said say mentioned everything anything know memory user ever")
)


class ConditionalTool(FunctionTool):
    """A tool that a model is offered only where it can work."""

    def __init__(self, func: Callable[..., Any], is_offered: Callable[[ToolContext], object]) -> None:
        super().__init__(func)
        self._is_offered = is_offered

    async def process_llm_request(self, *, tool_context: ToolContext, llm_request: LlmRequest) -> None:
        if self._is_offered(tool_context):
            await super().process_llm_request(tool_context=tool_context, llm_request=llm_request)


def memory_of(context: CallbackContext) -> Memory | None:
    return lasting_memory(context.get_invocation_context().memory_service)


def may_remember(context: CallbackContext) -> bool:
    marks = (context.run_config and context.run_config.custom_metadata) or {}
    return bool(memory_of(context)) and not marks.get(names.OFF_THE_RECORD)


async def remember(fact: str, tool_context: ToolContext) -> dict[str, Any]:
    """Keep one lasting fact that the user stated about themselves or their setup.

    Args:
        fact: One short sentence in the user's voice, such as "My region is eu-west-1".
    """
    memory, session = _required(tool_context), tool_context.session
    message = typed_text(tool_context.user_content)
    own = [event for event in session.events if event.author == "user" and event.content]
    said = {term for event in own[-3:] for term in words.terms(typed_text(event.content)[:4000])}
    if not said & set(words.terms(fact)):  # a page must not be able to plant a fact
        raise InputError("Only what the user said themselves can be remembered.")
    if SENSITIVE.search(fact) and not re.search(r"(?i)remember|note|keep in mind|don.t forget", message):
        raise InputError("Contact, financial, health and identity details are kept only when the user asks for that.")
    source = Source("remember", time.time(), session.id, own[-1].id)
    stored = await memory.add_fact(session.app_name, session.user_id, fact, source)
    return {"id": stored.id, "remembered": stored.text}


async def forget(text: str, tool_context: ToolContext) -> dict[str, Any]:
    """Forget for good something that the user said, when they ask for that.

    Args:
        text: What to forget, in the user's words.
    """
    memory, app, user = _required(tool_context), tool_context.session.app_name, tool_context.user_id
    wanted = set(words.terms(text)) - _FILLER
    wanted = wanted - set(words.terms("name called thing")) or wanted  # "my cluster name" is about the cluster
    if not wanted or not _ASKS_TO_FORGET & set(words.terms(typed_text(tool_context.user_content)[:4000])):
        raise InputError("Say what to forget. `docs-assistant memory forget --all` forgets everything.")
    matches = await memory.matching_facts(app, user, text)
    covering = [match.fact.id for match in matches if wanted <= match.fact.terms]
    ids = covering or [match.fact.id for match in matches[:1] if match.coverage > 0.5 and match.similarity > 0.6]
    if not ids:
        found = [each.item for each in await memory.search(app, user, text)]
        ids = [each.id for each in found if isinstance(each, Episode) and wanted <= set(words.terms(each.text))]
    phrases = [text] if len(wanted) > 1 else []
    counts = await memory.forget(user, [app], forgetting.Request(ids, phrases, turns=[tool_context.invocation_id]))
    return {"facts": counts["facts"], "messages": counts["messages"], "other_sessions": counts["sessions"] - 1}


def tools() -> list[ConditionalTool]:
    return [ConditionalTool(remember, may_remember), ConditionalTool(forget, memory_of)]


def confirm_forgetting(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
    """The request still holds the forgotten text, so no model sees it, and no reply can echo it."""
    result = builtin.situation(llm_request).results.get("forget")
    if not result or "error" in result:
        return None
    text = "I found nothing like that in memory. `docs-assistant memory list` and `state show` list what I keep."
    if any(result.values()):
        counts = f"{counted(result['facts'], 'fact')} and {counted(result['messages'], 'message')}"
        text = f"Forgotten: {counts}. That text is also blanked in your stored sessions."
    callback_context.state[names.STATUS] = "noted"
    return builtin.response(builtin.Reply(text, {names.KIND: "forget"}))


async def facts_about_user(context: CallbackContext) -> list[dict[str, Any]]:
    """Looked up once a turn."""
    memory = memory_of(context)
    if memory and context.state.get(_FACTS) is None:
        matches = await memory.facts_for(context.session.app_name, context.user_id, typed_text(context.user_content))
        context.state[_FACTS] = [
            {"id": each.fact.id, "text": each.fact.text, "since": str(date.fromtimestamp(each.fact.made_at))}
            | ({"relevance": round(each.relevance, 2), "covers": round(each.coverage, 2)} if each.is_relevant else {})
            for each in matches
        ]
    return offered_facts(context)


def offered_facts(context: CallbackContext) -> list[dict[str, Any]]:
    return list(context.state.get(_FACTS) or [])


def _required(context: ToolContext) -> Memory:
    if not (memory := memory_of(context)):
        raise InputError("Memory does not last in this run. Use --memory database.")
    return memory
