"""Throwaway turns that make the server do, once, all the importing and schema building of a first turn.

They run in a scratch home, and the providers' clients talk to a canned transport, never to a socket.
"""

import asyncio
import json
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import httpx
from google.adk.models.base_llm import BaseLlm
from google.genai import types

from docs_assistant import settings
from docs_assistant.agents import apps
from docs_assistant.agents.chat import models
from docs_assistant.agents.chat.gemini_model import PatientGemini
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.running import run_turn
from docs_assistant.folders import Folders
from docs_assistant.providers import ollama
from docs_assistant.text.masking import patterns

_PAGES = {
    "docs-assistant.toml": 'product = "sample"\nversions = ["1.x", "2.x"]',
    "start.md": "# Starting\n\nStart the service with `sample start --now`.\n\nIn 1.x, start it with `sample up`.",
    "stop.rst": "Stopping\n========\n\nStop the service with ``sample stop``.",
}
_QUESTION = "We run sample 2.x, and my shell is zsh. How do I start the service?"
_REPLY = "Run `sample start --now` (start.md:3)."


def rehearse(run_commands: Callable[[str], None], *, has_model: bool, with_litellm: bool) -> None:
    patterns.compile_all()
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as home:
        os.mkdir(pages := os.path.join(home, "pages"))
        for name, text in _PAGES.items():
            with open(os.path.join(pages, name), "w") as file:
                file.write(text)
        os.environ.update({} if has_model else {"DOCS_ASSISTANT_EMBEDDINGS": "off"})
        os.environ.update(DOCS_ASSISTANT_HOME=home, DOCS_ASSISTANT_PAGES=pages, DOCS_ASSISTANT_DB=f"{home}/scratch.db")
        read_env_files, settings.env_files = settings.env_files, _no_env_files  # the server must never hold a key
        try:
            run_commands(_QUESTION)
            asyncio.run(_ask_providers(with_litellm))
        finally:
            settings.env_files = read_env_files
            os.environ.clear()
            os.environ.update(before)


def _no_env_files(folders: Folders) -> list[Any]:
    return []


async def _ask_providers(with_litellm: bool) -> None:
    transport = httpx.MockTransport(_canned)
    options = types.HttpOptions(async_client_args={"transport": transport})
    rehearsed: list[BaseLlm] = [
        PatientGemini(model=settings.DEFAULT_GEMINI, client_kwargs={"api_key": "none", "http_options": options})
    ]
    models.certificates(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
    if with_litellm:
        from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler

        from docs_assistant.agents.chat import litellm_model

        handler = AsyncHTTPHandler()
        handler.client = httpx.AsyncClient(transport=transport)
        rehearsed.append(litellm_model.build("ollama_chat/rehearsal", 5, ollama.Description(), client=handler))
    async with Resources(settings.load()) as resources:
        for model in rehearsed:
            agent = apps.make_agent("docs", resources).clone({"model": model})
            memory = apps.lasting_memory_service("database", resources)
            runner = apps.make_runner(agent, resources, memory)
            for on_event in (None, lambda event: None):
                with suppress(Exception):  # at worst, this provider's first request is slower
                    await run_turn(runner, "nobody", None, _QUESTION, on_event=on_event)


def _canned(request: httpx.Request) -> httpx.Response:
    if request.url.path.startswith("/api/"):
        return httpx.Response(
            200,
            json={
                "model": "m",
                "message": {"role": "assistant", "content": _REPLY},
                "done": True,
                "done_reason": "stop",
            },
        )
    reply = {
        "candidates": [{"content": {"role": "model", "parts": [{"text": _REPLY}]}, "finishReason": "STOP"}],
        "usageMetadata": {"totalTokenCount": 1},
    }
    return httpx.Response(
        200, text=f"data: {json.dumps(reply)}\n\n" if "stream" in request.url.path else json.dumps(reply)
    )
