"""Ollama and every other provider, through LiteLLM. Imported only when such a model is chosen."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from typing import Any

import litellm
from google.adk.models.lite_llm import LiteLlm, LiteLLMClient
from google.adk.models.llm_request import LlmRequest

from docs_assistant.agents.chat.patience import Responses, patiently
from docs_assistant.errors import ModelError
from docs_assistant.providers import ollama
from docs_assistant.providers.naming import OLLAMA
from docs_assistant.providers.traits import USUAL_CONTEXT, Traits


class OllamaClient(LiteLLMClient):
    """Asks the server about the model once, and gives each request the options that suit it."""

    def __init__(self, known: ollama.Description | None = None) -> None:
        self._known = known

    async def description(self, model: str) -> ollama.Description:
        with suppress(ModelError):  # the request itself will say what is wrong
            self._known = self._known or await asyncio.to_thread(ollama.describe, model)
        return self._known or ollama.Description()

    async def acompletion(self, model: Any, messages: Any, tools: Any, **options: Any) -> Any:
        known = self._known or ollama.Description()
        options |= {"num_ctx": known.traits.context, "think": known.least_thinking}
        options["extra_body"] = {"truncate": False}  # or the server would drop the start of a long prompt, silently
        return await super().acompletion(model, messages, tools, **options)


class PatientLiteLlm(LiteLlm):
    """LiteLLM's own retries differ by provider, and some repeat a refused key or do not back off."""

    def generate_content_async(self, llm_request: LlmRequest, stream: bool = False) -> Responses:
        return patiently(self.model, partial(super().generate_content_async, llm_request, stream))

    async def traits(self) -> Traits:
        """From the table that LiteLLM ships. A model that it does not list may well think."""
        if isinstance(self.llm_client, OllamaClient):
            return (await self.llm_client.description(self.model)).traits
        listed = litellm.model_cost.get(self.model) or litellm.model_cost.get(self.model.partition("/")[2]) or {}
        return Traits(
            has_tools=listed.get("supports_function_calling") is not False and not self._would_drop_tools(),
            may_think=not listed or bool(listed.get("supports_reasoning")),
            context=min(listed.get("max_input_tokens") or USUAL_CONTEXT, USUAL_CONTEXT),
        )

    def _would_drop_tools(self) -> bool:
        return "tools" not in (litellm.get_supported_openai_params(self.model) or ["tools"])


def build(name: str, timeout: float, known: ollama.Description | None = None, **options: Any) -> LiteLlm:
    litellm.suppress_debug_info = True  # a banner on standard output
    litellm.telemetry = False
    for logger in ("LiteLLM", "LiteLLM Proxy", "LiteLLM Router"):  # ADK points these at standard output
        logging.getLogger(logger).disabled = True
    options |= {"timeout": timeout, "max_retries": 0, "drop_params": True}
    model = PatientLiteLlm(model=name, **options)
    if name.startswith(OLLAMA):
        model.llm_client = OllamaClient(known)
    return model
