"""Whether a chat model can be reached. It asks only if the model exists, which costs nothing and sends no text."""

import json
import os
import urllib.error
import urllib.request

from docs_assistant.agents import providers
from docs_assistant.errors import AssistantError
from docs_assistant.settings import BUILTIN, GEMINI_KEYS

_SECONDS = 5
_NEED_A_KEY = ("openai/", "anthropic/", "gemini/", "groq/", "mistral/", "openrouter/")


def probe(name: str) -> str:
    """Says what was found, or raises with the way out."""
    model = providers.canonical(name)
    if model == BUILTIN:
        return "the built-in model needs none"
    if model.startswith(providers.OLLAMA):
        body = json.dumps({"model": model.removeprefix(providers.OLLAMA)}).encode()
        return _request(model, "/api/show", {"Content-Type": "application/json"}, body)
    if "/" in model:
        if model.startswith(_NEED_A_KEY) and not os.environ.get(providers.key_variable(model)):
            raise AssistantError(f"{model} has no API key. Set {providers.key_variable(model)} in .env.")
        return f"{model} is not probed; ask a question to try it"
    if not (key := next(filter(None, map(os.environ.get, GEMINI_KEYS)), None)):
        raise AssistantError(f"{model} has no API key. Set GOOGLE_API_KEY in .env, or use --model builtin.")
    return _request(model, f"/v1beta/models/{model}", {"x-goog-api-key": key})


def _request(model: str, path: str, headers: dict[str, str], body: bytes | None = None) -> str:
    try:
        request = urllib.request.Request(providers.address(model).rstrip("/") + path, body, headers)
        urllib.request.urlopen(request, timeout=_SECONDS).close()
    except urllib.error.HTTPError as error:
        error.message = error.read(500).decode(errors="replace")  # type: ignore[attr-defined]
        raise AssistantError(providers.explain(error, model)) from error
    except (OSError, ValueError) as error:
        raise AssistantError(providers.explain(ConnectionError("cannot connect"), model)) from error
    return f"{model} is available"
