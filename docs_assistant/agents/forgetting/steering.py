"""Before each model call: a request to forget never depends on the model, and what is forgotten never reaches it."""

import asyncio

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from docs_assistant.agents import builtin
from docs_assistant.agents.concluding import reply_with
from docs_assistant.agents.forgetting import tool
from docs_assistant.agents.turn import Turn
from docs_assistant.records.answer import Answer
from docs_assistant.records.reasons import Reason
from docs_assistant.records.statement import LIKELY, POSSIBLE, SURE
from docs_assistant.settings import BUILTIN
from docs_assistant.understanding.interpretation import Intent

_TOOL = tool.forget.__name__


async def steer(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
    """A `before_model_callback`."""
    turn = Turn.find(callback_context)
    if not turn:
        return None
    if turn.forgetting:
        if not turn.besides_forgetting:
            return reply_with(callback_context, turn.forgetting)
        _leave_only_the_rest(turn, llm_request)
        return None
    if turn.has_begun or _TOOL not in llm_request.tools_dict:
        return None
    turn.has_begun = True
    if turn.confirmed:
        return builtin.calling(builtin.Call(_TOOL, {"text": turn.message}))
    if turn.to_confirm and turn.interpretation.has(Intent.NO) and turn.interpretation.asks < LIKELY:
        return reply_with(callback_context, Answer(reason=Reason.NOT_FORGOTTEN))
    text = await _request(callback_context, POSSIBLE if llm_request.model == BUILTIN else LIKELY)
    return builtin.calling(builtin.Call(_TOOL, {"text": text})) if text else None


async def _request(context: CallbackContext, least: float) -> str | None:
    """The message's request to forget, unless the evidence speaks against its being one."""
    turn = Turn.of(context)
    request = max(turn.interpretation.every(Intent.FORGET, least), key=lambda each: each.confidence, default=None)
    if not request:
        return None
    is_for_the_docs = await asyncio.to_thread(turn.is_for_the_docs, request.text)
    if is_for_the_docs and turn.interpretation.asks < LIKELY:
        turn.interpretation = turn.interpretation.asking(request.text)
    if request.topic == "version" and turn.interpretation.has(Intent.VERSION_CLAIM):  # "forget 2.x, I am on 1.x"
        return None
    if request.confidence >= SURE and not is_for_the_docs:
        return request.text
    choice = await tool.chosen(context, request.text)
    is_worth_asking = choice.is_clear or (choice.items and request.confidence >= LIKELY and not is_for_the_docs)
    return request.text if is_worth_asking else None


def _leave_only_the_rest(turn: Turn, request: LlmRequest) -> None:
    """The history, the message and the call to forget may all hold the forgotten text."""
    results = [
        at
        for at, content in enumerate(request.contents)
        if any(part.function_response and part.function_response.name == _TOOL for part in content.parts or ())
    ]
    question = types.UserContent(turn.besides_forgetting)
    request.contents = [question, *request.contents[results[-1] + 1 :]] if results else [question]
