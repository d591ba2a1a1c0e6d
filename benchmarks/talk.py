"""How well the built-in model understands and remembers people, on model-labelled messages kept out of training.

Each message is a run of `docs-assistant ask` on the bundled pages, in this process and with nothing but the database
carried over.
"""

import argparse
import io
import json
import os
from collections import defaultdict
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from benchmarks.common import scratch_home
from docs_assistant.cli import launch

SETS = Path(__file__).with_name("sets") / "talk"
VERSION = "user:docuctl_version"


def run(*arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as errors:
        status = launch.run_here(launch.EVERYDAY, [*arguments, "--json"])
    assert status == 0, (arguments, errors.getvalue())
    return [json.loads(line) for line in out.getvalue().splitlines()]


def ask(user, message, resume=False):
    return run("ask", "--no-stdin", "--user", user, *["-c"][:resume], f" {message}")[-1]["state"]


def facts_of(user, *flags):
    return [each["text"] for each in run("memory", "list", "--user", user, *flags)]


def read(path):
    text = path.read_text("utf-8")
    return json.loads(text)["scenarios"] if path.suffix == ".json" else [json.loads(line) for line in text.splitlines()]


def holds(step, state):
    reply = state["last_answer"].casefold()
    return (
        not any(each.casefold() in reply for each in step.get("contains_none", ()))
        and any(each.casefold() in reply for each in step.get("contains_any", [""]))
        and state["last_status"] in step.get("status_in", [state["last_status"]])
        and state.get(VERSION) == step.get("version", state.get(VERSION))
    )


def conversations(scenarios, show):
    """By kind, whether each passed."""
    passed = defaultdict(list)
    for scenario in scenarios:
        turns = [(step, ask(scenario["id"], step["say"], step.get("continue", False))) for step in scenario["steps"]]
        passed[scenario["kind"]].append(all(holds(*each) for each in turns))
        if not passed[scenario["kind"]][-1]:
            show(
                scenario["id"],
                *(f"{step['say']!r} [{state['last_reason']}] {state['last_answer'][:150]!r}" for step, state in turns),
            )
    return passed


def tricky(cases, show):
    """For each kind of harm or success, whether each case that could have had it did."""
    found = defaultdict(list)
    for number, case in enumerate(cases):
        user = f"tricky-{number}"
        ask(user, "2.x")
        heard = []
        for message in case["told"]:
            ask(user, message, resume=True)
            heard.append(set(facts_of(user, "--history")).difference(*heard))
        state = ask(user, case["say"], resume=True)
        after, version = set(facts_of(user, "--history")), state.get(VERSION)
        outcomes = {
            "wrongly deleted": any(own - after for at, own in enumerate(heard) if at not in case["gone"]),
            "version wrongly saved": version not in ("2.x", case["version"]),
        }
        is_wrong = any(outcomes.values())
        if case["gone"]:
            outcomes["forgotten at once"] = (
                not any(heard[at] & after for at in case["gone"]) and state["last_reason"] == "forgotten"
            )
            outcomes["forgotten, or offered"] = outcomes["forgotten at once"] or state["last_reason"] == "forget_unsure"
        if case["version"] == "1.x":
            outcomes["version rightly saved"] = version == "1.x"
        for name, outcome in outcomes.items():
            found[name].append(outcome)
        if is_wrong or not all(list(outcomes.values())[2:]):
            show("HARM" if is_wrong else "missed", case["told"], case["say"], state["last_answer"][:150])
    return found


def facts(messages, show):
    """A stored fact is right if it holds one of its message's labelled values."""
    found = defaultdict(list)
    for number, message in enumerate(messages):
        ask(f"facts-{number}", message["text"])
        stored, values = [each.casefold() for each in facts_of(f"facts-{number}")], message["facts"]
        right = [any(value.casefold() in each for value in values) for each in stored]
        kept = [any(value.casefold() in each for each in stored) for value in values]
        found["precision"] += right
        found["recall"] += kept
        found["private, and stored"] += [bool(stored) and not all(right)] if message.get("private") else []
        if not all(right + kept):
            show(message["text"], f"stored {stored}, labelled {values}")
    return found


MEASURES = {"conversations": conversations, "tricky": tricky, "facts": facts}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE[=FILE]", help=f"default: {', '.join(MEASURES)}")
    parser.add_argument("--failures", action="store_true", help="print them")
    options = parser.parse_args()
    show = (lambda *lines: print(*lines, sep="\n    ")) if options.failures else lambda *_: None
    for name, _, path in (each.partition("=") for each in options.measures or MEASURES):
        with scratch_home():
            os.environ["DOCS_ASSISTANT_MODEL"] = "builtin"
            found = MEASURES[name](read(Path(path) if path else SETS / f"{name}.jsonl"), show)
        if name == "conversations":
            found["all"] = [each for own in found.values() for each in own]
        print(name)
        for row, own in found.items():
            print(f"  {row:24}{sum(own):4} of {len(own):3}{100 * sum(own) / max(len(own), 1):6.1f}%", flush=True)


if __name__ == "__main__":
    main()
