"""Choosing a model, with the settings that its provider advises."""

import os
import ssl
from functools import cache
from typing import Protocol, runtime_checkable

from google.adk.models.base_llm import BaseLlm
from google.genai import types

from docs_assistant.agents.builtin import BuiltinModel
from docs_assistant.providers.naming import OLLAMA, canonical
from docs_assistant.providers.traits import REPLY_TOKENS, Traits, gemini_generation
from docs_assistant.settings import BUILTIN, Settings

_TEMPERATURE = 0.2


@runtime_checkable
class KnownModel(Protocol):
    async def traits(self) -> Traits: ...


def choose(settings: Settings) -> BaseLlm:
    name = canonical(settings.model)
    if name == BUILTIN:
        return BuiltinModel()
    if "/" in name:
        from docs_assistant.agents.chat import litellm_model  # takes seconds to import

        return litellm_model.build(name, settings.timeout)
    from docs_assistant.agents.chat.gemini_model import PatientGemini

    trust = certificates(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
    options = types.HttpOptions(
        timeout=int(settings.timeout * 1000),
        client_args={"verify": trust},
        async_client_args={"verify": trust, "ssl": trust},
    )
    return PatientGemini(model=name, client_kwargs={"http_options": options})


async def traits_of(model: BaseLlm) -> Traits:
    """A program may have given our agent a model of its own."""
    return await model.traits() if isinstance(model, KnownModel) else Traits()


def generation(model: str) -> types.GenerateContentConfig:
    """Google advises leaving the temperature alone from Gemini 3 on, since a lower one can make it loop."""
    name = canonical(model)
    return types.GenerateContentConfig(
        temperature=None if (gemini_generation(name) or 0) >= 3 else _TEMPERATURE,
        max_output_tokens=REPLY_TOKENS,
        thinking_config=_low_thinking(name),
    )


def _low_thinking(name: str) -> types.ThinkingConfig | None:
    gemini = gemini_generation(name) or 3
    # Ollama has its own switch, older Gemini models cannot think, and Claude needs no budget to quote the docs.
    if name.startswith(OLLAMA) or gemini < 2.5 or "claude" in name:
        return None
    if gemini < 3:  # predates thinking levels; 512 is the least that all its sizes take
        return types.ThinkingConfig(thinking_budget=512)
    return types.ThinkingConfig(thinking_level=types.ThinkingLevel.LOW)


@cache
def certificates(file: str | None, folder: str | None) -> ssl.SSLContext:
    """Gemini's client would load the certificates three times for each command."""
    import certifi

    return ssl.create_default_context(cafile=file or certifi.where(), capath=folder)
