"""Floors for telling a question in other words from a neighbouring one, a little below what was measured."""

import random
import shutil
from statistics import mean

import pytest

from benchmarks.sameness import QUESTIONS, measure
from docs_assistant.team.sameness import Known, closest, fit
from training.sameness import examples
from training.sameness.pairs import pairs_of
from training.sameness.thresholds import CALIBRATION

FLOORS = {True: (0.84, 0.93), False: (0.48, 0.79)}
"""With the encoder and without: the paraphrases that are matched, and those that are at least mentioned."""


@pytest.mark.parametrize("has_encoder", FLOORS)
def test_paraphrases_are_found_and_neighbours_are_not(embeddings, has_encoder):
    measured = measure(examples.blocks_in(QUESTIONS), embeddings.encoder() if has_encoder else None)
    shares = {name: mean(own) for name, own in measured.items()}
    assert shares["paraphrases matched"] >= FLOORS[has_encoder][0]
    assert shares["paraphrases matched or mentioned"] >= FLOORS[has_encoder][1]
    assert shares["neighbours matched"] <= 0.03


def test_the_measured_products_have_no_part_in_the_fit():
    taught = {each.product for each in examples.blocks_in(*examples.FOLDER.glob("*.txt"), CALIBRATION)}
    assert taught.isdisjoint(each.product for each in examples.blocks_in(QUESTIONS))


def test_no_pair_has_both_labels():
    pairs = pairs_of(examples.blocks_in(*sorted(examples.FOLDER.glob("*.txt"))), random.Random(0))
    same, other = ({(each.one, each.other) for each in pairs if each.is_same is label} for label in (True, False))
    assert same.isdisjoint(other)


@pytest.mark.parametrize("asked", ["", "?!", "x " * 5000, "\x00", "😀", "-v", "缓存"])
def test_odd_text_is_no_known_question(embeddings, asked):
    for encoder in (embeddings.encoder(), None):
        match = closest(asked, [Known("How do I clear the build cache?", None), Known("???", None)], encoder)
        assert not (match and match.is_same)


def test_the_same_seed_gives_the_same_weights(tmp_path):
    trainer = pytest.importorskip("training.sameness.__main__", reason="no JAX: install the train extra")
    shutil.copy(examples.FOLDER / "tools.txt", tmp_path)
    small = ["--keywords", "--examples", str(tmp_path), "--members", "1", "--epochs", "1", "--output"]
    for name in ("one.npz", "two.npz"):
        trainer.main([*small, str(tmp_path / name)])
    one, two = (fit.load(tmp_path / name) for name in ("one.npz", "two.npz"))
    assert 0 < one.maybe_from <= one.same_from == two.same_from < 1
    assert all((values == two.members[0][name]).all() for name, values in one.members[0].items())
