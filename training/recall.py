"""Fit the weights for searching memory, and report recall@10 with each conversation left out of its own fit.

The short memories in training/memories.jsonl are always added. A share of their users is left out with each
conversation.
"""

import argparse
import os
from pathlib import Path

from docs_assistant.folders import Folders
from docs_assistant.inference import weights
from docs_assistant.inference.embeddings import OFF, Embeddings
from docs_assistant.inference.weights.recall import file_of
from docs_assistant.settings import DEFAULT_EMBEDDINGS
from training.remembering import examples, fitting, histories, reporting


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.recall", description=__doc__)
    parser.add_argument("locomo", metavar="LOCOMO_FILE", type=Path)
    parser.add_argument("--keywords", action="store_true", help="fit the weights for search by keyword alone")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, help="default: the shipped file, in docs_assistant/inference/weights")
    parser.add_argument("--no-report", action="store_true", help="only fit")
    options = parser.parse_args(arguments)

    embeddings = Embeddings(OFF if options.keywords else DEFAULT_EMBEDDINGS, Folders.of(os.environ).cache)
    if not (embeddings.encoder() or options.keywords):
        parser.exit(1, "The default encoder is not available, so its weights cannot be fitted.\n")
    encoder = weights.KEYWORDS if options.keywords else DEFAULT_EMBEDDINGS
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
