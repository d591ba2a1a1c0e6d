"""Starting one of our modules as a background process."""

import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress

_DETACH = """
import os, runpy, sys
if os.fork():
    os._exit(0)
source = sys.argv.pop(1)
if source not in sys.path:
    sys.path.insert(0, source)
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


def start_detached(module: str, *arguments: str, environment: Mapping[str, str] | None = None) -> None:
    """It holds none of the caller's pipes, folders or terminal, so that nothing waits for it."""
    source = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    null = subprocess.DEVNULL
    with suppress(OSError):  # only speed depends on these processes
        subprocess.run(
            [sys.executable, "-P", "-c", _DETACH, source, module, *arguments],
            stdin=null,
            stdout=null,
            stderr=null,
            cwd="/",
            env=environment,
            start_new_session=True,
            check=False,
        )
