"""Floors for finding an earlier message, a little below what was measured. Raise them when the figures rise."""

import json
from pathlib import Path

import pytest
from google.adk.events import Event
from google.adk.sessions import Session
from google.genai import types

from benchmarks.recall import recall_at_10
from docs_assistant import DatabaseMemoryService
from docs_assistant.inference.weights import recall as weights
from training import recall as trainer
from training.remembering import fitting, histories

OWN_SET = json.loads(Path(__file__).with_name("memories.json").read_text())
OWNER = {"app_name": "shop", "user_id": "dana"}
FLOORS = {None: {1: 11, 3: 13, 10: 18}, "off": {1: 4, 3: 5, 10: 6}}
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


@pytest.mark.parametrize("model", FLOORS)
async def test_the_floors_notice_a_score_that_is_turned_round(model, embeddings, monkeypatch):
    usual = weights.load(by_meaning=model is None)
    turned = usual.model_copy(update={"second_pass": {name: -weight for name, weight in usual.second_pass.items()}})
    monkeypatch.setattr(weights, "load", lambda by_meaning: turned)
    assert await below(":memory:", model)


async def test_recall_on_long_conversations(large_sets, embeddings):
    async with DatabaseMemoryService(":memory:") as service:
        assert await recall_at_10(service, json.loads((large_sets / "locomo.json").read_text())["conversations"]) >= 85


def made_up_conversation(name, pets):
    turns = [
        {"id": f"D{day}:{at}", "speaker": ("Ana", "Ben")[at], "text": text}
        for day, pet in enumerate(pets)
        for at, text in enumerate([f"I adopted a {pet} yesterday.", "That is lovely news!"])
    ]
    sessions = [
        {"id": f"D{day}", "date": f"2023-05-{day + 1:02}T12:00:00", "turns": turns[2 * day : 2 * day + 2]}
        for day in range(len(pets))
    ]
    questions = [{"question": f"When did Ana get a {pet}?", "evidence": [f"D{day}:0"]} for day, pet in enumerate(pets)]
    return {"id": name, "sessions": sessions, "questions": questions}


def test_the_trainer_is_repeatable_and_leaves_each_conversation_out_of_its_own_fit(monkeypatch, capsys):
    conversations = [made_up_conversation("a", ["cat", "dog", "newt"]), made_up_conversation("b", ["hen", "goat"])]
    Path("long.json").write_text(json.dumps({"conversations": conversations}))
    Path("short.jsonl").write_text("\n".join(histories.SHORT_FILE.read_text().splitlines()[:4]))
    monkeypatch.setattr(histories, "SHORT_FILE", Path("short.jsonl"))
    fit, fitted_on = fitting.fit, []

    def watched(connection, examples, *rest):
        fitted_on.append({each.history.user for each in examples})
        return fit(connection, examples, *rest)

    monkeypatch.setattr(fitting, "fit", watched)
    trainer.main(["long.json", "--keywords", "--output", "one.json"])
    trainer.main(["long.json", "--keywords", "--output", "two.json", "--no-report"])
    assert Path("one.json").read_text() == Path("two.json").read_text()
    assert weights.RecallFit.model_validate_json(Path("one.json").read_text()).first_pass["words_nearby"] > 0
    assert [fitted_on[0] - each for each in fitted_on[1:3]] == [
        {"conversation a", "user 0", "user 2", "user 0 and others"},
        {"conversation b", "user 1", "user 3", "user 1 and others"},
    ]
    assert "recall@10" in capsys.readouterr().out
