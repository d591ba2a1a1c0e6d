import asyncio
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from google.adk.events import Event
from google.adk.sessions import Session
from google.genai import types

from docs_assistant import DatabaseMemoryService
from docs_assistant.inference import hub, models, preparing, weights
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.settings import DEFAULT_EMBEDDINGS
from tests.support.commands import sql

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text())
OTHER = "intfloat/e5-small-v2"


@pytest.fixture
def other(home):
    model = Embeddings(OTHER, home)
    if not model.encoder():
        pytest.skip(model.problem)
    return model


@pytest.mark.parametrize("model", ["embeddings", "other"])
def test_our_graph_gives_the_publishers_vectors(request, model):
    embeddings = request.getfixturevalue(model)
    network = embeddings.encoder()._network
    ours = network.run(network.usage.passage_prefix, REFERENCE["text"]).pooled
    assert ours @ np.array(REFERENCE["vectors"][embeddings.name]) > 0.997


@pytest.mark.parametrize(
    ("name", "files", "usage"),
    [
        ("plain", {}, ("mean", "", "", 512)),
        ("e5-base-v2", {"sentence_bert_config.json": {"max_seq_length": 128}}, ("mean", "query: ", "passage: ", 128)),
        ("a", {"1_Pooling/config.json": {"pooling_mode_cls_token": True}}, ("cls", "", "", 512)),
        ("a", {"1_Pooling/config.json": {"pooling_mode": "max"}}, ("max", "", "", 512)),
        (
            "a",
            {"config_sentence_transformers.json": {"prompts": {"query": "Q ", "document": "D "}}},
            ("mean", "Q ", "D ", 512),
        ),
    ],
)
def test_a_model_is_used_as_its_files_say(write, name, files, usage):
    assert models.usage_of(write({path: json.dumps(each) for path, each in files.items()}), name) == models.Usage(
        *usage
    )


def test_a_model_that_would_be_misused_is_refused_by_name(cli, write):
    folder = write({"model.onnx": "", "tokenizer.json": "", "modules.json": '[{"type": "models.Dense"}]'}, "model")
    os.environ["DOCS_ASSISTANT_EMBEDDINGS"] = str(folder)
    assert "its Dense layer is not supported" in cli("search", "E102").err


def test_a_download_that_is_not_the_published_one_is_refused_and_removed(embeddings, home, tmp_path):
    source = embeddings.folder()
    os.environ["HF_HOME"] = str(tmp_path / "hub")
    copy = shutil.copytree(source, hub.folder_of(DEFAULT_EMBEDDINGS))
    with (copy / "model.safetensors").open("r+b") as file:
        file.seek(-10, os.SEEK_END)
        file.write(b"tampered")
    model = Embeddings(DEFAULT_EMBEDDINGS, home)
    assert not model.encoder()
    assert "model.safetensors did not match" in model.problem
    assert not model.folder()


def test_a_copy_of_the_default_model_is_calibrated_and_a_damaged_graph_is_built_again(embeddings, tmp_path):
    copy = shutil.copytree(embeddings.folder(), tmp_path / "copy")
    os.environ["HF_ASSETS_CACHE"] = str(tmp_path / "assets")
    assert preparing.load(str(copy), copy).identity == weights.load(DEFAULT_EMBEDDINGS).identity
    next((tmp_path / "assets").rglob("*.onnx")).write_bytes(b"damaged")
    again = preparing.load.__wrapped__(str(copy), copy)
    assert again.embed_query("a question") == pytest.approx(embeddings.encoder().embed_query("a question"), abs=0.02)


def test_another_encoder_answers_but_gives_no_confidence(cli, other):
    os.environ["DOCS_ASSISTANT_EMBEDDINGS"] = OTHER
    turn = cli.ask("how do i install docuctl")
    assert "pipx install" in turn.answer
    assert turn["state"].get("last_confidence") is None
    assert "no confidence" in cli("doctor").out


async def test_memories_are_embedded_again_when_the_encoder_changes(db, embeddings, other):
    owner = {"app_name": "shop", "user_id": "dana"}
    said = ["My editor is helix.", "The puppy chewed through a cable."]
    events = [Event(author="user", content=types.UserContent(text)) for text in said]
    async with DatabaseMemoryService(db, embeddings=OTHER) as service:
        await service.add_session_to_memory(Session(id="1", events=events, **owner))
    async with DatabaseMemoryService(db) as service:
        found = (await service.search_memory(query="what did my dog bite", **owner)).memories
    assert found[0].content.parts[0].text == said[1]
    stored = await asyncio.to_thread(sql, db, "SELECT model FROM assistant_facts")
    assert {tuple(row) for row in stored} == {(embeddings.encoder().identity,)}
