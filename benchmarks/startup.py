"""Whole commands, interleaved with the plain ADK client's. Linux only."""

import argparse
import json
import os
import statistics
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.common import EVERYDAY, LAB, LAB_QUESTION, PLAIN, scratch_home, spread, timed, wait_until_warm
from tests.support.providers import MODELS, Provider, Step

SPAWN, COLD = {"DOCS_ASSISTANT_WARM": "spawn"}, {"DOCS_ASSISTANT_WARM": "0"}
PAUSE_SECONDS = 1.0


def respond(body):
    """Save the version; read a page unless the request came with passages; answer."""
    said = json.dumps(body.get("contents") or body.get("messages"))
    if "saved" not in said.partition("r41?")[2]:
        return Step(call="set_docuctl_version", args={"version": "1.x"})
    if "release revert" not in said:
        return Step(call="read_page", args={"page": "rollback.md"})
    return Step("Run `docuctl release revert r41` (rollback.md:13).")


def once(command, **environment):
    return lambda: timed(command, **environment)[0]


def in_a_row(count, command, **environment):
    """The mean, with no gap between them."""
    return lambda: statistics.mean(timed(command, **environment)[0] for _ in range(count))


def at_once(count, command, **environment):
    """Until the last has ended."""

    def measure():
        with ThreadPoolExecutor(count) as pool:
            return max(pool.map(lambda _: timed(command, **environment)[0], range(count)))

    return measure


def compare(cases, runs):
    """`cases` maps a name to what measures it and the name of its baseline. Each begins on an idle machine."""
    samples = defaultdict(list)
    for _ in range(runs):
        for name, (measure, _) in cases.items():
            wait_until_warm()
            time.sleep(PAUSE_SECONDS)
            samples[name].append(measure())
    for name, (_, baseline) in cases.items():
        ratio = statistics.median(samples[baseline or name]) / statistics.median(samples[name])
        print(f"{name:32}{spread(samples[name]):30}{f'{ratio:5.2f} times as fast as {baseline}' if baseline else ''}")


def family(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [pid, *(each for child in children for each in family(child))]


def report_idle_memory(remark):
    """Pages of files, such as libraries, count in full but once, whoever else has them open."""
    for server in wait_until_warm():
        own, of_files = 0, 0
        for pid in family(server.pid):
            rollup = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()[1:]
            size = {line.split(":")[0]: int(line.split()[1]) for line in rollup}
            own += size["Pss_Anon"] + size["Pss_Shmem"]
            of_files = max(of_files, size["Rss"] - size["Anonymous"])
        print(f"Idle server and spare, {server.mode} mode, {remark}: {(own + of_files) / 1024:.0f} MiB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", help="a real docs folder")
    parser.add_argument("question", help="a question about it")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--questions-only", action="store_true", help="leave out crowds of commands, and chat models")
    options = parser.parse_args()
    provider = Provider()
    provider.script = respond
    os.environ.update(provider.environment)
    with scratch_home(warm=True) as home:
        plain, lab = [*PLAIN, LAB_QUESTION, str(home / "plain.db")], [*LAB, LAB_QUESTION]
        real = [*EVERYDAY, "ask", options.question, "--pages", options.pages]
        timed([*EVERYDAY, "index", "--pages", options.pages])
        peaks = timed([*plain, "scripted"])[1], timed(lab)[1], timed(lab, **SPAWN)[1]
        print(f"Peak memory: {peaks[0]:.0f} MiB for the plain client, {peaks[2]:.0f} MiB for a cold command")
        time.sleep(PAUSE_SECONDS)
        report_idle_memory("without LiteLLM")
        cases = {
            "plain": (once([*plain, "scripted"]), None),
            "forked, bundled pages": (once(lab), "plain"),
            "forked, real docs and memory": (once(real), "plain"),
            "spawned, bundled pages": (once(lab, **SPAWN), "plain"),
            "spawned, real docs and memory": (once(real, **SPAWN), "plain"),
            "forked, 10 in a row": (in_a_row(10, lab), "plain"),
            "forked, 10 in a row, real docs": (in_a_row(10, real), "plain"),
            "cold": (once(lab, **COLD), "plain"),
            "python -c pass": (once([sys.executable, "-c", "pass"]), None),
            "--help": (once([*EVERYDAY, "--help"]), "python -c pass"),
        }
        compare(cases, options.runs)
        if options.questions_only:
            return
        cases = {
            "cold, 4 in a row": (in_a_row(4, lab, **COLD), None),
            "spawned, 4 in a row": (in_a_row(4, lab, **SPAWN), "cold, 4 in a row"),
            "cold, 4 at once": (at_once(4, lab, **COLD), None),
            "spawned, 4 at once": (at_once(4, lab, **SPAWN), "cold, 4 at once"),
            "forked, 4 at once": (at_once(4, lab), "cold, 4 at once"),
        }
        compare(cases, min(options.runs, 3))
        for name in ("gemini", "ollama"):
            chat = [*lab, "--model", MODELS[name]]
            timed(chat)
            time.sleep(5)  # for Ollama, the server now loads LiteLLM too
            cases = {
                f"plain {name}": (once([*plain, MODELS[name]]), None),
                f"forked, {name}": (once(chat), f"plain {name}"),
            }
            compare(cases, options.runs)
        timed([*lab, "--model", MODELS["ollama"]], **SPAWN)
        time.sleep(5)
        report_idle_memory("with LiteLLM")


if __name__ == "__main__":
    main()
