"""Indexing and searching generated folders of up to 10,000 pages, beside a plain ADK client's start-up."""

import argparse
import os
import random
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.common import EVERYDAY, ROOT, scratch_home, spread, timed
from docs_assistant import settings
from docs_assistant.agents.resources import Resources
from docs_assistant.library.questions.query import Question

SECTIONS, SECTION_WORDS = 4, 45


def generate(folder, count, vocabulary):
    chance = random.Random(count)

    def some(number):
        return " ".join(chance.choices(vocabulary, k=number))

    for page in range(count):
        sections = [
            f"## {some(3)}\n\n{some(SECTION_WORDS)}.\n\n```sh\nacme {some(2)} --p{page}s{n}\n```"
            for n in range(SECTIONS)
        ]
        path = folder / f"part{page // 100}" / f"page{page}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join([f"# {some(2)}", *sections]))
    return [some(6) for _ in range(15)]


def search_seconds(folder, query):
    """All that a command does for a search once it has started: open the index, check the folder, rank."""
    resources = Resources(settings.load().with_pages(folder))
    resources.embeddings.encoder()
    started = time.perf_counter()
    resources.docs.refresh()
    resources.docs.every[0].consult(Question(query), None)
    resources.docs.close()
    return time.perf_counter() - started


def until_embedded(folder, query, environment):
    """The seconds until a search no longer says that it goes by keyword."""
    started, command = time.perf_counter(), [*EVERYDAY, "search", query, "--pages", folder]
    while b"keyword" in subprocess.run(command, capture_output=True, env=os.environ | environment, check=True).stderr:
        time.sleep(2)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", type=Path, help="a folder of real Markdown, whose words fill the pages")
    parser.add_argument("--pages", type=int, nargs="+", default=[250, 1000, 10_000])
    options = parser.parse_args()
    vocabulary = [
        word for path in sorted(options.words.rglob("*.md")) for word in re.findall("[a-z]{2,}", path.read_text())
    ]
    start_up = [sys.executable, "-c", f"import runpy; runpy.run_path({str(ROOT / 'benchmarks/plain_client.py')!r})"]
    for count in options.pages:
        with scratch_home() as home:
            queries = generate(folder := home / "acme", count, vocabulary)
            seconds, peak = timed([*EVERYDAY, "index", "--pages", folder])
            size = sum(path.stat().st_size for path in home.glob("cache/indexes/*")) / (count * SECTIONS) / 1000
            print(f"{count:,} pages: indexed in {seconds:.0f} s, peak {peak:.0f} MiB, {size:.1f} KB a passage")
            searches, plain = [], []
            for number, query in enumerate(queries):
                searches.append(search_seconds(folder, query))
                plain += [timed(start_up)[0]] if number % 5 == 0 else []
            share = statistics.median(searches) / statistics.median(plain)
            print(f"  search {spread(searches)}: {share:.1%} of the plain client's start-up, {spread(plain)}")
            fresh = {"DOCS_ASSISTANT_HOME": str(home / "fresh")}
            first, _ = timed([*EVERYDAY, "ask", queries[0], "--pages", folder], **fresh)
            print(f"  first question, with no index: {first:.1f} s")
            if count * SECTIONS <= 1000:
                print(f"  at full quality {first + until_embedded(folder, queries[0], fresh):.0f} s after it was asked")


if __name__ == "__main__":
    main()
