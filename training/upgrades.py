"""Fit what tells a question about the changes between versions, and report on examples left out of the fit."""

import random
import re
from pathlib import Path

import numpy as np

from docs_assistant.inference.weights import Chance
from docs_assistant.records.statement import LIKELY
from docs_assistant.text import words
from docs_assistant.understanding import upgrades
from training import docs_sets
from training.options import parser_for
from training.regression import logistic_weights

EXAMPLES = Path(__file__).with_name("upgrades.txt")
_FOLDS = 5
_PENALTY = 40.0
_LEAST_HOLDERS = 2


def main(arguments: list[str] | None = None) -> None:
    options = parser_for("upgrades", __doc__, uses_encoder=False).parse_args(arguments)
    lines = [line for line in EXAMPLES.read_text("utf-8").splitlines() if line[:2] in ("+ ", "- ")]
    written = [(line[2:], line[0] == "+") for line in lines]
    ordinary = [each.question for folder in sorted(docs_sets.OWN.iterdir()) for each in docs_sets.read(folder)]
    examples = written + [(each, False) for each in ordinary]
    random.Random(options.seed).shuffle(examples)
    output = options.output or upgrades.FILE
    output.write_text(_fit(examples).model_dump_json(indent=1) + "\n")

    taken = {}
    for fold in range(_FOLDS):
        fit = _fit([each for at, each in enumerate(examples) if at % _FOLDS != fold])
        taken |= {text: upgrades.chance(text, fit) >= LIKELY for text, _ in examples[fold::_FOLDS]}
    print(f"Wrote {output.name}. Left out of the fit, these are taken to ask what changed:")
    for name, texts in {
        "that do": [text for text, asks in written if asks],
        "that only look so": [text for text, asks in written if not asks],
        "ordinary questions": ordinary,
    }.items():
        print(f"{sum(map(taken.__getitem__, texts))} of {len(texts)} {name}")


def _fit(examples: list[tuple[str, bool]]) -> upgrades.Fit:
    held = [upgrades.features(text) for text, _ in examples]
    asks = np.array([each for _, each in examples])
    telling = sorted({name for own, is_one in zip(held, asks, strict=True) if is_one for name in own} | _common(held))
    names = [name for name in telling if sum(name in own for own in held) >= _LEAST_HOLDERS]
    fitted, bias = logistic_weights(np.array([[name in own for name in names] for own in held], float), asks, _PENALTY)
    frame = {term for text, is_one in examples if is_one for term in words.terms(re.sub(r"\[.*?\]|\S*\d\S*", "", text))}
    named = dict(zip(names, fitted.round(3).tolist(), strict=True))
    return upgrades.Fit(asks=Chance(weights=named, bias=round(bias, 3)), frame=sorted(frame))


def _common(held: list[set[str]]) -> set[str]:
    """Those of the look-alikes, which mostly have a number."""
    return {name for own in held if "#" in own for name in own}


if __name__ == "__main__":
    main()
