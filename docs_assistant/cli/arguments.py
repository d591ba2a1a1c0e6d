"""Every command and its arguments. A handler is named as `module.function`, and imported only when it runs."""

from __future__ import annotations

import argparse

from docs_assistant import __version__
from docs_assistant.cli import answers_arguments, docs_arguments, membership_arguments
from docs_assistant.cli.flags import Parser, add_continuing, add_flags, count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Adder = Callable[[str, str, str, str, str], argparse.ArgumentParser]

_TURN = "user db pages model json"
_STORED = "user db agent json"
_READING = ("list", "show", "search", "export", "gaps", "changes")
_REMOVING = ("forget", "prune", "delete", "unset")


class _Choosing(Parser):
    """Takes a command or an action. Left to itself, argparse would take an early flag's value for that name."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if args and args[0].startswith("-") and args[0] not in ("-h", "--help", "--version"):
            self.error(f"{args[0].partition('=')[0]} must follow the whole command")
        return super().parse_known_args(args, namespace)


class _Unbuilt:
    """Stands in for a command that was not chosen. Building them all would take longer than Python's start."""

    def __getattr__(self, name: str) -> Callable[..., _Unbuilt]:
        return lambda *arguments, **options: self


def build(only: str | None = None) -> argparse.ArgumentParser:
    """`only` is the first argument of the command line."""

    def parser_class(kind: type[Parser] = Parser, **options: Any) -> Any:
        is_wanted = only is None or options["prog"] == f"docs-assistant {only}"
        return kind(**options) if is_wanted else _Unbuilt()

    parser = _Choosing(
        prog="docs-assistant",
        description="Answers from your team's docs, for the version you run, and remembers you.",
        example='docs-assistant ask "How do I deploy?" --pages ./docs',
    )
    parser.add_argument("--version", action="version", version=f"docs-assistant {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True, title="commands", parser_class=parser_class)  # type: ignore[call-overload]
    add = _adder(commands, "docs-assistant")

    def group(name: str, summary: str, example: str) -> Adder:
        prog = f"docs-assistant {name}"
        own = commands.add_parser(name, kind=_Choosing, help=summary, description=summary, example=f"{prog} {example}")
        return _adder(own.add_subparsers(metavar="ACTION", required=True, title="actions", parser_class=Parser), prog)

    _asking(add)
    docs_arguments.reading(add)
    answers_arguments.feedback(add)
    answers_arguments.answers(group("answers", "Keep the answers that the team has verified.", "list"))
    docs_arguments.sets(group("docs", "Add a team's docs: folders, git repositories and sites.", "list"))
    _sessions(group("sessions", "Look back at stored conversations.", "list"))
    _state(group("state", "See and remove what the agents keep as state.", "show"))
    _memory(group("memory", "See, add to and forget what is remembered.", "list"))
    membership_arguments.team(group("team", "Share a PostgreSQL database, as its owner.", "list"))
    _upkeep(add)
    warm = group("warm", "The background server that makes commands start fast.", "status")
    warm("status", "upkeep.warm_status", "Say whether the server is running.", "", "json")
    warm("stop", "upkeep.warm_stop", "Stop the server. The next command starts it again.", "", "")
    return parser


def _adder(commands: argparse._SubParsersAction[Parser], prefix: str) -> Adder:
    def add(name: str, handler: str, summary: str, example: str, flags: str) -> argparse.ArgumentParser:
        parser = commands.add_parser(
            name, help=summary, description=summary, example=f"{prefix} {name} {example}".strip()
        )
        parser.set_defaults(handler=handler, only_reads=name in _READING, only_removes=name in _REMOVING)
        add_flags(parser, *flags.split())
        return parser

    return add


def _asking(add: Adder) -> None:
    ask = add(
        "ask", "asking.ask", "Ask one question. Piped input is its context.", '"How do I deploy?"', _TURN + " agent"
    )
    ask.add_argument("question", metavar="QUESTION", help="the question, or - to read it from standard input")
    add_continuing(ask)
    ask.add_argument("--no-remember", action="store_true", help="keep the turn out of memory; its session is stored")
    ask.add_argument("--no-stdin", action="store_true", help="leave standard input unread, as in a shell loop")
    add_continuing(
        add("chat", "chatting.chat", "Talk for several turns. /help lists the commands.", "-c", _TURN + " agent")
    )
    for name, summary, example in (
        ("journal", "Call a tool of the on-call journal.", 'save_note --title "Failover" --content "Drain first"'),
        ("tutor", "Call a tool of the onboarding tutor.", 'make_quiz --topic "configuration"'),
    ):
        tool = add(name, "asking.call_tool", summary, example, _TURN)
        tool.set_defaults(agent=name)
        add_continuing(tool)
        tool.add_argument("tool", metavar="TOOL", nargs="?", help="leave it out to list the tools")
        tool.add_argument("arguments", metavar="--ARG VALUE", nargs=argparse.REMAINDER, help="the tool's arguments")


def _sessions(add: Adder) -> None:
    listing = add("list", "sessions.list_sessions", "List your sessions, newest first.", "rollback", _STORED)
    listing.add_argument("query", metavar="QUERY", nargs="?", help="only those that hold all these words")
    listing.add_argument("-n", type=count, metavar="N", help="how many (default: 20, or all with --json)")
    for name, summary, flags in (
        ("show", "Print a conversation, with each event's state changes.", _STORED),
        ("delete", "Delete a session and what was remembered from it.", _STORED),
        ("summarize", "Have the chat model write a session's summary.", _STORED + " model"),
    ):
        add(name, f"sessions.{name}", summary, "3f2a", flags).add_argument(
            "id", metavar="ID", help="or a unique prefix"
        )


def _state(add: Adder) -> None:
    add("show", "state.show", "Show state by scope, with how long each lives.", "", _STORED + " session")
    unset = add("unset", "state.unset", "Remove a key from state.", "user:language", _STORED + " session")
    unset.add_argument("key", metavar="KEY", help="as `state show` prints it")


def _memory(add: Adder) -> None:
    listing = add("list", "memory.list_facts", "List the current facts, with age, use and origin.", "", _STORED)
    listing.add_argument("--history", action="store_true", help="also the facts that newer ones replaced")
    add("search", "memory.search", "Search facts and conversations.", '"certificates last week"', _STORED).add_argument(
        "query", metavar="QUERY"
    )
    add("add", "memory.add", "Keep a fact.", '"My region is eu-west-1"', _STORED).add_argument("text", metavar="TEXT")
    forget = add(
        "forget", "memory.forget", "Forget for good, also in stored sessions.", '--matching "eu-west-1"', _STORED
    )
    forget.add_argument("--yes", action="store_true", help="do not ask before --all")
    what = forget.add_mutually_exclusive_group(required=True)
    what.add_argument("id", metavar="ID", nargs="?", help="from `memory list` or `memory search`, or a unique prefix")
    what.add_argument("--matching", metavar="TEXT", help="everything that holds these words")
    what.add_argument("--all", action="store_true", help="every fact and remembered message")
    prune = add(
        "prune",
        "memory.prune",
        "Delete facts unused for six months, and old sessions.",
        "--older-than 90 --dry-run",
        _STORED,
    )
    prune.add_argument("--older-than", type=count, metavar="DAYS", help="also delete sessions last used before then")
    prune.add_argument("--dry-run", action="store_true", help="only list what would go")
    add("export", "memory.export", "Print all your memory as JSON lines.", "> memory.jsonl", _STORED)
    add("import", "memory.import_file", "Add what `memory export` printed.", "memory.jsonl", _STORED).add_argument(
        "file", metavar="FILE", help="or - for standard input"
    )


def _upkeep(add: Adder) -> None:
    erase = add(
        "erase",
        "upkeep.erase",
        "Remove all that one database holds about one user.",
        "--user dana --yes",
        "user db json",
    )
    erase.add_argument("--yes", action="store_true", help="do not ask first")
    copy = add(
        "copy",
        "upkeep.copy",
        "Copy a database, with all its users, into PostgreSQL.",
        "postgresql://db.example.com/assistant",
        "db json",
    )
    copy.add_argument("target", metavar="URL", help="the database to copy into; what it holds is kept")
    add(
        "setup",
        "setting_up.setup",
        "Find a chat model, try it, and save it. With --model it asks nothing.",
        "",
        "pages model json",
    )
    add("doctor", "doctor.doctor", "Show the settings in force, and check that everything works.", "", _TURN)
    add(
        "mcp",
        "serving.mcp",
        "Serve the docs and memory to coding agents, over MCP on stdio.",
        "--pages ./docs",
        "user db pages",
    )
    web = add(
        "web",
        "serving.web",
        "Open ADK's web UI on this machine, with all three agents.",
        "--port 8123",
        "user db pages model",
    )
    web.add_argument("--port", type=count, help="default: 8000, or any free one")
    web.add_argument("--no-browser", action="store_true", help="only print the address")
    completion = add(
        "completion", "upkeep.completion", "Print a shell completion script.", "bash >> ~/.bash_completion", ""
    )
    completion.add_argument("shell", metavar="SHELL", choices=("bash", "zsh"), help="bash or zsh")
