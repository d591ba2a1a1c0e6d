"""Starting one of our modules as a background process."""

import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

_RUN_MODULE = """
import runpy, sys
source = sys.argv.pop(1)
if source not in sys.path:
    sys.path.insert(0, source)
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


def command_line(module: str, *arguments: str) -> list[str]:
    """Runs the module from the code that is running now, whatever the working folder holds."""
    source = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    return [sys.executable, "-P", "-c", _RUN_MODULE, source, module, *arguments]


def from_anywhere(name_or_folder: str) -> str:
    """For a detached process, which has another working folder: a model may be named by a relative path."""
    return str(Path(name_or_folder).absolute()) if Path(name_or_folder).is_dir() else name_or_folder


def start_detached(module: str, *arguments: str, environment: Mapping[str, str] | None = None) -> None:
    """It holds none of the caller's pipes, folders or terminal, so that nothing waits for it."""
    null = subprocess.DEVNULL
    with suppress(OSError):  # only speed depends on these processes
        subprocess.run(
            ["/bin/sh", "-c", '"$@" &', "sh", *command_line(module, *arguments)],
            stdin=null,
            stdout=null,
            stderr=null,
            cwd="/",
            env=environment,
            start_new_session=True,
            check=False,
        )
