"""A capable model's real calls and replies on the bundled pages, replayed. The file says what made them."""

import json
from pathlib import Path

import pytest

from tests.support.providers import MODELS, Step

CONVERSATIONS = json.loads(Path(__file__).with_name("exchanges.json").read_text("utf-8"))["conversations"]


@pytest.mark.parametrize("steps", CONVERSATIONS, ids=lambda steps: steps[0]["say"])
def test_each_reply_keeps_its_status_and_only_true_gaps_are_recorded(cli, provider, embeddings, steps):
    for step in steps:
        provider.script = [*(Step(**each) for each in step["model"]), Step(status=400, error="one request too many")]
        turn = cli.ask(step["say"], "--model", MODELS["gemini"], *["-c"] * step["continue"])
        assert (turn.status, turn.unverified or [], len(provider.script)) == (step["status"], [], 1), step["say"]
    assert len(cli.json("gaps")) == sum(step["gap"] for step in steps)
