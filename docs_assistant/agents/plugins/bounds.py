"""Keeps every request small and well-formed, however long or broken the session's history is."""

from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.plugins.base_plugin import BasePlugin
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.load_memory_tool import LoadMemoryResponse
from google.adk.tools.tool_context import ToolContext
from google.genai import types

from docs_assistant.agents.chat.asking import MAX_REQUESTS
from docs_assistant.agents.events import question_position, typed_text, visible_texts
from docs_assistant.agents.plugins.outcome import failure
from docs_assistant.agents.turn import Turn
from docs_assistant.errors import InputError
from docs_assistant.notices import notice_once
from docs_assistant.text.masking import mask
from docs_assistant.text.strings import clip

MAX_PART_CHARS = 8000
_HISTORY_CHARS = 3000
_HISTORY_MESSAGE_CHARS = 1000
_MEMORY_CHARS = 6000
_MEMORY_ENTRY_CHARS = 1000
_NO_REPLY = "(This turn was interrupted before a reply.)"


class BoundsPlugin(BasePlugin):
    def __init__(self) -> None:
        super().__init__("bounds")

    async def before_model_callback(
        self, *, callback_context: CallbackContext, llm_request: LlmRequest
    ) -> LlmResponse | None:
        start = question_position(llm_request.contents)
        steps, turn = llm_request.contents[start:], Turn.find(callback_context)
        if not (turn and turn.asking) and sum(content.role == "model" for content in steps) >= MAX_REQUESTS:
            return _never_answered(llm_request.model or "The model")  # in an agent that is not ours
        llm_request.contents = [*_history(llm_request.contents[:start]), *map(_clipped, steps[:1]), *steps[1:]]
        return None

    async def after_model_callback(
        self, *, callback_context: CallbackContext, llm_response: LlmResponse
    ) -> LlmResponse | None:
        asking = (turn := Turn.find(callback_context)) and turn.asking
        return _never_answered(asking.model.model) if asking and not asking.without_stray_calls(llm_response) else None

    async def after_tool_callback(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: ToolContext, result: Any
    ) -> None:
        if isinstance(result, LoadMemoryResponse):
            result.memories = bounded_memories(result.memories)

    async def on_tool_error_callback(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: ToolContext, error: Exception
    ) -> dict[str, Any] | None:
        """A wrong argument goes back to the model, which can correct it. ADK does the same for a wrong tool name."""
        return {"error": str(error)} if isinstance(error, InputError) else None


def bounded_memories(entries: list[MemoryEntry]) -> list[MemoryEntry]:
    kept, room = [], _MEMORY_CHARS
    for entry in entries[:10]:
        text = clip(typed_text(entry.content), _MEMORY_ENTRY_CHARS)
        if text and (room := room - len(text)) >= 0:
            content = types.Content(role=entry.content.role, parts=[types.Part(text=text)])
            kept.append(entry.model_copy(update={"content": content}))
    return kept


def _history(contents: list[types.Content]) -> list[types.Content]:
    """The latest earlier turns, as questions and replies in alternation. Their tool calls are left out: those are
    most of the bulk, and a provider refuses one that an interrupted turn left without a result."""
    exchanges: list[list[str]] = []
    for content in contents:
        text = typed_text(content)
        if text and content.role == "user":
            exchanges.append(["\n".join(visible_texts(content)), _NO_REPLY])
        elif text and exchanges and not any(part.function_call for part in content.parts or ()):
            exchanges[-1][1] = text
    kept: list[types.Content] = []
    room = _HISTORY_CHARS
    for exchange in reversed(exchanges):
        texts = [clip(text, _HISTORY_MESSAGE_CHARS) for text in exchange]
        if (room := room - sum(map(len, texts))) < 0:
            break
        # Masked again, since another ADK client may have written this session.
        kept[:0] = [
            types.Content(role=role, parts=[types.Part(text=mask(text))])
            for role, text in zip(("user", "model"), texts, strict=True)
        ]
    return kept


def _never_answered(model: str) -> LlmResponse:
    return failure(f"{model} kept calling tools without answering. Rephrase the question, or try another --model.")


def _clipped(message: types.Content) -> types.Content:
    parts = list(message.parts or ())
    for at, part in enumerate(parts):
        if part.text and len(part.text) > MAX_PART_CHARS:
            notice_once(
                f"The input has {len(part.text):,} characters. The model gets only its start and end, "
                f"{MAX_PART_CHARS:,} in all."
            )
            parts[at] = types.Part(text=clip(part.text, MAX_PART_CHARS))
    return types.Content(role=message.role, parts=parts)
