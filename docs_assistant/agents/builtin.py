"""The built-in model. It generates nothing: a script calls the agent's tools through ADK, and returns an `Answer`.

A script is a generator, so that it reads from top to bottom although ADK runs each tool between two model calls.
"""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from google.adk.agents.callback_context import CallbackContext
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from docs_assistant.agents.concluding import reply_with
from docs_assistant.agents.events import plain
from docs_assistant.agents.turn import Turn
from docs_assistant.errors import InputError
from docs_assistant.folders import Folders, private_file, private_folder
from docs_assistant.notices import notice_once
from docs_assistant.records.answer import Answer
from docs_assistant.settings import BUILTIN

T = TypeVar("T")


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Result:
    data: dict[str, Any]
    """As a chat model would get it."""

    @property
    def refusal(self) -> str | None:
        """Why the tool did nothing, in words for the user."""
        return self.data.get("error")


Step = Call | Awaitable[Any]
Script = Generator[Step, Any, Answer]
"""It is sent each call's `Result`, and whatever else it waits for."""


def awaited(work: Awaitable[T]) -> Generator[Step, Any, T]:
    """For a script, which runs in a thread: `value = yield from awaited(…)`."""
    value: T = yield work
    return value


class BuiltinModel(BaseLlm):
    """Holds the agent's place for a model. A request has no room for a typed turn, so `play` answers before it."""

    model: str = BUILTIN

    def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        raise InputError("The built-in model works only with its agent's own callbacks. Keep them, or name a model.")


async def play(context: CallbackContext, request: LlmRequest, start: Callable[[], Script]) -> LlmResponse:
    """From a `before_model_callback`: run the turn's script up to its next tool call, or to its end."""
    turn = Turn.of(context)
    if request.model == BUILTIN and not turn.message.startswith("/"):
        _introduce(turn.resources.settings.folders)
    result = _last_result(request) if turn.script else None
    turn.script = turn.script or start()
    step = await asyncio.to_thread(_advance, turn.script, result)  # a script may run the encoder
    while not isinstance(step, Answer | Call):
        step = await asyncio.to_thread(_advance, turn.script, await step)
    if isinstance(step, Answer):
        turn.script = None
        return reply_with(context, step)
    return calling(step)


def calling(call: Call) -> LlmResponse:
    part = types.Part.from_function_call(name=call.tool, args=call.arguments)
    return LlmResponse(content=types.Content(role="model", parts=[part]), finish_reason=types.FinishReason.STOP)


def _introduce(folders: Folders) -> None:
    """Once on this machine."""
    if not folders.introduced.exists():
        notice_once("Using the built-in model, which only quotes the docs. `docs-assistant setup` adds a chat model.")
        with suppress(InputError, OSError):
            private_file(private_folder(folders.cache) / folders.introduced.name)


def _advance(script: Script, result: object) -> Step | Answer:
    try:
        return script.send(result)
    except StopIteration as end:
        answer: Answer = end.value
        return answer


def _last_result(request: LlmRequest) -> Result:
    parts = (part for content in reversed(request.contents) for part in content.parts or ())
    return Result(next(plain(part.function_response.response) for part in parts if part.function_response))
