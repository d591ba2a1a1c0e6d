"""The warm server's entry point. It hands the server the way to run a command, and the commands to rehearse."""

import io
import sys
from contextlib import redirect_stdout
from importlib import import_module

from docs_assistant.cli import launch
from docs_assistant.folders import CHECKOUT
from docs_assistant.warm import server

_PRELOADED = ("dotenv.parser", "platformdirs")


def rehearse_commands(question: str) -> None:
    """One of each kind, so that a forked process finds its imports and first-time work done."""
    for argv in (
        ["ask", question, "--no-stdin"],
        ["ask", "-c", "What did you say earlier?", "--no-stdin", "--json"],
        ["journal", "save_note", "--title", "a", "--content", "b"],
        ["tutor", "get_user_progress"],
        ["search", question],
        ["sessions", "list"],
        ["state", "show"],
        ["memory", "list"],
    ):
        launch.run_here(launch.EVERYDAY, argv)
    if CHECKOUT:
        launch.run_here("session_client", [question, "--remember"])
    for name in _PRELOADED:
        import_module(name)
    from docs_assistant.cli.rendering import Screen

    with redirect_stdout(io.StringIO()):
        screen = Screen()
        screen.working("thinking")
        screen.write("Some `code`.")
        screen.close()


if __name__ == "__main__":
    server.main(sys.argv[1:], launch.run_here, rehearse_commands)
