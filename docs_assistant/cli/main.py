"""Parse the command line, and run the command's handler."""

from __future__ import annotations

from docs_assistant.cli import arguments


def main(argv: list[str]) -> int:
    argv = argv or ["--help"]
    parser = arguments.build(only=argv[0])
    options = parser.parse_args(argv)
    from docs_assistant.cli import dispatch, running

    return running.guarded(lambda: dispatch.dispatch(options))
