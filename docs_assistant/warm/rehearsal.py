"""Throwaway turns that make a process do all the importing and first-time work of a turn before its command comes.

They run in a scratch home, and the providers' clients talk to a canned transport, never to a socket.
"""

import asyncio
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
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


def everything(scratch: Path, run_commands: Callable[[str], None], *, has_model: bool, with_litellm: bool) -> None:
    patterns.compile_all()
    with _scratch_home(scratch, has_model):
        run_commands(_QUESTION)
        asyncio.run(_ask_providers(with_litellm))


def one_question(scratch: Path, ask: Callable[[str], None], *, has_model: bool) -> None:
    """After a fork, this copies the memory pages that a question writes to. After `everything`, it caches them."""
    with _scratch_home(scratch, has_model):
        ask(_QUESTION)


@contextmanager
def _scratch_home(scratch: Path, has_model: bool) -> Iterator[None]:
    """Rehearsals take turns in it. The first leaves an index, and a database that each later one starts from."""
    database, first_database = scratch / "scratch.db", scratch / "first.db"
    for left in scratch.glob(f"{database.name}*"):
        left.unlink()
    if first_database.exists():
        shutil.copy(first_database, database)
    else:
        (scratch / "pages").mkdir(exist_ok=True)
        for name, text in _PAGES.items():
            (scratch / "pages" / name).write_text(text)
    before = dict(os.environ)
    chosen = {"HOME": scratch, "PAGES": scratch / "pages", "DB": database}
    os.environ.update({} if has_model else {"DOCS_ASSISTANT_EMBEDDINGS": "off"})
    os.environ.update({f"DOCS_ASSISTANT_{name}": str(value) for name, value in chosen.items()})
    read_env_files, settings.env_files = settings.env_files, _no_env_files  # a waiting process must never hold a key
    try:
        yield
    finally:
        settings.env_files = read_env_files
        os.environ.clear()
        os.environ.update(before)
    if not first_database.exists():
        database.rename(first_database)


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
