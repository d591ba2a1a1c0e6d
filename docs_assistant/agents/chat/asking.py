"""One turn's dealings with a chat model: what it can do, how often it was asked, and what to do when it refuses."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Self, cast

from google.adk.agents import Agent
from google.adk.agents.callback_context import CallbackContext
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse

from docs_assistant.agents.chat import models, shaping
from docs_assistant.agents.chat.reference_data import Reference
from docs_assistant.agents.events import question_position, typed_text
from docs_assistant.agents.turn import Turn
from docs_assistant.providers import failures
from docs_assistant.providers.failures import Trouble
from docs_assistant.providers.traits import Traits

MAX_REQUESTS = 6
"""In a turn. The last one offers no tools."""
_LEAST_CONTEXT = 2048

Prepare = Callable[[CallbackContext, LlmRequest], Awaitable[LlmResponse | None]]


@dataclass
class Asking:
    model: BaseLlm
    traits: Traits
    """As far as this turn has found them to hold."""
    prepare: Prepare
    """The agent's callback that leads to `send`."""
    tools: set[str] = field(default_factory=set)
    """Those that can be called, by the model or in its place."""
    requests: int = 0
    has_looped: bool = False
    _unshaped: LlmRequest | None = None
    _own: LlmResponse | None = None
    """Of `prepare`, in a recovery. ADK takes it for the model's."""

    @classmethod
    async def of(cls, context: CallbackContext, request: LlmRequest, prepare: Prepare) -> Self:
        """First thing in `prepare`."""
        turn = Turn.of(context)
        if not isinstance(asking := turn.asking, cls):
            model = cast(Agent, context.get_invocation_context().agent).canonical_model
            turn.asking = asking = cls(model, await models.traits_of(model), prepare)
        asking.tools = set(request.tools_dict)
        asking._unshaped = request.model_copy(update={"config": request.config.model_copy()})
        if asking.traits.calls_tools and (asking.requests == MAX_REQUESTS - 1 or _repeats_a_call(request)):
            asking.traits, asking.has_looped = replace(asking.traits, has_tools=False), True
        return asking

    def send(self, request: LlmRequest, reference: Reference) -> None:
        """Last thing in `prepare`, unless that has a response of its own."""
        if self.has_looped:
            request.append_instructions(["Nothing more can be looked up. Answer now, from what you have."])
        self.requests += 1
        shaping.shape(request, reference, self.traits)

    async def recover(self, context: CallbackContext, error: Exception) -> LlmResponse:
        """Ask again without tools, or with less text, where the provider said that it needs that. Else raise."""
        trouble = failures.diagnose(error).trouble
        if trouble is Trouble.NO_TOOLS and self.traits.calls_tools:
            self.traits = replace(self.traits, has_tools=False)
        elif trouble is Trouble.TOO_LONG and self.traits.context > _LEAST_CONTEXT:
            self.traits = replace(self.traits, context=max(self.traits.context // 2, _LEAST_CONTEXT))
        else:
            raise error
        assert self._unshaped is not None
        request, self.requests = self._unshaped, self.requests - 1
        if own := await self.prepare(context, request):
            self._own = own
            return own
        try:
            return [each async for each in self.model.generate_content_async(request)][-1]
        except Exception as another:
            return await self.recover(context, another)

    def without_stray_calls(self, response: LlmResponse) -> bool:
        """Drops calls of tools that were not on offer. False if that leaves no reply."""
        if (
            self.traits.calls_tools
            or response is self._own
            or not response.content
            or not response.get_function_calls()
        ):
            return True
        response.content.parts = [part for part in response.content.parts or () if not part.function_call]
        return bool(response.partial or typed_text(response.content).strip())


def _repeats_a_call(request: LlmRequest) -> bool:
    steps = request.contents[question_position(request.contents) :]
    rounds = [
        {json.dumps([call.name, call.args], sort_keys=True, default=str) for call in calls}
        for step in steps
        if (calls := [part.function_call for part in step.parts or () if part.function_call])
    ]
    return len(rounds) > 1 and rounds[-1] <= set().union(*rounds[:-1])
