import pytest

from docs_assistant.library.changes.comparing import between
from tests.support.commands import ROOT


def command_page(command, *options):
    return f"# acme {command}\n\nRuns the {command} step.\n\n## Options\n\n```\n" + "\n".join(options) + "\n```\n"


HELP = "  -h, --help         show this help"
GUIDE = """# Upgrading from v1 to v2

Read this page before you move a project to version 2, since a few things work differently.

## Renamed flags

- `--atomic` → `--undo-on-failure`

## Hooks

Hooks now run in the order of their names.
"""
OLD = {
    "ship.md": command_page(
        "ship",
        HELP,
        "      --atomic       undo a failed shipment",
        "      --legacy       use the old protocol",
        "      --timeout int  how long to wait (default 30s)",
    ),
    "sync.md": command_page("sync", HELP, "      --legacy       use the old protocol"),
    "serve.md": command_page("serve", HELP, "      --port int     where to listen"),
    "config.md": "# Settings\n\n## cache.size\n\nDefault: `100`\n\nHow much to keep.\n\n"
    "## cache.warm\n\nDefault: `true`\n\nFills the cache at start.",
}
NEW = {
    "ship.md": command_page(
        "ship",
        HELP,
        "      --undo-on-failure  undo a shipment that fails",
        "      --sign         sign the parcel",
        "      --timeout int  the time to wait (default 5m)",
    ),
    "sync.md": command_page("sync", HELP, "      --quick        skip the checksums"),
    "audit.md": command_page("audit", HELP, "      --deep         look inside archives"),
    "config.md": "# Settings\n\n## cache.size\n\nDefault: `500`\n\nHow much to keep.\n\n"
    "## log.level\n\nDefault: `info`\n\nHow much to log.",
    "upgrading.md": GUIDE,
}


def in_folders(old, new, old_folder="v1", new_folder="v2"):
    return {
        f"{folder}/{name}": text
        for folder, pages in ((old_folder, old), (new_folder, new))
        for name, text in pages.items()
    }


def brief(changes):
    return [(each.kind, each.what, each.name) for each in changes.items]


@pytest.fixture
def compared(indexed):
    def compared(old, new, **options):
        return between(indexed(in_folders(old, new)), "1", "2", **options)

    return compared


@pytest.mark.parametrize(
    "folders", [("v1", "v2"), ("versioned_docs/version-1.4", "versioned_docs/version-2.0"), ("1.9.3", "2.0.1")]
)
def test_the_guide_comes_first_and_then_what_may_break(indexed, folders):
    library = indexed(in_folders(OLD, NEW, *folders))
    old, new = library.versions.known
    changes = between(library, new, old)
    assert (changes.old, changes.new) == (old, new)
    assert [each.heading.rpartition(" > ")[2] for each in changes.guides] == [
        "Upgrading from v1 to v2",
        "Renamed flags",
        "Hooks",
    ]
    assert [(each.kind, each.name, each.detail) for each in changes.items] == [
        ("removed", "acme serve", "Runs the serve step."),
        ("removed", "acme ship --legacy", "use the old protocol (also for sync)"),
        ("removed", "cache.warm", "Fills the cache at start."),
        ("changed", "acme ship --atomic", "renamed to `--undo-on-failure`"),
        ("changed", "acme ship --timeout", "default 5m, was 30s"),
        ("changed", "cache.size", "default 500, was 100"),
        ("added", "acme audit", "Runs the audit step."),
        ("added", "acme ship --sign", "sign the parcel"),
        ("added", "acme sync --quick", "skip the checksums"),
        ("added", "log.level", "How much to log."),
    ]


def test_each_change_is_cited_at_its_line(compared):
    cited = {each.name: each for each in compared(OLD, NEW).items}
    for name, page, text in (
        ("acme ship --legacy", "v1/ship.md", "--legacy"),
        ("acme ship --timeout", "v2/ship.md", "default 5m"),
        ("acme ship --atomic", "v2/upgrading.md", "→"),
    ):
        assert cited[name].passage.page == page
        assert text in in_folders(OLD, NEW)[page].split("\n")[cited[name].line - 1]
    assert cited["acme ship --atomic"].before.page == "v1/ship.md"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ship it with `acme ship --fast`.", "To send it off, run `acme ship` with `--fast`."),
        ("Run `acme ship staging --tag blue`.", "Run `acme ship production --tag green`."),
        ("```sh\nacme ship | grep --color ok\n```", "```sh\nacme ship | rg --pretty ok\ngit push --force\n```"),
        ("Run `acme run pytest --verbose`.", "Run `acme run pytest --quiet`."),
        ("```console\n$ acme ship\nacme finished in 3s\n```", "```console\n$ acme ship\nacme took 4s\n```"),
        ("Generated with defaults on 4-May-2021.", "Generated with defaults on 9-May-2024."),
        ("- `--wait`: how long (default 5m0s)", "- `--wait`: the time to wait. Defaults to 300 seconds."),
        ("- `--keys`: where (default /home/ann/.keys)", '- `--keys`: where (default "~/.keys")'),
        ("- `--only`: which. Default: `[a, b]`", "- `--only`: which. Default: `['b', 'a']`"),
        ("- `--jobs`: defaults to the number of cores", "- `--jobs`: defaults to one for each core"),
        (
            "## Options\n\nPossible values:\n\n- `a_1`: A\n- `b_1`: B",
            "## Options\n\nPossible values:\n\n- `a_1`: A\n- `c_1`: C",
        ),
        ("```yaml\nlint:\n  cmd: a\n```\n\nRun `acme lint`.", "```yaml\ntidy:\n  cmd: a\n```\n\nRun `acme tidy`."),
        ('- `--agent`: sent along (default "acme/v1.2.0")', '- `--agent`: sent along (default "acme/v2.0.1")'),
        ("For example, allow at most 3 tries.", "For example, allow at most 5 tries."),
        (
            "Run `acme ship`.",
            "Run `acme ship`.\n\n## Docker\n\nUse `docker run` with:\n\n- `--rm`: tidy\n- `--init`: reap",
        ),
    ],
)
def test_what_is_no_change(compared, old, new):
    opening = "# Shipping\n\nStart with `acme ship`.\n\n"
    assert brief(compared({"a.md": opening + old}, {"a.md": opening + new})) == []


def test_a_flag_is_named_with_the_command_that_lists_it(compared):
    def reference(*flags):
        listed = "".join(f"`{flag}` Does what it says.\n\n" for flag in flags)
        shared = "".join(f"- `{flag}-all`: Does it everywhere.\n" for flag in flags)
        keys = "## acme keys\n\nManages keys.\n\n### acme keys list\n\nLists them."
        return {"cli.md": f"# CLI\n\n{keys}\n\n### Options\n\n{listed}### Global options\n\n{shared}"}

    assert brief(compared(reference("--long"), reference("--long", "--json"))) == [
        ("added", "flag", "acme keys list --json"),
        ("added", "flag", "acme --json-all"),
    ]


def test_a_moved_page_is_no_change_but_a_new_one_is(compared):
    text = "Parcels are weighed first. Then they are labelled.\n\n- `--scale`: which scale\n- `--label`: its text"
    changes = compared(
        {"weighing.md": f"# Weighing\n\n{text}"},
        {"guide/parcels.md": f"# Parcels\n\n{text}", "drones.md": "# Drones\n\nA drone can carry a parcel."},
    )
    assert brief(changes) == [("added", "page", "Drones")]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "Run `acme up`.",
            "Run `acme serve`.",
            [("removed", "command", "acme up"), ("added", "command", "acme serve")],
        ),
        (
            "Run `acme keys list`.",
            "Run `acme keys list` or `acme keys rotate`.",
            [("added", "command", "acme keys rotate")],
        ),
        ("Run `acme up`. Add `--force` to insist.", "Run `acme up`.", [("removed", "flag", "acme up --force")]),
        ("Run `acme up`.", "Run `acme up`, with `ACME_TOKEN` set.", [("added", "setting", "ACME_TOKEN")]),
        (
            "The default `timeout` is 30 seconds.",
            "The default `timeout` is 60 seconds.",
            [("changed", "default", "timeout")],
        ),
        ("It requires Python 3.8.", "It requires Python 3.11.", [("changed", "note", "Start")]),
        ("- `--tls`: encrypts", "- `--tls`: encrypts. Deprecated, use `--secure`.", [("changed", "flag", "--tls")]),
        (
            "| Setting | Default |\n|---|---|\n| `workers` | 2 |\n| `debug` | false |",
            "| Setting | Default |\n|---|---|\n| `workers` | 4 |\n| `debug` | off |",
            [("changed", "default", "workers")],
        ),
    ],
)
def test_changes_in_docs_without_a_reference(compared, old, new, expected):
    assert brief(compared({"start.md": f"# Start\n\n{old}"}, {"start.md": f"# Start\n\n{new}"})) == expected


@pytest.mark.parametrize(
    ("said", "detail"),
    [
        ("The `--legacy` flag has been renamed to `--classic`.", "renamed to `--classic`"),
        ("| Old | New |\n|---|---|\n| `--legacy` | `--classic` |", "renamed to `--classic`"),
        ("`--legacy` was removed. Use `--classic` instead.", "replaced by `--classic`"),
        ("The following flags are deprecated and hidden:\n\n- `--legacy`", "deprecated and hidden"),
    ],
)
def test_a_guide_tells_what_became_of_a_flag(compared, said, detail):
    old = {"sync.md": OLD["sync.md"]}
    new = {
        "sync.md": command_page("sync", HELP, "      --classic      speak version 1"),
        "up.md": f"# Migration guide\n\n{said}",
    }
    first, *rest = compared(old, new).items
    assert (first.kind, first.name, first.detail) == ("changed", "acme sync --legacy", detail)
    assert [each.name for each in rest] == ([] if "classic" in detail else ["acme sync --classic"])


def test_only_the_guides_for_this_step_count(indexed):
    text = "\n\nMuch works differently now, so read all of this before you change anything at all."
    titles = ["Migration from v1", "Migrating to Acme 3", "Migrating from Make", "Upgrading to Node 2", "acme upgrade"]
    pages = {
        f"v3/{at}.md": f"# {title}{text}"
        for at, title in enumerate([*titles, "Database migrations", "Breaking changes"])
    }
    library = indexed(pages | {"v1/a.md": "One.", "v2/a.md": "Two."})
    for step, expected in ((("1", "2"), titles[:1]), (("2", "3"), titles[1:2]), (("1", "3"), titles[:2])):
        assert sorted(each.heading for each in between(library, *step).guides) == sorted(expected)


def test_a_topic_keeps_what_touches_it(indexed):
    library = indexed(in_folders(OLD, NEW))

    def about(topic):
        changes = between(library, "1", "2", topic=topic)
        return [each.name for each in changes.items], [each.heading.rpartition(" > ")[2] for each in changes.guides]

    assert about("syncing") == (["acme sync --legacy", "acme sync --quick"], [])
    assert about("--atomic") == (["acme ship --atomic"], ["Renamed flags"])
    assert about("hooks and the cache") == (["cache.warm", "cache.size"], ["Hooks"])
    assert about("lasagne") == ([], [])


def test_what_the_user_asked_about_is_on_top(compared):
    items = compared(
        OLD, NEW, asked=["How do I sync two folders?", "Can I set the log level?", "Who makes acme?"]
    ).items
    assert [each.name for each in items if each.is_asked_about] == [each.name for each in items[:3]]
    assert [each.name for each in items[:3]] == ["log.level", "acme sync --legacy", "acme sync --quick"]


def test_marks_within_the_bundled_pages(indexed):
    library = indexed({each.name: each.read_bytes() for each in (ROOT / "pages").iterdir()})
    changes = between(library, "1.x", "2.x", asked=["how do I roll back?"])
    assert {each.page for each in changes.guides} == {"upgrading.md"}
    assert [(each.name, each.detail, each.is_asked_about) for each in changes.items[:2]] == [
        ("docuctl release revert", "renamed to `rollback`", True),
        ("docuctl push", "renamed to `deploy`", False),
    ]
    assert brief(changes)[2:] == [("added", "note", "Canary deploys")]


NOTED = """Settings
========

.. data:: POOL_SIZE

   How many connections to keep.

   .. versionadded:: 2.1

.. data:: POOL_WAIT

   How long to wait. It will be removed in 3.0. It has been so since 2019.

   .. versionchanged:: 2.2
      Counts in seconds.

   .. versionchanged:: 3.1
      May be a fraction.

.. versionchanged:: 3.0
   ``POOL_DEBUG`` was removed.
"""


def test_notes_date_the_changes_where_there_is_one_manual(indexed):
    library = indexed({"settings.rst": NOTED, "sso.md": "---\nsince: '2.5'\n---\n# Single sign-on\n\nLog in once."})
    changes = between(library, "2.0", "3.0")
    assert brief(changes) == [
        ("removed", "setting", "POOL_DEBUG"),
        ("changed", "setting", "POOL_WAIT"),
        ("added", "setting", "POOL_SIZE"),
        ("added", "page", "Single sign-on"),
    ]
    assert changes.items[1].detail == "Changed in version 2.2: Counts in seconds."
    assert brief(between(library, "3.0", "3.2")) == [("changed", "setting", "POOL_WAIT")]
    assert brief(between(library, "3.0", "3.0")) == []


CHANGELOG = """# Changelog

## [2.1.0] - 2025-02-01

- Add a `--later` option.

## [2.0.0] - 2025-01-01

### Added

- Add a `--sign` option to `acme ship` (#12).
- Dark mode (#14, by @ann).
- Add a CI job for the docs.

### Changed

- Drop support for Python 3.8.

### Fixed

- A crash on empty parcels.

## [1.0.0] - 2024-01-01

- Remove the `--early` option.
"""


def test_a_changelog_gives_its_entries_between_the_two_without_fixes(indexed):
    library = indexed({"CHANGELOG.md": CHANGELOG, "ship.md": "# Shipping\n\nRun `acme ship`."})
    assert [(each.kind, each.name, each.detail) for each in between(library, "1.0.0", "2.0.0").items] == [
        ("removed", "2.0.0", "Drop support for Python 3.8."),
        ("added", "acme ship --sign", "Add a `--sign` option to `acme ship`."),
        ("added", "2.0.0", "Dark mode."),
    ]


def test_a_changelog_may_group_its_entries_by_nesting(indexed):
    log = "# Changelog\n\n## v2.0.0\n\n- New backends\n  - Tape\n- Bug fixes\n  - A crash\n- Clean up old code.\n"
    library = indexed({"changelog.md": log + "  - `ACME_MODE` is removed.\n  - It is tidier.\n"})
    assert [(each.kind, each.name, each.detail) for each in between(library, "1.0", "2.0").items] == [
        ("removed", "ACME_MODE", "`ACME_MODE` is removed."),
        ("added", "2.0.0", "New backends: Tape"),
        ("changed", "2.0.0", "Clean up old code."),
    ]


@pytest.mark.parametrize("shared", [{}, {"about.md": "# About\n\nIt ships parcels."}])
def test_a_version_without_pages_does_not_make_everything_new(indexed, shared):
    pages = {f"2.0.0/{name}": text for name, text in (NEW | {"CHANGELOG.md": CHANGELOG}).items()}
    library = indexed(pages | shared | {"docs-assistant.toml": 'versions = ["1.0.0", "2.0.0"]'})
    changes = between(library, "1.0.0", "2.0.0")
    assert changes.guides[0].page == "2.0.0/upgrading.md"
    assert {each.passage.page for each in changes.items} == {"2.0.0/upgrading.md", "2.0.0/CHANGELOG.md"}
