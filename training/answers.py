"""Fit the weights for ranking, quoting and confidence, and report on each docs set with that set left out of the fit.

Each SET is a folder with pages/ and questions.json. The sets and questions in training/sets are always added.
"""

import argparse
import asyncio
from dataclasses import replace
from pathlib import Path

from docs_assistant import settings
from docs_assistant.agents.resources import Resources
from docs_assistant.evaluation import scoring
from docs_assistant.evaluation.scoring import Outcome
from docs_assistant.inference import weights
from docs_assistant.inference.embeddings import OFF
from docs_assistant.library.query import Question
from docs_assistant.library.shortlist import Shortlist
from training import docs_sets, fitting, reporting
from training.docs_sets import DocsSet
from training.fitting import Example


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.answers", description=__doc__)
    parser.add_argument("sets", metavar="SET", nargs="*", type=Path)
    parser.add_argument("--keywords", action="store_true", help="fit the weights for search by keyword alone")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, help="default: the shipped file, in docs_assistant/inference/weights")
    parser.add_argument("--no-report", action="store_true", help="only fit")
    options = parser.parse_args(arguments)

    model = OFF if options.keywords else settings.DEFAULT_EMBEDDINGS
    chosen = replace(settings.load(), model=settings.BUILTIN, embeddings=model)
    sets = docs_sets.load(options.sets)
    resources = {each.name: Resources(replace(chosen, pages=each.pages)) for each in sets}
    encoder = resources[sets[0].name].embeddings.encoder()
    if not (encoder or options.keywords):
        parser.exit(1, "The default encoder is not available, so its weights cannot be fitted.\n")
    name, identity = (model, encoder.identity) if encoder else (weights.KEYWORDS, "")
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
    library, examples = resources.library, []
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
