"""The warm server's entry point. It hands the server the way to run a command, and the commands to rehearse."""

import io
import sys
from contextlib import redirect_stdout
from importlib import import_module

from docs_assistant.cli import launch
from docs_assistant.folders import CHECKOUT
from docs_assistant.warm import server
from docs_assistant.warm.supply import Commands

_PRELOADED = ("dotenv.parser", "platformdirs", "docs_assistant.library.changes.comparing")


def rehearse_all(question: str) -> None:
    """One of each kind, so that a command finds its imports and first-time work done."""
    for argv in (
        ["index"],  # or a slow machine would leave some of that to a background process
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


def rehearse_question(question: str) -> None:
    launch.run_here(launch.EVERYDAY, ["ask", question, "--no-stdin"])


if __name__ == "__main__":
    server.main(sys.argv[1:], Commands(launch.WARM_SERVER, launch.run_here, rehearse_all, rehearse_question))
