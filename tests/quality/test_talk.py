"""Floors for understanding people, a little below what was measured, and the trainers behind it."""

import subprocess
import sys
from importlib.util import find_spec

import pytest

from benchmarks import talk
from docs_assistant.inference import weights
from docs_assistant.inference.weights import networks
from docs_assistant.settings import DEFAULT_EMBEDDINGS
from docs_assistant.understanding import referring
from docs_assistant.understanding.labels import TOPICS, Label
from docs_assistant.understanding.reading import Reader
from tests.support.commands import ROOT
from training import referring as referring_trainer
from training.talk import markup

TALK = ROOT / "training" / "talk"


def measured(name, step):
    found = talk.MEASURES[name](talk.read(talk.SETS / f"{name}.jsonl")[::step], lambda *_: None)
    return {row: sum(own) / len(own) for row, own in found.items() if own}


def test_conversations(embeddings):
    rates = measured("conversations", 2)
    assert sum(rates.values()) / len(rates) >= 0.78


def test_tricky_messages_do_no_harm(embeddings):
    rates = measured("tricky", 4)
    assert rates["wrongly deleted"] == 0
    assert rates["version wrongly saved"] < 0.02
    assert rates["forgotten, or offered"] >= 0.6


def test_stored_facts(embeddings):
    rates = measured("facts", 2)
    assert rates["precision"] >= 0.88
    assert rates["recall"] >= 0.76


def test_the_shipped_fits_are_for_the_default_encoder(embeddings):
    fits = networks.load(networks.file_of(DEFAULT_EMBEDDINGS)), referring.load(DEFAULT_EMBEDDINGS)
    assert {each.identity for each in fits} == {embeddings.encoder().identity}


def test_the_examples_are_well_marked():
    stories = markup.stories_in(TALK / "stories")
    messages = markup.messages_in(TALK / "messages") + [line for story in stories for _, line in story]
    assert {part.topic for message in messages for part in message} == {"", *TOPICS}
    assert {part.label for message in messages for part in message} == set(Label)
    assert {sign for story in stories for sign, _ in story} == set("FQNREKSXY")


def test_the_shipped_weights_for_referring_back_are_the_trainers(tmp_path):
    referring_trainer.main(["--keywords", "--output", str(tmp_path / "fit.json")])
    fit = referring.Fit.model_validate_json((tmp_path / "fit.json").read_bytes())
    assert fit.weights == pytest.approx(referring.load(weights.KEYWORDS).weights, abs=0.01)


@pytest.mark.skipif(not find_spec("optax"), reason="the trainer of understanding needs the `train` extra")
def test_the_network_learns_its_examples_and_the_same_seed_gives_the_same_fit(write, tmp_path):
    names = [first + second for first in ("ka", "lo", "mi", "zu", "ne") for second in ("ra", "to", "vi", "ble")]
    story = (
        "F [fact:team]team {{v {0}}}\nQ [self:team]{0} team?\nR [fix:team]now {{v {0}s}}\nK [fact:os]on {{v {0}}}\n\n"
    )
    files = {"messages/a.txt": "".join(f"[docs]how to fix {name}\n[chat]thanks {name}\n" for name in names)}
    folder = write(files | {"stories/a.txt": "".join(map(story.format, names))})
    for name in ("a.npz", "b.npz"):
        options = ["--keywords", "--epochs", "30", "--examples", folder, "--output", tmp_path / name]
        subprocess.run([sys.executable, "-m", "training.understanding", *options], cwd=ROOT, check=True)
    first, second = (networks.load(tmp_path / name).named for name in ("a.npz", "b.npz"))
    assert all((first[name] == second[name]).all() for name in first)
    assert [Reader(first, None).whole(each).label for each in ("how to fix kara", "thanks kara")] == [
        Label.DOCS,
        Label.CHAT,
    ]
