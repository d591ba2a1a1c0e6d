"""Whole commands, interleaved with the plain ADK client's."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.common import EVERYDAY, LAB, LAB_QUESTION, PLAIN, scratch_home, spread, timed, wait_until_warm
from tests.support.providers import MODELS, Provider, Step


def respond(body):
    """Save the version; read a page unless the request came with passages; answer."""
    said = json.dumps(body.get("contents") or body.get("messages"))
    if "saved" not in said.partition("r41?")[2]:
        return Step(call="set_docuctl_version", args={"version": "1.x"})
    if "release revert" not in said:
        return Step(call="read_page", args={"page": "rollback.md"})
    return Step("Run `docuctl release revert r41` (rollback.md:13).")


def server_memory():
    status = json.loads(subprocess.check_output([*EVERYDAY, "warm", "status", "--json"]))
    return int(Path(f"/proc/{status['pid']}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def compare(cases, runs):
    """`cases` maps a name to a command, its environment and the name of its baseline."""
    samples = {name: [] for name in cases}
    for _ in range(runs):
        for name, (command, environment, _) in cases.items():
            samples[name].append(timed(command, **environment))
    medians = {name: statistics.median(seconds for seconds, _ in own) for name, own in samples.items()}
    for name, (_, _, baseline) in cases.items():
        ratio = f"{medians[baseline] / medians[name]:5.2f} times as fast as {baseline}" if baseline else ""
        peak = max(memory for _, memory in samples[name])
        print(f"{name:28}{spread([seconds for seconds, _ in samples[name]]):30}{peak:5.0f} MiB  {ratio}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", help="a real docs folder")
    parser.add_argument("question", help="a question about it")
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    provider = Provider()
    provider.script = respond
    os.environ.update(provider.environment)
    with scratch_home(warm=True) as home:
        plain, lab = [*PLAIN, LAB_QUESTION, str(home / "plain.db")], [*LAB, LAB_QUESTION]
        real = [*EVERYDAY, "ask", options.question, "--pages", options.pages]
        timed([*EVERYDAY, "index", "--pages", options.pages])
        timed(lab)
        wait_until_warm()
        print(f"The idle server, without LiteLLM: {server_memory():.0f} MiB. A warm command's peak is its client's.")
        cases = {
            "plain": ([*plain, "scripted"], {}, None),
            "warm, bundled pages": (lab, {}, "plain"),
            "warm, real docs and memory": (real, {}, "plain"),
            "cold": (lab, {"DOCS_ASSISTANT_WARM": "0"}, "plain"),
            "plain Gemini": ([*plain, MODELS["gemini"]], {}, None),
            "warm Gemini": ([*lab, "--model", MODELS["gemini"]], {}, "plain Gemini"),
            "python -c pass": ([sys.executable, "-c", "pass"], {}, None),
            "--help": ([*EVERYDAY, "--help"], {}, "python -c pass"),
            "lab --help": ([*LAB, "--help"], {}, "python -c pass"),
        }
        compare(cases, options.runs)
        provider.script = [Step("An answer.")]
        timed([*real, "--model", MODELS["gemini"]])
        print(f"A request on the real docs: {len(json.dumps(provider.requests[-1])):,} characters of JSON.")
        provider.script = respond
        ollama = [*lab, "--model", MODELS["ollama"]]
        timed(ollama)
        time.sleep(5)  # the server now loads LiteLLM too
        wait_until_warm()
        cases = {"plain Ollama": ([*plain, MODELS["ollama"]], {}, None), "warm Ollama": (ollama, {}, "plain Ollama")}
        compare(cases, options.runs)
        print(f"The idle server, with LiteLLM: {server_memory():.0f} MiB.")


if __name__ == "__main__":
    main()
