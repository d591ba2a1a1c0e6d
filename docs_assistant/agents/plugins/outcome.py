"""Keeps the output key, the status and the stored answer true to how a turn ended."""

from typing import Any

from google.adk.agents.base_agent import BaseAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.plugins.base_plugin import BasePlugin
from google.genai import types

from docs_assistant.agents.events import answer_in, is_reply, typed_text
from docs_assistant.agents.turn import Turn
from docs_assistant.providers import failures
from docs_assistant.records import names, stored
from docs_assistant.records.answer import Answer
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.settings import BUILTIN

FAILED = "TURN_FAILED"
"""The `error_code` of the event that ends a failed turn. Its message is the line for the user."""
_ABORTED = "INVOCATION_ABORTED"  # ADK's code for a cancelled turn


def opening_state(agent: object, state: Any) -> dict[str, Any]:
    """Stored with the question. A turn counts as interrupted until it ends, so a killed one needs no last word."""
    key = getattr(agent, "output_key", None)
    if key not in (names.ANSWER, names.LESSON):
        return {}
    emptied: dict[str, Any] = {name: [] for name in (names.SOURCES, names.UNVERIFIED) if state.get(name)}
    emptied |= {names.CONFIDENCE: None} if state.get(names.CONFIDENCE) is not None else {}
    return {key: "", **stored.as_state(Reason.UNFINISHED), **emptied}


def failure(message: str) -> LlmResponse:
    return LlmResponse(error_code=FAILED, error_message=message)


def end_with(event: Event, reason: Reason) -> None:
    """Make an event the end of its turn, with no passage to rest on. What it may have recalled stays on record."""
    answer = (answer_in(event) or Answer(reason=reason)).but(
        reason=reason, excerpts=(), listed=(), related=(), pending=None
    )
    event.actions.state_delta.update(stored.as_state(reason))
    event.custom_metadata = (event.custom_metadata or {}) | stored.as_metadata(answer)


class OutcomePlugin(BasePlugin):
    def __init__(self) -> None:
        super().__init__("outcome")

    async def before_agent_callback(self, *, agent: BaseAgent, callback_context: CallbackContext) -> None:
        if callback_context.state.get(names.STATUS) != Status.INTERRUPTED:  # under a Runner that is not ours
            callback_context.state.update(opening_state(agent, callback_context.state))

    async def on_model_error_callback(
        self, *, callback_context: CallbackContext, llm_request: LlmRequest, error: Exception
    ) -> LlmResponse | None:
        if llm_request.model == BUILTIN:
            return None
        if (turn := Turn.find(callback_context)) and turn.asking and isinstance(error, Exception):  # not a cancelling
            try:
                return await turn.asking.recover(callback_context, error)
            except Exception as last:
                error = last
        return failure(failures.explain(error, llm_request.model or "model"))

    async def on_event_callback(self, *, invocation_context: InvocationContext, event: Event) -> None:
        agent, delta = invocation_context.agent, event.actions.state_delta
        key = getattr(agent, "output_key", None)
        if key not in (names.ANSWER, names.LESSON) or not (event.content or event.error_code or event.finish_reason):
            return
        if event.error_code == _ABORTED:
            return
        if not is_reply(event):
            delta.pop(key, None)  # ADK would join what the model says before a tool call to its reply
            return
        text = typed_text(event.content).strip()
        if text and not event.error_code and event.finish_reason in (None, types.FinishReason.STOP):
            delta[key] = text
            if not answer_in(event):  # a chat model's, in an agent that judges none
                end_with(event, Reason.MODEL_REPLY)
        else:
            has_failed = event.error_code == FAILED or not event.content  # only a model's response has content
            end_with(event, Reason.ERROR if has_failed else Reason.CUT_SHORT)
            delta.update({key: "", names.SOURCES: []} if key == names.ANSWER else {key: ""})
            event.error_code = event.error_code or (str(event.finish_reason) if text else None)

    async def after_model_callback(self, *, callback_context: CallbackContext, llm_response: LlmResponse) -> None:
        if is_reply(llm_response) and not llm_response.content:  # ADK would make no event of it
            llm_response.content = types.Content(role="model", parts=[])
