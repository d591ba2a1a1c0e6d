"""What the benchmarks share: a scratch home, and timing whole commands."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from docs_assistant.warm import control

ROOT = Path(__file__).resolve().parent.parent
EVERYDAY = [str(Path(sys.executable).with_name("docs-assistant"))]
LAB = [sys.executable, str(ROOT / "session_client.py")]
PLAIN = [sys.executable, str(ROOT / "benchmarks" / "plain_client.py")]
LAB_QUESTION = "I am on docuctl 1.x. How do I roll back production to r41?"


@contextmanager
def scratch_home(warm=False):
    """Commands started inside use a home of their own and the built-in model."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is compiled
        os.environ.update(DOCS_ASSISTANT_HOME=home, DOCS_ASSISTANT_MODEL="builtin", DOCS_ASSISTANT_WARM=str(int(warm)))
        os.environ.update(DOCS_ASSISTANT_DB=f"{home}/assistant.db", LITELLM_LOCAL_MODEL_COST_MAP="True")
        try:
            yield Path(home)
        finally:
            subprocess.run([*EVERYDAY, "warm", "stop"], capture_output=True, check=False)


def timed(command, **environment):
    """The seconds that a command takes, and its peak memory in MiB. A failure stops the benchmark."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=os.environ | environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, status
        if status:
            output.seek(0)
            sys.exit(f"{command} failed:\n{output.read().decode()}")
    return seconds, usage.ru_maxrss / 1024


def spread(seconds):
    return f"{1000 * statistics.median(seconds):7.0f} ms ({1000 * min(seconds):.0f} to {1000 * max(seconds):.0f})"


def wait_until_warm():
    """The status of each server, once all have a spare process ready."""
    for _ in range(1200):
        if (servers := control.servers()) and all(each.spare for each in servers):
            return servers
        time.sleep(0.1)
    sys.exit("The warm server did not start.")
