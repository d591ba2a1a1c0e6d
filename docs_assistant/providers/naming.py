"""Models' names, and the address and key that each one's client library will take from the environment."""

import ipaddress
import os
import re
from urllib.parse import urlsplit

from docs_assistant.errors import InputError
from docs_assistant.settings import BUILTIN, DEFAULT_GEMINI, GEMINI_KEYS

OLLAMA = "ollama_chat/"
_VERTEX_SWITCHES = ("GOOGLE_GENAI_USE_ENTERPRISE", "GOOGLE_GENAI_USE_VERTEXAI")  # the first that is set decides
_VERTEX_PLACE = ("GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION")
_NEED_A_KEY = ("openai", "anthropic", "gemini", "groq", "mistral", "deepseek", "openrouter")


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


def is_on_vertex(model: str) -> bool:
    """Whether Google's own client would send it to Vertex AI, and not to the Gemini API."""
    switch = next((os.environ[name] for name in _VERTEX_SWITCHES if name in os.environ), "")
    return model.startswith("gemini-") and switch.lower() in ("true", "1")


def address(model: str) -> str:
    """Where questions go, as far as settings tell."""
    if given := next(filter(None, map(os.environ.get, _address_variables(model))), None):
        return given
    if model.startswith(OLLAMA):
        return "http://localhost:11434"
    if is_on_vertex(model):
        place = os.environ.get("GOOGLE_CLOUD_LOCATION") or "global"
        hosts = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}
        return f"https://{hosts.get(place, f'{place}-aiplatform')}.googleapis.com"
    return f"the {_provider(model)} API" if "/" in model else "https://generativelanguage.googleapis.com"


def routing(model: str) -> dict[str, str]:
    """The variables in force that decide its address."""
    vertex = (*_VERTEX_SWITCHES, *_VERTEX_PLACE) if is_on_vertex(model) else ()
    return {name: os.environ[name] for name in (*_address_variables(model), *vertex) if os.environ.get(name)}


def is_this_machine(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def key_variable(model: str) -> str:
    """The one that holds its key, or else the one to set."""
    if "/" in model:
        return f"{_prefix(model)}_API_KEY"
    return next(filter(os.environ.get, GEMINI_KEYS), GEMINI_KEYS[0])


def needs_key(model: str) -> bool:
    """False also where that is not known."""
    if is_on_vertex(model):  # with a project or a location, the client ignores a key and uses Google Cloud's login
        return not any(map(os.environ.get, _VERTEX_PLACE)) and bool(os.environ.get(key_variable(model)))
    return model.startswith("gemini-") or _provider(model) in _NEED_A_KEY


def _address_variables(model: str) -> tuple[str, ...]:
    if "/" in model:
        prefix = _prefix(model)
        return ("OLLAMA_API_BASE",) if model.startswith(OLLAMA) else (f"{prefix}_BASE_URL", f"{prefix}_API_BASE")
    return ("GOOGLE_VERTEX_BASE_URL" if is_on_vertex(model) else "GOOGLE_GEMINI_BASE_URL",)


def _provider(model: str) -> str:
    return "ollama" if model.startswith(OLLAMA) else model.partition("/")[0]


def _prefix(model: str) -> str:
    return _provider(model).upper().replace("-", "_")
