"""Ending a turn with its `Answer`: into the state, onto the event, and last of all into words."""

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from docs_assistant import wording
from docs_assistant.agents.turn import Turn
from docs_assistant.records import stored
from docs_assistant.records.answer import Answer


def reply_with(context: CallbackContext, answer: Answer) -> LlmResponse:
    """A reply in our own words, which no model is asked for."""
    response = LlmResponse(finish_reason=types.FinishReason.STOP)
    text = wording.render(record(context, response, answer))
    response.content = types.Content(role="model", parts=[types.Part(text=text)])
    return response


def record(context: CallbackContext, response: LlmResponse, answer: Answer) -> Answer:
    """Returns the answer as the turn has completed it."""
    turn = Turn.of(context)
    answer = turn.complete(answer)
    context.state.update(stored.as_state(answer.reason) | turn.state_after(answer))
    response.custom_metadata = (response.custom_metadata or {}) | stored.as_metadata(answer)
    return answer
