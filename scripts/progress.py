"""Runs an installer, and shows how long it has taken and its latest step. All that it said is shown if it fails."""

import re
import shutil
import subprocess
import sys
import threading
import time

STEP = re.compile(r" ?(Collecting|Downloading|Building|Resolved|Prepared|Installing collected) [\w.-]+")


def main(command: list[str]) -> int:
    said: list[str] = []
    began, on_terminal = time.monotonic(), sys.stderr.isatty()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as run:
        reader = threading.Thread(target=lambda: [said.append(line) for line in run.stdout], daemon=True)
        reader.start()
        reader.join(0.5)
        while reader.is_alive():
            steps = [step[0].strip() for step in map(STEP.match, said[:]) if step]
            line = f"  {time.monotonic() - began:3.0f} s  {steps[-1] if steps else 'Working'}"
            if on_terminal:
                print(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}", end="", file=sys.stderr, flush=True)
            else:
                print(line, file=sys.stderr, flush=True)
            reader.join(0.5 if on_terminal else 5)
    ending = "".join(said).rstrip() if run.returncode else f"Done in {time.monotonic() - began:.0f} s."
    print(("\r\x1b[K" if on_terminal else "") + ending, file=sys.stderr)
    return run.returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
