"""The built-in model: an ADK model that follows a policy instead of generating. It calls tools and quotes them."""

from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass, field
from typing import Any

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from docs_assistant.agents import briefing
from docs_assistant.agents.events import piped_text, plain, typed_text
from docs_assistant.settings import BUILTIN


@dataclass(frozen=True)
class Situation:
    """What the request tells a model; the built-in one gets nothing more than any other."""

    message: str
    piped: str
    data: dict[str, Any]
    history: list[tuple[str, str]]
    """Earlier questions of the session, with their replies."""
    tools: list[str]
    results: dict[str, dict[str, Any]]
    """What each tool has returned in this turn."""


@dataclass(frozen=True)
class Call:
    name: str
    args: dict[str, Any]


@dataclass(frozen=True)
class Reply:
    text: str
    metadata: dict[str, Any] = field(default_factory=dict)


Policy = Callable[[Situation], Call | Reply]


class BuiltinModel(BaseLlm):
    model: str = BUILTIN
    policy: Policy

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        yield response(self.policy(situation(llm_request)))


def situation(request: LlmRequest) -> Situation:
    start = briefing.question_position(request.contents)
    data, message = briefing.detach(request.contents[start])
    earlier = [typed_text(content) for content in request.contents[:start]]
    parts = [part for content in request.contents[start:] for part in content.parts or ()]
    results = {each.name or "": plain(each.response) for part in parts if (each := part.function_response)}
    history = list(zip(earlier[::2], earlier[1::2], strict=False))
    return Situation(typed_text(message), piped_text(message), data, history, list(request.tools_dict), results)


def response(step: Call | Reply) -> LlmResponse:
    if isinstance(step, Call):
        part, metadata = types.Part.from_function_call(name=step.name, args=step.args), None
    else:
        part, metadata = types.Part(text=step.text), step.metadata or None
    content = types.Content(role="model", parts=[part])
    return LlmResponse(content=content, finish_reason=types.FinishReason.STOP, custom_metadata=metadata)
