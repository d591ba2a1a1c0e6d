"""The commands that correct an answer."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from docs_assistant.cli.arguments import Adder

_FLAGS = "user db pages json"


def feedback(add: Adder) -> None:
    verdict = add(
        "feedback",
        "asking.feedback",
        "Say whether your last answer was right. A wrong one goes into `gaps`, without your name.",
        'wrong --comment "That flag is gone"',
        _FLAGS + " session",
    )
    verdict.add_argument("verdict", choices=("right", "wrong"))
    verdict.add_argument("--comment", metavar="TEXT", default="", help="what was wrong; the team can read it")


def answers(add: Adder) -> None:
    new = add(
        "add",
        "answers.add",
        "Give a question its right answer, for everyone on the database.",
        '"How do I read logs?" --source troubleshooting.md:5',
        _FLAGS,
    )
    new.add_argument("question", metavar="QUESTION", nargs="?", help="default: the one that you asked last")
    new.add_argument("--text", metavar="TEXT", action="append", default=[], help="the answer in your own words")
    new.add_argument(
        "--source",
        metavar="PAGE:LINE",
        action="append",
        default=[],
        help="a passage, or the number of one of your last answer's sources; can be repeated",
    )
    new.add_argument("--docs-version", metavar="V", help="the one version that it is for, or all")
    add("list", "answers.list_answers", "List the verified answers, stale ones first.", "", _FLAGS)
    for name, summary in (
        ("confirm", "Say that an answer holds for the docs as they are now."),
        ("remove", "Remove a verified answer, for everyone."),
    ):
        add(name, f"answers.{name}", summary, "3f2a", _FLAGS).add_argument(
            "id", metavar="ID", help="or a unique prefix"
        )
    export = add(
        "export",
        "answers.export",
        "Print the answers as a page for the docs, or as a questions file for `eval`.",
        "> docs/verified-answers.md",
        "user db pages",
    )
    export.add_argument("--format", choices=("markdown", "eval"), default="markdown", help="default: markdown")
    export.add_argument("--page", metavar="PAGE", help="for eval: the page's name (default: verified-answers.md)")
