"""Asking a provider about its models. That costs nothing, and sends none of the user's text."""

import http.client
import json
import urllib.error
import urllib.request

from docs_assistant.errors import ModelError
from docs_assistant.providers import failures, naming

_SECONDS = 5


def fetch(model: str, path: str, headers: dict[str, str], body: object = None) -> bytes:
    """From the address that serves this model."""
    base = naming.address(model).rstrip("/").removesuffix("/api/chat")
    proxies = urllib.request.ProxyHandler({} if naming.is_this_machine(base) else None)
    data = None if body is None else json.dumps(body).encode()
    try:
        request = urllib.request.Request(base + path, data, {"Content-Type": "application/json"} | headers)
        with urllib.request.build_opener(proxies).open(request, timeout=_SECONDS) as response:
            return bytes(response.read())
    except urllib.error.HTTPError as error:
        error.message = error.read(2000).decode(errors="replace")  # type: ignore[attr-defined]
        raise ModelError(failures.explain(error, model)) from error
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise ModelError(failures.explain(ConnectionError("cannot connect"), model)) from error
