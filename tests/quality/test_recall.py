"""Floors for finding an earlier message, a little below what was measured. Raise them when the figures rise."""

import json
from pathlib import Path

import pytest
from google.adk.events import Event
from google.adk.sessions import Session
from google.genai import types

from benchmarks.recall import recall_at_10
from docs_assistant import DatabaseMemoryService
from docs_assistant.memory import recall

OWN_SET = json.loads(Path(__file__).with_name("memories.json").read_text())
OWNER = {"app_name": "shop", "user_id": "dana"}
FLOORS = {None: {1: 8, 3: 16, 10: 19}, "off": {1: 4, 3: 5, 10: 7}}
"""With the default encoder and with none: of 30 queries, how many find their message among the first so many."""


async def below(db, model):
    async with DatabaseMemoryService(db, embeddings=model) as service:
        for day, texts in enumerate(OWN_SET["sessions"]):
            events = [
                Event(
                    id=f"{day}:{at}",
                    author="helper" if at % 2 else "user",
                    timestamp=1.7e9 + day * 86_400 + at,
                    content=types.UserContent(text),
                )
                for at, text in enumerate(texts)
            ]
            await service.add_session_to_memory(Session(id=str(day), events=events, **OWNER))
        found = dict.fromkeys(FLOORS[model], 0)
        for query, wanted in OWN_SET["queries"].items():
            entries = (await service.search_memory(query=query, **OWNER)).memories
            for first in found:
                found[first] += wanted in [each.custom_metadata.get("event_id") for each in entries[:first]]
    return {first: count for first, count in found.items() if count < FLOORS[model][first]}


@pytest.mark.parametrize("model", FLOORS)
async def test_recall_on_our_own_set(db, model, embeddings):
    assert await below(db, model) == {}


@pytest.mark.parametrize(("model", "evidence"), [(None, "_meaning_evidence"), ("off", "_word_evidence")])
async def test_the_floors_notice_a_score_that_is_turned_round(model, evidence, embeddings, monkeypatch):
    usual = getattr(recall, evidence)
    monkeypatch.setattr(recall, evidence, lambda *given: (-usual(*given)[0], usual(*given)[1]))
    assert await below(":memory:", model)


async def test_recall_on_long_conversations(large_sets, embeddings):
    async with DatabaseMemoryService(":memory:") as service:
        assert await recall_at_10(service, json.loads((large_sets / "locomo.json").read_text())["conversations"]) >= 81
