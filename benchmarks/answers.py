"""Answer quality on docs sets, with the built-in model; and how often masking touches those docs.

Each set is a folder with pages/ and questions.json. The shipped weights are used, so name sets that were not fitted on.
"""

import argparse
import asyncio
from dataclasses import replace
from pathlib import Path

from benchmarks.common import scratch_home
from docs_assistant import settings
from docs_assistant.agents.resources import Resources
from docs_assistant.evaluation import scoring
from docs_assistant.text import masking
from docs_assistant.text.strings import decode
from training import docs_sets, reporting


def masked_lines(resources):
    """How many lines of the docs change when they are indexed, when pasted as a question, and with no docs at hand."""
    library = resources.docs.every[0]
    library.refresh()
    texts = [decode((library.site.root / page.path).read_bytes()) for page in library.pages()]
    lines = [line for text in texts for line in text.split("\n")]
    ways = (masking.mask_docs, lambda line: masking.mask(line, library.contains), masking.mask)
    return [len(lines), *(sum(way(line) != line for line in lines) for way in ways)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    sets = parser.parse_args().sets
    with scratch_home():
        for label, change in (("all", {}), ("all, by keyword", {"embeddings": "off"})):
            resources = {
                each: Resources(replace(settings.load().with_pages(each / "pages"), **change)) for each in sets
            }
            groups = {each.name: asyncio.run(scoring.ask_all(docs_sets.read(each), resources[each])) for each in sets}
            everything = [outcome for group in groups.values() for outcome in group]
            reporting.figures(({} if change else groups) | {label: everything})
            reporting.calibration(everything)
        counts = map(sum, zip(*map(masked_lines, resources.values()), strict=True))
        print("Of {:,} lines, masked when indexed: {}; when pasted: {}; with no docs: {}".format(*counts))


if __name__ == "__main__":
    main()
