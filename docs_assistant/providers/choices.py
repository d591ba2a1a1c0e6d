"""The models that are at hand. Only an Ollama on this machine is asked anything, and only what it has."""

import os
from contextlib import suppress
from dataclasses import dataclass

from docs_assistant.errors import ModelError
from docs_assistant.providers import naming, ollama
from docs_assistant.settings import DEFAULT_GEMINI
from docs_assistant.text.masking import mask

_ALWAYS = (DEFAULT_GEMINI, "openai/gpt-5.4-mini", "anthropic/claude-haiku-4-5")
_WITH_A_KEY = ("mistral/mistral-small-latest", "groq/openai/gpt-oss-120b", "deepseek/deepseek-flash")


@dataclass(frozen=True)
class Choice:
    model: str
    destination: str
    """Where it sends text. Empty if nowhere but to this machine's own Ollama."""
    remark: str = ""


def at_hand() -> list[Choice]:
    """Local ones first, then those that have their key. This blocks."""
    hosted = [*_ALWAYS, *(each for each in _WITH_A_KEY if has_key(each))]
    local = []
    if has_local_ollama():
        with suppress(ModelError):
            local = of_ollama()
    return [*local, *map(_hosted, sorted(hosted, key=lacks_key))]


def has_local_ollama() -> bool:
    return naming.is_this_machine(naming.address(naming.OLLAMA))


def of_ollama() -> list[Choice]:
    """Asking about a cloud model would reach its host, so that is left until it is chosen."""
    here = "" if has_local_ollama() else mask(naming.address(naming.OLLAMA))
    found = []
    for each in ollama.models():
        model = naming.OLLAMA + each.name.removesuffix(":latest")
        if each.remote_host:
            found.append(Choice(model, mask(each.remote_host), "a cloud model"))
            continue
        with suppress(ModelError):  # one damaged model hides no other
            if (described := ollama.describe(model)).can_chat:
                found.append(Choice(model, here, "" if described.traits.calls_tools else "cannot call tools"))
    return sorted(found, key=lambda each: (bool(each.destination), bool(each.remark)))


def has_key(model: str) -> bool:
    return bool(os.environ.get(naming.key_variable(model)))


def lacks_key(model: str) -> bool:
    return naming.needs_key(model) and not has_key(model)


def _hosted(model: str) -> Choice:
    if not naming.needs_key(model):
        return Choice(model, mask(naming.address(model)), "uses your Google Cloud login")
    key = f"uses {naming.key_variable(model)}" if has_key(model) else "needs a key"
    return Choice(model, mask(naming.address(model)), key)
