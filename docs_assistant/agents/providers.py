"""What is known of each provider without loading its client: names, addresses, and what its failures mean."""

import os
import re

from docs_assistant.errors import InputError
from docs_assistant.settings import BUILTIN, DEFAULT_GEMINI
from docs_assistant.text.masking import mask
from docs_assistant.text.strings import one_line

ATTEMPTS = 3
FIRST_RETRY_SECONDS = 0.5
RETRIED_STATUSES = [408, 429, 500, 502, 503, 504, 529]
OLLAMA = "ollama_chat/"


def is_model_name(name: str) -> bool:
    return name in (BUILTIN, "gemini") or bool(re.fullmatch(r"gemini-[\w.-]+|[\w.-]+/\S+", name))


def canonical(name: str) -> str:
    if name == "gemini":
        return DEFAULT_GEMINI
    if is_model_name(name):
        return re.sub("^ollama/", OLLAMA, name)  # the plain prefix loops on tool calls
    raise InputError(
        f"{name[:60]!r} is not a model name. Use builtin, gemini-…, ollama_chat/NAME or LiteLLM's provider/model."
    )


def address(model: str) -> str:
    """Where questions go, as far as settings tell."""
    if model.startswith(OLLAMA):
        return os.environ.get("OLLAMA_API_BASE") or "http://localhost:11434"
    if "/" not in model:
        return os.environ.get("GOOGLE_GEMINI_BASE_URL") or "https://generativelanguage.googleapis.com"
    prefix = _prefix(model)
    return os.environ.get(f"{prefix}_API_BASE") or os.environ.get(f"{prefix}_BASE_URL") or f"the {prefix.lower()} API"


def key_variable(model: str) -> str:
    return f"{_prefix(model)}_API_KEY" if "/" in model else "GOOGLE_API_KEY"


def explain(error: BaseException, model: str) -> str:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    said = str(getattr(error, "message", None) or error)
    for name, value in os.environ.items():
        if name.endswith(("_KEY", "_TOKEN")) and len(value) > 3:
            said = said.replace(value, "***")
    clues = f"{' '.join(kind.__name__ for kind in type(error).__mro__)} {said}".lower()
    where, detail = mask(address(model)), mask(one_line(re.sub(r"^(litellm\.\w+: ?)+", "", said), 140)).rstrip(".")
    is_ollama = model.startswith(OLLAMA)
    if status in (401, 403) or re.search(r"api[ _-]?key|missing credentials", clues):
        return f"{model} has no valid API key. Set {key_variable(model)} in .env, or use --model builtin."
    if "provider not provided" in clues:
        return f"LiteLLM knows no provider for {model}. Correct --model or DOCS_ASSISTANT_MODEL."
    if status == 404 or re.search(r"model \S+ not found", clues):
        fix = (
            f"Run `ollama pull {model.removeprefix(OLLAMA)}`"
            if is_ollama
            else "Correct --model or DOCS_ASSISTANT_MODEL"
        )
        return f"The model {model} was not found at {where}. {fix}."
    if "does not support tools" in clues:
        return f"{model} cannot call tools. Choose a model that can with --model."
    if status == 429:
        return f"{model} is over its rate limit or quota, after {ATTEMPTS} tries. Wait a while, or use --model builtin."
    if "timeout" in clues or "timed out" in clues:
        return f"{model} did not answer in time at {where}. Try again, or raise DOCS_ASSISTANT_TIMEOUT."
    if re.search(
        r"cannot connect|connect(or|ion) ?(error|refused|attempts)|connecterror|disconnected",
        clues.replace("apiconnectionerror", ""),
    ):
        fix = (
            "Start it with `ollama serve`, or set OLLAMA_API_BASE" if is_ollama else "Check the address and the network"
        )
        return f"Cannot reach {model} at {where}. {fix}."
    return f"{model} failed ({detail or type(error).__name__}). Try again, or use --model builtin."


def _prefix(model: str) -> str:
    return model.partition("/")[0].upper().replace("-", "_")
