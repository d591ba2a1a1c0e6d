"""What the two front doors' parsers share. Loading it imports only argparse, which keeps `--help` instant."""

from __future__ import annotations

import argparse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_FLAGS: dict[str, dict[str, Any]] = {
    "user": {"metavar": "ID", "help": "whose state and memory (default: your login name; in a team, your role)"},
    "db": {"metavar": "PATH_OR_URL", "help": "a SQLite file or a postgresql:// URL (default: in your data folder)"},
    "pages": {"metavar": "DIR", "help": "this docs folder alone"},
    "docs": {"metavar": "NAME", "action": "append", "help": "only this added docs set; can be repeated"},
    "model": {"metavar": "NAME", "help": "builtin, gemini-…, ollama_chat/… or any LiteLLM provider/model"},
    "agent": {"choices": ("docs", "journal", "tutor"), "help": "which agent"},
    "json": {"action": "store_true", "help": "print JSON lines"},
    "session": {"metavar": "ID", "help": "this session; a unique prefix of its id will do"},
}


class Parser(argparse.ArgumentParser):
    def __init__(self, example: str = "", **options: Any) -> None:
        options.setdefault("epilog", example and f"example:\n  {example}")
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, **{"allow_abbrev": False, **options})

    def error(self, message: str) -> NoReturn:
        """The message may repeat an argument, such as a URL with a token in it."""
        from docs_assistant.library.sources.credentials import hidden
        from docs_assistant.text.masking import mask
        from docs_assistant.text.strings import one_line, repair

        hint = "Put quotes around the text, or see" if "unrecognized" in message and " -" not in message else "See"
        self.exit(2, f"error: {one_line(mask(hidden(repair(message))), 400)}. {hint} `{self.prog} --help`.\n")


def add_flags(parser: argparse.ArgumentParser, *names: str) -> None:
    for name in names:
        if name == "pages":
            either = parser.add_mutually_exclusive_group()
            either.add_argument("--pages", **_FLAGS["pages"])
            either.add_argument("--docs", **_FLAGS["docs"])
        else:
            parser.add_argument(f"--{name}", **_FLAGS[name])


def add_continuing(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("-c", "--continue", dest="resume", action="store_true", help="continue your last session")
    group.add_argument("--session", **_FLAGS["session"])


def apps_of(options: argparse.Namespace) -> list[str]:
    """The one that `--agent` names, or all three."""
    from docs_assistant.records import names

    return [names.APPS[options.agent]] if options.agent else list(names.ALL_APPS)


def count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**9:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
