"""A model that replays the model turns of a saved session. Tools, state and memory stay real."""

import json
from pathlib import Path

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

FOLDER = Path(__file__).parent


def load(name: str) -> dict:
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def model_turns(saved: dict) -> list[LlmResponse]:
    responses = []
    for entry in (entry for turn in saved["turns"] for entry in turn["transcript"]):
        if entry["type"] == "call":
            responses.append(calling(entry["name"], **entry["args"]))
        elif entry["type"] == "text" and not entry.get("before_call"):
            responses.append(saying(entry["text"]))
    return responses


def calling(tool: str, /, **arguments: object) -> LlmResponse:
    part = types.Part.from_function_call(name=tool, args=arguments)
    return LlmResponse(content=types.Content(role="model", parts=[part]))


def saying(text: str, finish_reason: types.FinishReason = types.FinishReason.STOP) -> LlmResponse:
    return LlmResponse(content=types.Content(role="model", parts=[types.Part(text=text)]), finish_reason=finish_reason)


class ReplayModel(BaseLlm):
    model: str = "replay"
    responses: list[LlmResponse]
    requests: list[LlmRequest] = []  # noqa: RUF012  (pydantic copies it)

    async def generate_content_async(self, llm_request, stream=False):
        self.requests.append(llm_request)
        yield self.responses.pop(0)
