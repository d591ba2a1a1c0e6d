"""Choosing a model, with the timeouts, retries and limits that its client lacks."""

import os
import re
import ssl
from functools import cache

from google.adk.models.base_llm import BaseLlm
from google.genai import types

from docs_assistant.agents.builtin import BuiltinModel
from docs_assistant.agents.providers import ATTEMPTS, FIRST_RETRY_SECONDS, RETRIED_STATUSES, canonical
from docs_assistant.settings import BUILTIN, Settings

MAX_OUTPUT_TOKENS = 1024


def choose(settings: Settings) -> BaseLlm:
    name = canonical(settings.model)
    if name == BUILTIN:
        return BuiltinModel()
    if "/" in name:
        from docs_assistant.agents import litellm_model  # takes seconds to import

        return litellm_model.build(name, settings.timeout)
    from google.adk.models.google_llm import Gemini

    retries = types.HttpRetryOptions(
        attempts=ATTEMPTS, initial_delay=FIRST_RETRY_SECONDS, jitter=0.25, http_status_codes=RETRIED_STATUSES
    )
    trust = certificates(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
    options = types.HttpOptions(
        timeout=int(settings.timeout * 1000),
        retry_options=retries,
        client_args={"verify": trust},
        async_client_args={"verify": trust, "ssl": trust},
    )
    return Gemini(model=name, retry_options=retries, client_kwargs={"http_options": options})


def generation(model: str) -> types.GenerateContentConfig:
    return types.GenerateContentConfig(
        temperature=0.2, max_output_tokens=MAX_OUTPUT_TOKENS, thinking_config=_low_thinking(canonical(model))
    )


def _low_thinking(name: str) -> types.ThinkingConfig | None:
    if name.startswith("gemini-2.5"):  # predates thinking levels; 512 is the least that all its sizes take
        return types.ThinkingConfig(thinking_budget=512)
    # Older Gemini models cannot think, Ollama has its own switch, and Claude's least budget is our whole output.
    if re.match(r"gemini-[12]\.|ollama", name) or "claude" in name:
        return None
    return types.ThinkingConfig(thinking_level=types.ThinkingLevel.LOW)


@cache
def certificates(file: str | None, folder: str | None) -> ssl.SSLContext:
    """Gemini's client would load the certificates three times for each command."""
    import certifi

    return ssl.create_default_context(cafile=file or certifi.where(), capath=folder)
