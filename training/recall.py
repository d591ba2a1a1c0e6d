"""Fit the weights for searching memory, and report recall@10 with each conversation left out of its own fit.

The short memories in training/memories.jsonl are always added. A share of their users is left out with each
conversation.
"""

from pathlib import Path

from docs_assistant.inference.weights.recall import file_of
from training.options import embeddings_for, parser_for
from training.remembering import examples, fitting, histories, reporting


def main(arguments: list[str] | None = None) -> None:
    parser = parser_for("recall", __doc__)
    parser.add_argument("locomo", metavar="LOCOMO_FILE", type=Path)
    parser.add_argument("--no-report", action="store_true", help="only fit")
    options = parser.parse_args(arguments)
    embeddings, encoder = embeddings_for(options)
    output = options.output or file_of(by_meaning=not options.keywords)

    with examples.stored(histories.load(options.locomo, options.seed), embeddings) as (connection, every):
        output.write_text(fitting.fit(connection, every, encoder, options.seed).model_dump_json(indent=2) + "\n")
        print(f"Wrote {output.name}, from {len(every):,} queries.", flush=True)
        if options.no_report:
            return
        outcomes = []
        for fold in sorted({each.history.fold for each in every}):
            fit = fitting.fit(connection, [each for each in every if each.history.fold != fold], encoder, options.seed)
            outcomes += [reporting.search(connection, each, fit) for each in every if each.history.fold == fold]
        reporting.figures(outcomes)


if __name__ == "__main__":
    main()
