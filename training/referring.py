"""Fit the weights that pick the earlier exchange which a question refers to, and report on users left out."""

import json
from pathlib import Path

import numpy as np

from docs_assistant.inference.ranking import softmax
from docs_assistant.records.statement import LIKELY
from docs_assistant.understanding import referring
from training.options import embeddings_for, parser_for
from training.regression import Choice, softmax_weights

USERS = Path(__file__).with_name("memories.jsonl")
_FOLDS = 5
_PENALTY = 1.0


def main(arguments: list[str] | None = None) -> None:
    options = parser_for("referring", __doc__).parse_args(arguments)
    embeddings, name = embeddings_for(options)
    encoder = embeddings.encoder()
    users = []
    for user in map(json.loads, USERS.read_text("utf-8").splitlines()):
        places = np.arange(len(user["exchanges"]) + 1)
        queries = user["queries"] + [(each, places[-1]) for each in user["unrelated"]]
        users.append(
            [Choice(referring.features(text, user["exchanges"], encoder), places == at) for text, at in queries]
        )

    def fit_without(fold: int | None) -> np.ndarray:
        used = [each for number, own in enumerate(users) if number % _FOLDS != fold for each in own]
        return softmax_weights(used, _PENALTY, options.seed)

    named = dict(zip(referring.FEATURES, fit_without(None).round(3).tolist(), strict=True))
    output = options.output or referring.file_of(name)
    fit = referring.Fit(identity=encoder.identity if encoder else "", weights=named)
    output.write_text(fit.model_dump_json(indent=2) + "\n")

    fits, found, declined = [fit_without(fold) for fold in range(_FOLDS)], [], []
    for number, own in enumerate(users):
        for each in own:
            chances = softmax(each.features @ fits[number % _FOLDS])
            is_right = each.is_right[-1 if chances[-1] > 1 - LIKELY else chances[:-1].argmax()]
            (declined if each.is_right[-1] else found).append(is_right)
    print(f"Wrote {output.name}. On users left out of the fit:")
    print(f"{100 * np.mean(found):.0f}% of {len(found)} questions find their exchange.")
    print(f"{100 * np.mean(declined):.0f}% of {len(declined)} unrelated ones find none.")


if __name__ == "__main__":
    main()
