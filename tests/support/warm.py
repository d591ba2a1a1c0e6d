"""Looking at the warm server from outside."""

import os
import subprocess
import time
from pathlib import Path

from docs_assistant.warm import address, control
from tests.support.commands import eventually

WISHES = {"fork": "1", "spawn": "spawn"}
"""The value of DOCS_ASSISTANT_WARM for each mode."""


def ready_server(condition=lambda server: True):
    """The status of the server, once it has a spare. If it exits instead, that fails with its reason."""
    began = time.monotonic()

    def ready():
        servers = control.servers()
        notes = Path(address.folder(dict(os.environ))).glob("*.exit")
        assert servers or time.monotonic() - began < 30, [note.read_text() for note in notes]
        return next((each for each in servers if each.spare and condition(each)), None)

    return eventually(ready, 180)


def processes():
    """For each pid, its parent's and its state."""
    listing = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,stat="], capture_output=True, text=True, check=True).stdout
    return {int(pid): (int(parent), state[0]) for pid, parent, state in map(str.split, listing.splitlines())}


def children(pid):
    return [child for child, (parent, state) in processes().items() if parent == pid and state != "Z"]


def is_stopped(pid):
    return processes()[pid][1] == "T"


def has_ended(pid):
    return processes().get(pid, (0, "Z"))[1] == "Z"
