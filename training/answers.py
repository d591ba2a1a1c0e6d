"""Fit the weights for ranking, quoting and confidence, and report on each docs set with that set left out of the fit.

Each SET is a folder with pages/ and questions.json. The sets and questions in training/sets are always added.
"""

import asyncio
from dataclasses import replace
from pathlib import Path

from docs_assistant import settings
from docs_assistant.agents.resources import Resources
from docs_assistant.evaluation import scoring
from docs_assistant.evaluation.scoring import Outcome
from docs_assistant.inference import weights
from docs_assistant.library.questions.query import Question
from docs_assistant.library.retrieval.shortlist import Shortlist
from training import docs_sets, fitting, reporting
from training.docs_sets import DocsSet
from training.fitting import Example
from training.options import embeddings_for, parser_for


def main(arguments: list[str] | None = None) -> None:
    parser = parser_for("answers", __doc__)
    parser.add_argument("sets", metavar="SET", nargs="*", type=Path)
    parser.add_argument("--no-report", action="store_true", help="only fit")
    options = parser.parse_args(arguments)

    embeddings, name = embeddings_for(options)
    identity = encoder.identity if (encoder := embeddings.encoder()) else ""
    chosen = replace(settings.load(), model=settings.BUILTIN, embeddings=embeddings.name)
    sets = docs_sets.load(options.sets)
    resources = {each.name: Resources(chosen.with_pages(each.pages)) for each in sets}
    examples = {each.name: _examples(each, resources[each.name]) for each in sets}

    def fit_without(left_out: str | None) -> weights.Fit:
        used = [example for each, own in examples.items() if each != left_out for example in own]
        return fitting.fit(used, name, identity, options.seed)

    output = options.output or weights.file_of(name)
    output.write_text(fit_without(None).model_dump_json(indent=2) + "\n")
    print(f"Wrote {output.name}, from {sum(map(len, examples.values())):,} questions on {len(sets)} sets.")
    if not options.no_report:
        _report(
            {
                each.name: (
                    each,
                    asyncio.run(scoring.ask_all(each.questions, resources[each.name], fit_without(each.name))),
                )
                for each in sets
            }
        )


def _examples(docs: DocsSet, resources: Resources) -> list[Example]:
    library, examples = resources.docs.every[0], []
    library.complete_in_foreground()
    for each in docs.questions:
        with library.evidence(Question(each.question)) as evidence:
            examples.append(Example(each, Shortlist(evidence, library.versions, each.version), library.site.product))
    return examples


def _report(results: dict[str, tuple[DocsSet, list[Outcome]]]) -> None:
    given = [outcome for docs, own in results.values() for outcome in own[: len(docs.given)]]
    added = [outcome for docs, own in results.values() if docs.given for outcome in own[len(docs.given) :]]
    invented = [outcome for docs, own in results.values() if not docs.given for outcome in own]
    groups = {"their questions": given, "ours on them": added, "invented sets": invented}
    reporting.figures({name: own for name, (_, own) in results.items()} | groups)
    reporting.calibration(given + added + invented)


if __name__ == "__main__":
    main()
