"""Fit what tells whether two questions are the same. `python -m benchmarks.sameness` measures it."""

import random
from functools import cache
from pathlib import Path

from docs_assistant.team.sameness import fit, links, wording
from training.options import embeddings_for, parser_for
from training.sameness import examples, learning, thresholds
from training.sameness.pairs import pairs_of


def main(arguments: list[str] | None = None) -> None:
    parser = parser_for("sameness", __doc__)
    parser.add_argument("--examples", type=Path, default=examples.FOLDER)
    parser.add_argument("--members", type=int, default=4, help="how many networks to average")
    parser.add_argument("--epochs", type=int, default=7)
    parser.add_argument("--thresholds", action="store_true", help="keep the networks, and only set these again")
    options = parser.parse_args(arguments)
    embeddings, name = embeddings_for(options)
    encoder, output = embeddings.encoder(), options.output or fit.file_of(name)
    if not options.thresholds:
        read, taught = cache(lambda text: wording.read(text, encoder)), []
        for pair in pairs_of(examples.blocks_in(*sorted(options.examples.glob("*.txt"))), random.Random(options.seed)):
            one, other = (read(wording.without_product(text, pair.product)) for text in (pair.one, pair.other))
            taught.append(learning.Example(one, other, links.links_of(one, other), pair.is_same))
        identity = encoder.identity if encoder else ""
        fit.save(learning.fit(taught, identity, options.members, options.epochs, options.seed), output)
    fitted = thresholds.calibrated(fit.load(output), encoder)  # as it was rounded for the file
    fit.save(fitted, output)
    fit.load.cache_clear()
    print(f"Wrote {output.name}. Same from {fitted.same_from:.2f}, and maybe from {fitted.maybe_from:.2f}.")


if __name__ == "__main__":
    main()
