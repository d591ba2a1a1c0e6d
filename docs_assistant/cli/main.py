"""Parse the command line, and run the command's handler."""

from __future__ import annotations

from docs_assistant.cli import arguments


def main(argv: list[str]) -> int:
    options = arguments.build().parse_args(argv or ["--help"])
    from docs_assistant.cli import running

    return running.guarded(lambda: running.dispatch(options))
