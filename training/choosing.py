"""Fit the weights that choose among docs sets, and report on each set's questions with those left out of the fit."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from docs_assistant import settings
from docs_assistant.evaluation.questions import LabelledQuestion
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.inference.weights import Features, weighted_sum
from docs_assistant.library.collection import Asker, Collection, picks_by, worth_searching
from docs_assistant.library.indexes.origins import Folder
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.library.scoring import choosing
from training import docs_sets
from training.options import embeddings_for, parser_for
from training.regression import Choice, softmax_weights

NAMINGS = (
    *("In {name}, {question}", "{name}: {question}", "{question} ({name})", "{bare} in {name}?", "{bare} with {name}?"),
    *("I use {name}. {question}", "{name} {question}"),
)
_NAMED, _NAMED_OTHERWISE = 0.4, 0.15
"""The shares of questions that are also asked with their product's name, and with another's. That other is then meant,
however little its docs say."""
_PENALTY = 1.0
_PASSAGES = 20


@dataclass(frozen=True)
class Example:
    asked_of: str
    """The set that the question was written for."""
    meant: str
    rows: dict[str, Features]
    """By set."""


def collection_of(folders: dict[str, Path], embeddings: Embeddings) -> Collection:
    cache = settings.load().folders.cache
    docs = Collection([Library(Folder(pages, cache, name), embeddings) for name, pages in folders.items()])
    for library in docs:
        library.complete_in_foreground()
    return docs


def with_name(question: str, name: str, chance: random.Random) -> str:
    return chance.choice(NAMINGS).format(name=name, question=question, bare=question.rstrip("?."))


def is_hit(docs: Collection, name: str, text: str, question: LabelledQuestion) -> bool:
    """Whether one of its pages is among the first three."""
    found = [each.passage for each in docs.search(text, Asker(), _PASSAGES)]
    pages = dict.fromkeys((each.docs, each.host if each.host in question.pages else each.page) for each in found)
    return any(own == name and page in question.pages for own, page in list(pages)[:3])


def hits(docs: Collection, name: str, questions: list[LabelledQuestion], chance: random.Random) -> list[list[bool]]:
    """For each question: asked of its set alone, of all with its product's name, and of all as it is."""
    alone = Collection([docs.checked(name)])
    return [
        [
            is_hit(alone, name, each.question, each),
            is_hit(docs, name, with_name(each.question, name, chance), each),
            is_hit(docs, name, each.question, each),
        ]
        for each in questions
        if each.pages
    ]


def report(rows: list[list[bool]]) -> str:
    alone, named, unnamed = 100 * np.mean(rows, axis=0)
    return f"hit@3 of {len(rows)}: {alone:.1f} alone; of all sets, {named:.1f} with the name and {unnamed:.1f} without"


def main(arguments: list[str] | None = None) -> None:
    parser = parser_for("choosing", __doc__)
    parser.add_argument("sets", metavar="SET", nargs="+", type=Path, help="holds pages/ and questions.json")
    options = parser.parse_args(arguments)
    embeddings, encoder = embeddings_for(options)
    sets, chance = docs_sets.load(options.sets), random.Random(options.seed)
    docs = collection_of({each.name: each.pages for each in sets}, embeddings)
    asked = [(each.name, *one) for each in sets for one in _variants(docs, each, chance)]
    glances = [Example(name, meant, _glances(docs, text)) for name, meant, text in asked]
    first = _fitted(glances, options.seed)
    closer = [_closer(docs, each, text, first) for each, (*_, text) in zip(glances, asked, strict=True)]

    def fit_without(name: str | None) -> choosing.Fit:
        kept = ([each for each in examples if each.asked_of != name] for examples in (glances, closer))
        glance, close = (_fitted(each, options.seed) for each in kept)
        return choosing.Fit(glance=glance, close=close)

    output = options.output or choosing.file_of(encoder)
    output.write_text(fit_without(None).model_dump_json(indent=2) + "\n")
    rows, outside = [], Collection([docs.checked(each.name) for each in sets if each.given])
    for each in (one for one in sets if one.given):
        outside.trial_fit = fit_without(each.name)
        rows += hits(outside, each.name, each.given, chance)
    print(f"Wrote {output.name}. With each set's questions left out of the fit, {report(rows)}.")


def _variants(docs: Collection, own: docs_sets.DocsSet, chance: random.Random) -> Iterator[tuple[str, str]]:
    """Each text with the set that it is for."""
    for text in (each.question for each in own.own if each.pages):
        yield own.name, text
        if chance.random() < _NAMED:
            yield own.name, with_name(text, own.name, chance)
        if chance.random() < _NAMED_OTHERWISE and not docs.named_in(text):
            other = chance.choice(docs.usable).name
            yield other, with_name(text, other, chance)


def _glances(docs: Collection, text: str) -> dict[str, Features]:
    return {library.name: row for library, row in zip(docs, docs.glance(Question(text))[0], strict=True)}


def _closer(docs: Collection, example: Example, text: str, fitted: dict[str, float]) -> Example:
    """With the sets that would be searched, if there are several."""
    picks = worth_searching(picks_by({each: weighted_sum(fitted, example.rows[each.name]) for each in docs}))
    found = {each.library.name: each.library.search(text) for each in picks if len(picks) > 1}
    rows = {name: {**example.rows[name], **choosing.close_features(own)} for name, own in found.items() if own}
    return replace(example, rows=rows)


def _fitted(examples: list[Example], seed: int) -> dict[str, float]:
    names = list(next(row for each in examples for row in each.rows.values()))
    choices = [
        Choice(
            np.array([[row[name] for name in names] for row in each.rows.values()], float),
            np.array(list(each.rows)) == each.meant,
        )
        for each in examples
        if each.rows
    ]
    return dict(zip(names, softmax_weights(choices, _PENALTY, seed).round(3).tolist(), strict=True))


if __name__ == "__main__":
    main()
