"""How often a verified question is found in other words, and how often a neighbouring one is taken for it.

The questions are model-labelled, and are on products that no fit has seen. All of a product's first questions are known
at once.
"""

import argparse
from pathlib import Path

from docs_assistant import settings
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.team.sameness import Known, closest, vector_of
from training.sameness.examples import blocks_in

QUESTIONS = Path(__file__).with_name("sets") / "sameness" / "plain.txt"


def measure(blocks, encoder):
    """For each kind of outcome, whether each question that could have had it did."""
    paraphrases, neighbours = [], []
    for product in dict.fromkeys(each.product for each in blocks):
        own = [each.questions for each in blocks if each.product == product]
        known = [Known(first, vector_of(first, encoder, product) if encoder else None) for (first, *_), *_ in own]
        for at, ((_, *same), *others) in enumerate(own):
            paraphrases += [(at, closest(each, known, encoder, product)) for each in same]
            neighbours += [closest(each, known, encoder, product) for line in others for each in line]
    return {
        "paraphrases matched": [bool(match and match.at == at and match.is_same) for at, match in paraphrases],
        "paraphrases matched or mentioned": [bool(match and match.at == at) for at, match in paraphrases],
        "paraphrases matched to another": [
            bool(match and match.at != at and match.is_same) for at, match in paraphrases
        ],
        "neighbours matched": [bool(match and match.is_same) for match in neighbours],
        "neighbours matched or mentioned": [bool(match) for match in neighbours],
    }


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sameness", description=__doc__)
    parser.add_argument("questions", nargs="?", type=Path, default=QUESTIONS)
    parser.add_argument("--embeddings", default=settings.DEFAULT_EMBEDDINGS, help="a model, or off")
    options = parser.parse_args()
    encoder = Embeddings(options.embeddings, settings.load().folders.cache).encoder()
    for name, own in measure(blocks_in(options.questions), encoder).items():
        print(f"{name}: {sum(own)} of {len(own)}, {sum(own) / len(own):.1%}")


if __name__ == "__main__":
    main()
