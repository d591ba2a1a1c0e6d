"""Where both front doors start: hand the command to the warm server, or run it here. Standard library only."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

EVERYDAY = "docs_assistant.cli.main"
WARM_SERVER = "docs_assistant.cli.warm_server"
# These gain nothing from the server: they are instant anyway, or they run for long.
_COLD_COMMANDS = ("warm", "completion", "mcp", "web", "index", "eval", "copy", "doctor", "setup", "docs")


def everyday() -> "NoReturn":
    launch(EVERYDAY)


def launch(program: str) -> "NoReturn":
    """Run the `main` of a module, and exit with its status."""
    argv, environment = sys.argv[1:], dict(os.environ)
    is_cold = (
        not argv or {"-h", "--help", "--version"} & set(argv) or (program == EVERYDAY and argv[0] in _COLD_COMMANDS)
    )
    status = None
    try:
        if not is_cold:
            from docs_assistant.warm import client

            reads_terminal = program == EVERYDAY and (argv[0] != "ask" or "-" in argv)
            status = client.run(program, argv, reads_terminal=reads_terminal)
        if status is None:
            import gc

            gc.set_threshold(200_000, 50, 100)  # imports make a million objects, and next to no garbage
            status = run_here(program, argv)
            if not is_cold and status < 2:
                from docs_assistant.warm import control

                control.start_if_wanted(WARM_SERVER, environment)
    except KeyboardInterrupt:
        status = 130
    os._exit(status)  # tearing the interpreter down would take longer than the command


def run_here(program: str, argv: list[str]) -> int:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = int(__import__(program, fromlist=["main"]).main(argv))
    except SystemExit as stop:  # from argparse
        status = stop.code if isinstance(stop.code, int) else 1
    except KeyboardInterrupt:
        status = 130
    for stream in (sys.stdout, sys.stderr):
        try:  # noqa: SIM105  (contextlib is slow to import)
            stream.flush()
        except OSError:
            pass
    return status
