"""What a question over twenty docs sets costs, beside one over a single set."""

import argparse
import statistics
from pathlib import Path

from benchmarks.common import EVERYDAY, scratch_home, spread, timed, wait_until_warm
from training import docs_sets

_SETS = 20


def cost(folders, runs):
    """The sets are added again under other names until there are twenty. So most questions have close rivals."""
    for number in range(len(folders), _SETS):
        timed([*EVERYDAY, "docs", "add", f"copy{number}", str(folders[number % len(folders)] / "pages")])
    timed([*EVERYDAY, "search", "anything"])
    wait_until_warm()
    questions = [(each.name, one.question) for each in folders for one in docs_sets.read(each)[:runs]]
    for start, environment in (("warm", {}), ("cold", {"DOCS_ASSISTANT_WARM": "0"})):
        samples = {"one set": [], "all, with the name": [], "all, without": []}
        for name, question in questions if not environment else questions[::runs]:
            cases = ([question, "--docs", name], [f"In {name}, {question}"], [question])
            for own, arguments in zip(samples.values(), cases, strict=True):
                own.append(timed([*EVERYDAY, "ask", *arguments, "--no-remember"], **environment)[0])
        for case, seconds in samples.items():
            ratio = statistics.median(seconds) / statistics.median(samples["one set"])
            print(f"{start}, {case:20}{spread(seconds):30}{ratio:.2f} times")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", metavar="SET", nargs="+", type=Path, help="holds pages/ and questions.json")
    parser.add_argument("--runs", type=int, default=3, help="how many of each set's questions are timed")
    options = parser.parse_args()
    folders = [each.absolute() for each in options.sets]
    with scratch_home(warm=True):
        for each in folders:
            timed([*EVERYDAY, "docs", "add", each.name, str(each / "pages")])
        cost(folders, options.runs)


if __name__ == "__main__":
    main()
