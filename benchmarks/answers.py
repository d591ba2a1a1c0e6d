"""Answer quality on docs sets, with the built-in model; and how often masking touches those docs.

Each set is a folder with pages/ and questions.json. Of its unanswerable questions, the first half is near the topic.
"""

import argparse
import asyncio
from dataclasses import replace
from pathlib import Path

from benchmarks.common import scratch_home
from docs_assistant import settings
from docs_assistant.agents.resources import Resources
from docs_assistant.evaluation import questions, scoring
from docs_assistant.text import masking
from docs_assistant.text.strings import decode


def report(name, answerable, near, off):
    scores = "  ".join(f"{metric} {score:.0f}" for metric, score in scoring.percentages(answerable).items())
    not_found, declined = sum(each.status == "not_found" for each in off), sum(each.marks["declined"] for each in near)
    print(f"{name:18}{scores}  off-topic {not_found}/{len(off)}  near-topic {declined}/{len(near)}")


def masked_lines(resources):
    """How many lines of the docs change when they are indexed, when pasted as a question, and with no docs at hand."""
    library = resources.library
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
        for label, change in (("", {}), (" keyword only", {"embeddings": "off"})):
            everything, counts = ([], [], []), []
            for folder in sets:
                resources = Resources(replace(settings.load(), pages=folder / "pages", **change))
                outcomes = asyncio.run(scoring.ask_all(questions.read(folder / "questions.json"), resources))
                others = [each for each in outcomes if not each.question.pages]
                groups = (
                    [each for each in outcomes if each.question.pages],
                    others[: len(others) // 2],
                    others[len(others) // 2 :],
                )
                if not change:
                    report(folder.name, *groups)
                    counts.append(masked_lines(resources))
                for total, group in zip(everything, groups, strict=True):
                    total += group
            report(f"all{label}", *everything)
            if counts:
                print(
                    "Of {:,} lines, masked when indexed: {}; when pasted: {}; with no docs: {}".format(
                        *map(sum, zip(*counts, strict=True))
                    )
                )


if __name__ == "__main__":
    main()
