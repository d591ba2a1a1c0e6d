"""Waiting for a provider: a sign of life while it works, and another try only where that can help."""

import asyncio
import itertools
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing

from google.adk.models.llm_response import LlmResponse

from docs_assistant.agents.events import typed_text
from docs_assistant.notices import notice
from docs_assistant.providers import failures

ATTEMPTS = 3
FIRST_RETRY_SECONDS = 0.5
SHORT_SECONDS = 30
"""No longer wait is sat out, and a request that took longer to fail is not made again."""
FIRST_SIGN_SECONDS = 10.0
_LATER_SIGN_SECONDS = 30

Responses = AsyncGenerator[LlmResponse, None]


async def patiently(model: str, request: Callable[[], Responses]) -> Responses:
    for attempt in range(1, ATTEMPTS + 1):
        started, has_responded = time.monotonic(), False
        signs = asyncio.create_task(_show_life(model))
        try:
            async with aclosing(request()) as responses:
                async for response in responses:
                    has_responded = True
                    if not response.partial or typed_text(response.content):  # thoughts are not shown
                        signs.cancel()
                    yield response
            return
        except Exception as error:
            failure = failures.diagnose(error)
            wait = failure.wait or FIRST_RETRY_SECONDS * 2 ** (attempt - 1)
            is_long = max(wait, time.monotonic() - started) > SHORT_SECONDS
            if not failure.may_pass or is_long or has_responded or attempt == ATTEMPTS:
                raise
        finally:
            signs.cancel()
        if failure.wait:
            notice(f"{model} is busy, and asks for {failures.duration(wait)}. Waiting; Ctrl-C stops.")
        await asyncio.sleep(wait)


async def _show_life(model: str) -> None:
    await asyncio.sleep(FIRST_SIGN_SECONDS)
    for waited in itertools.count(FIRST_SIGN_SECONDS, _LATER_SIGN_SECONDS):
        notice(f"Still waiting for {model}, after {failures.duration(waited)}. Ctrl-C stops.")
        await asyncio.sleep(_LATER_SIGN_SECONDS)
