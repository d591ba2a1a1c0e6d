"""Trying a chat model with one question, and making it the user's own."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from docs_assistant import env_file, settings
from docs_assistant.agents.resources import Resources
from docs_assistant.errors import ModelError
from docs_assistant.providers import naming
from docs_assistant.records.answer import Answer
from docs_assistant.records.reasons import Status
from docs_assistant.settings import Settings

MODEL = "DOCS_ASSISTANT_MODEL"


def question_for(resources: Resources) -> str:
    return f"How do I get started with {resources.docs.every[0].name}?"


async def try_out(resources: Resources, model: str, on_event: Callable[[Any], None] | None) -> Answer:
    """In a database in memory, so that nothing of the user's goes with the question, and nothing is stored."""
    from docs_assistant.agents import apps  # ADK takes seconds to load
    from docs_assistant.agents.running import run_turn

    current = resources.settings
    timeout = settings.usual_timeout(model) if current.origins["timeout"] == "default" else current.timeout
    async with Resources(replace(current, model=model, db=":memory:", timeout=timeout), resources.progress) as scratch:
        runner = apps.make_runner(apps.make_agent("docs", scratch), scratch)
        answer = (await run_turn(runner, current.user, None, question_for(scratch), on_event=on_event)).answer
    if not answer or answer.status is Status.TRUNCATED:
        raise ModelError(f"{model} gave no whole reply. Choose another model.")
    return answer


def save(current: Settings, model: str, typed_keys: Mapping[str, str]) -> Path:
    """With the address that was tried, or another shell's questions would go elsewhere. A key is saved only if it was
    typed for that."""
    path = settings.env_files(current.folders)[-1]
    env_file.update(path, {MODEL: model, **naming.routing(model), **typed_keys})
    return path


def overruled_by(current: Settings, model: str) -> str | None:
    """What names another model, and goes before the user's config."""
    *stronger, _ = settings.env_files(current.folders)
    places = {"the environment": dict(os.environ)} | {str(path): env_file.read(path) for path in stronger}
    place, named = next(((place, own[MODEL]) for place, own in places.items() if own.get(MODEL)), (None, model))
    return place if named != model else None
