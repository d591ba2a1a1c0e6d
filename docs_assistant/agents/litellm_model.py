"""Ollama and every other provider, through LiteLLM. Imported only when such a model is chosen."""

import asyncio
import logging
from typing import Any

import litellm
from google.adk.models.lite_llm import LiteLlm, LiteLLMClient

from docs_assistant.agents.providers import ATTEMPTS, FIRST_RETRY_SECONDS, OLLAMA, RETRIED_STATUSES

OLLAMA_CONTEXT_TOKENS = 16_384  # Ollama silently cuts a prompt that is longer than this, and defaults to far less


class _RetryingClient(LiteLLMClient):
    """LiteLLM's own retries differ by provider, and some repeat a refused key or do not back off."""

    async def acompletion(self, *args: Any, **kwargs: Any) -> Any:
        for attempt in range(ATTEMPTS - 1):
            try:
                return await super().acompletion(*args, **kwargs)
            except Exception as error:
                if getattr(error, "status_code", None) not in RETRIED_STATUSES:
                    raise
            await asyncio.sleep(FIRST_RETRY_SECONDS * 2**attempt)
        return await super().acompletion(*args, **kwargs)


def build(name: str, timeout: float, **options: Any) -> LiteLlm:
    litellm.suppress_debug_info = True  # a banner on standard output
    litellm.telemetry = False
    for logger in ("LiteLLM", "LiteLLM Proxy", "LiteLLM Router"):  # ADK points these at standard output
        logging.getLogger(logger).disabled = True
    # Thinking would use up the output cap, and Ollama has no low setting that every model takes.
    ollama = {"num_ctx": OLLAMA_CONTEXT_TOKENS, "think": False} if name.startswith(OLLAMA) else {}
    model = LiteLlm(model=name, timeout=timeout, max_retries=0, drop_params=True, **ollama, **options)
    model.llm_client = _RetryingClient()
    return model
