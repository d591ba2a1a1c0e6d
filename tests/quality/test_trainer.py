"""The trainer, on our own sets alone."""

from pathlib import Path

import numpy as np
import pytest

from docs_assistant.inference.weights import Fit
from training import answers, fitting
from training.regression import Choice, logistic_weights, softmax_weights


def test_the_same_seed_gives_the_same_weights_and_each_set_is_reported_without_itself(monkeypatch, capsys):
    fit, fitted_on = fitting.fit, []

    def watched(examples, *rest):
        fitted_on.append({each.product for each in examples})
        return fit(examples, *rest)

    monkeypatch.setattr(fitting, "fit", watched)
    monkeypatch.setattr("training.docs_sets.read", lambda folder, read=answers.docs_sets.read: read(folder)[::4])
    answers.main(["--keywords", "--output", "one.json"])
    answers.main(["--keywords", "--output", "two.json", "--no-report"])
    assert Path("one.json").read_text() == Path("two.json").read_text()
    assert Fit.model_validate_json(Path("one.json").read_text()).passages["words"] > 0
    assert [fitted_on[0] - each for each in fitted_on[1:4]] == [{"fernway"}, {"pixelmill"}, {"tarn"}]
    assert "right_if_answered" in capsys.readouterr().out


def test_both_regressions_find_the_weights_that_made_their_data():
    chance, truth = np.random.default_rng(1), np.array([2.0, -0.1])
    rows = chance.normal(3, [1, 10], (1500, 4, 2))
    choices = [Choice(each, np.arange(4) == np.argmax(each @ truth + chance.gumbel(size=4))) for each in rows]
    assert softmax_weights(choices, 0.1, seed=0) == pytest.approx(truth, rel=0.15)
    flat = rows.reshape(-1, 2)
    found, bias = logistic_weights(flat, flat @ truth - 5 + chance.logistic(size=len(flat)) > 0, 0.1)
    assert [*found, bias] == pytest.approx([*truth, -5], rel=0.15)
