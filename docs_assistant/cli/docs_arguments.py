"""The commands that read the docs, and those that keep docs sets."""

from __future__ import annotations

from docs_assistant.cli.flags import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from docs_assistant.cli.arguments import Adder


def reading(add: Adder) -> None:
    search = add(
        "search", "docs.search", "Show the passages that match best.", '"proxy settings" -n 3', "user db pages json"
    )
    search.add_argument("query", metavar="QUERY")
    search.add_argument("-n", type=count, default=5, metavar="N", help="how many (default: 5)")
    search.add_argument("--docs-version", metavar="V", help="only this version's passages (default: your saved one)")
    show = add("show", "showing.show", "Show the whole section behind a source.", "2", "user db pages json")
    show.add_argument(
        "source",
        metavar="N|PAGE[:LINE]",
        nargs="?",
        default="1",
        help="a source of the last answer (default: 1), or a place in the docs",
    )
    changes = add(
        "changes",
        "changes.changes",
        "Show what differs between two versions' docs.",
        "--from 3 --to 4",
        "user db pages json",
    )
    changes.add_argument("topic", metavar="TOPIC", nargs="?", help="only what touches this")
    changes.add_argument("--from", dest="old", metavar="V", help="default: your saved version")
    changes.add_argument("--to", dest="new", metavar="V", help="default: the newest")
    changes.add_argument("-n", type=count, metavar="N", help="how many changes (default: 40, or all with --json)")
    add(
        "index",
        "docs.index",
        "Index the docs folder completely, and list what was skipped.",
        "--pages ./docs",
        "user db pages json",
    )
    score = add(
        "eval",
        "evaluating.evaluate",
        "Score the docs against a questions file.",
        "questions.json --fail-under 80",
        "user db pages model json",
    )
    score.add_argument("questions", metavar="QUESTIONS_FILE")
    score.add_argument(
        "--fail-under",
        action="append",
        default=[],
        metavar="[METRIC=]PERCENT",
        help="exit 1 below this; a bare number is for hit@3",
    )
    add(
        "gaps",
        "gaps.gaps",
        "List the questions whose answers were reported, then those that the docs did not answer.",
        "",
        "user db pages json",
    )


def sets(add: Adder) -> None:
    new = add("add", "sets.add", "Add a docs set, and index it.", "Helm https://github.com/helm/helm-www", "json")
    new.add_argument("name", metavar="NAME", nargs="?", help="the product, as people say it")
    new.add_argument("location", metavar="LOCATION", nargs="?", help="a folder, a git URL or a site")
    new.add_argument("--path", metavar="SUBFOLDER", help="where the docs lie (default: found, where that is obvious)")
    new.add_argument("--ref", metavar="REF", help="a branch, tag or commit; beside --tags, it is the version `next`")
    new.add_argument("--tags", metavar="PATTERN", help="make versions of the git tags that match, such as 'v*'")
    new.add_argument("--url", metavar="SITE", help="where the docs are published, for links")
    new.add_argument("--from", dest="file", metavar="FILE", help="add every set that a team's file lists")
    new.add_argument("--replace", action="store_true", help="put it in place of a set of the same name")
    add("list", "sets.list_sets", "List the sets, with their age, versions and trouble.", "", "json")
    update = add("update", "sets.update", "Fetch and index what has changed, now.", "Helm", "json")
    update.add_argument("name", metavar="NAME", nargs="?", help="default: every set")
    add("remove", "sets.remove", "Remove a set, and its copy.", "Helm", "json").add_argument("name", metavar="NAME")
