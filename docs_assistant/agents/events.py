"""Reading ADK's events and messages."""

from collections.abc import Iterable
from typing import Any

from google.adk.events import Event
from google.adk.models.llm_response import LlmResponse
from google.genai import types
from pydantic_core import to_jsonable_python

from docs_assistant.records import stored
from docs_assistant.records.answer import Answer
from docs_assistant.records.names import PIPED


def visible_texts(content: types.Content | None) -> list[str]:
    return [part.text for part in (content and content.parts) or () if part.text and not part.thought]


def typed_text(content: types.Content | None) -> str:
    """A message's text, without the model's thoughts and without what was piped in."""
    return "".join(text for at, text in enumerate(visible_texts(content)) if not (at and text.startswith(PIPED)))


def piped_text(content: types.Content | None) -> str:
    return "".join(text.removeprefix(PIPED) for text in visible_texts(content)[1:] if text.startswith(PIPED))


def question_position(contents: list[types.Content]) -> int:
    """Where the current turn starts."""
    asked = (at for at, content in enumerate(contents) if content.role == "user" and visible_texts(content))
    return max(asked, default=0)


def is_reply(response: LlmResponse) -> bool:
    """Whether a model's response ends the turn, and is not a step on the way."""
    parts = (response.content and response.content.parts) or ()
    return not response.partial and not any(part.function_call or part.function_response for part in parts)


def answer_in(event: Event) -> Answer | None:
    """The answer that this event ends its turn with."""
    return stored.answer_of(event.custom_metadata, event.actions.state_delta)


def plain(value: Any) -> Any:
    """Data that `json.dumps` takes; `load_memory` returns pydantic models."""
    return to_jsonable_python(value, exclude_none=True, by_alias=False, bytes_mode="base64", serialize_unknown=True)


def transcript(events: Iterable[Event]) -> list[dict[str, Any]]:
    """A turn's tool calls, their results and its text, in order and without the model's thoughts."""
    entries: list[dict[str, Any]] = []
    for event in events:
        is_continued = False
        for part in (event.content.parts or ()) if event.content and not event.partial else ():
            if call := part.function_call:
                entries.append({"type": "call", "name": call.name, "args": plain(call.args or {})})
            elif result := part.function_response:
                entries.append({"type": "result", "name": result.name, "response": plain(result.response or {})})
            elif not part.text or part.thought:
                continue
            elif is_continued:
                entries[-1]["text"] += part.text
            else:
                entries.append({"type": "text", "author": event.author, "text": part.text})
            is_continued = entries[-1]["type"] == "text"
    return entries
