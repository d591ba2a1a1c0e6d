import pytest

from docs_assistant.library.versions import Versions, of_folder
from docs_assistant.wording import render
from tests.support.library import answer_to

OLD, NEW = "Start the server with `acme up`.", "Start the server with `acme serve`."
LOGS = "# Logs\n\nRead the logs with `acme logs`."
DECLARED = {"docs-assistant.toml": 'versions = ["1.x", "2.x"]', "logs.md": LOGS}
LAYOUTS = {
    "folders": {"v1/start.md": OLD, "v2/start.md": NEW, "v1/logs.md": LOGS, "v2/logs.md": LOGS},
    "Docusaurus": {
        "versioned_docs/version-1.4/start.md": OLD,
        "versioned_docs/version-2.0/start.md": NEW,
        "logs.md": LOGS,
    },
    "front matter": {
        "a.md": f"---\nversion: 1.x\n---\n{OLD}",
        "b.md": f"---\nversions: [2.x]\n---\n{NEW}",
        "logs.md": LOGS,
    },
    "headings": DECLARED | {"start.md": f"# Start\n\n## On 1.x\n\n{OLD}\n\n## On 2.x\n\n{NEW}"},
    "tabs": DECLARED | {"start.md": f'# Start\n\n=== "v1"\n\n    {OLD}\n\n=== "v2"\n\n    {NEW}'},
    "a paragraph": DECLARED | {"start.md": f"# Start\n\n{NEW}\n\nIn 1.x, use `acme up` instead."},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_answer_is_for_the_users_version_which_is_asked_only_if_it_matters(indexed, layout):
    library = indexed(LAYOUTS[layout])
    for typed, own, other in (("1.4.2", "acme up", "acme serve"), ("v2", "acme serve", "acme up")):
        version = library.checked_version(typed)
        answer = render(answer_to(library, "how do I start the server", version))
        assert own in answer
        assert other not in answer
        assert version in answer
    assert answer_to(library, "how do I start the server").reason == "version_matters"
    assert answer_to(library, "how do I read the logs").reason == "good_match"


def test_another_versions_page_is_never_passed_off_as_the_users(indexed):
    library = indexed(
        {"v1/logs.md": LOGS, "v2/logs.md": LOGS, "v2/sso.md": "# SSO\n\nEnable single sign-on with `acme sso`."}
    )
    answer = answer_to(library, "enable single sign-on", "1")
    assert (answer.reason, answer.status, answer.citations[0].page) == ("other_version", "uncertain", "v2/sso.md")
    assert (answer.version_note.kind, answer.version_note.versions) == ("only_newer", ("2",))


SPHINX_NOTE = "Cache\n=====\n\n.. versionadded:: 1.10\n\nClear the cache."


@pytest.mark.parametrize(
    ("page", "text", "version", "kind", "release"),
    [
        ("a.rst", SPHINX_NOTE, "1.9", "added_later", "1.10"),
        ("a.rst", SPHINX_NOTE, "1.11", "for_versions", "1.11"),
        ("a.md", "Clear the cache with `acme wipe`. The command was added in v3.2.", "3.1.9", "added_later", "3.2"),
        ("a.md", "Removed in 2.0.\n\nClear the cache with `acme wipe`.", "2.4", "removed", "2.0"),
    ],
)
def test_notes_in_the_text_are_held_against_the_users_version(indexed, page, text, version, kind, release):
    answer = answer_to(indexed({page: text, "b.md": "New in 0.1: logs."}), "clear the cache", version)
    assert (answer.version_note.kind, answer.version_note.versions) == (kind, (release,))
    opening = render(answer).partition("\n")[0]
    assert release in opening
    assert version in opening


def test_other_products_versions_and_numbered_folders_are_no_versions(indexed):
    assert not indexed({"2024/a.md": "This was added in Python 3.12.", "01/b.md": "Text."}).versions


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("1.X", "1.x"),
        ("v1.4.2", "1.x"),
        ("acme 2.1.0-rc1", "2.1"),
        ("version 1", "1.x"),
        ("2", None),
        ("3.0", None),
        ("soon", None),
    ],
)
def test_versions_as_people_type_them(typed, expected):
    assert Versions(("1.x", "2.0", "2.1")).resolve(typed) == expected


@pytest.mark.parametrize(
    ("folder", "version"),
    [
        ("v2.0-beta", "2.0-beta"),
        ("3.0.0-rc.1", "3.0.0-rc.1"),
        ("version-2.0.0-alpha", "2.0.0-alpha"),
        ("2.1b2", "2.1b2"),
        ("v4-preview", "4-preview"),
        ("release-1.10", "1.10"),
        ("v1beta1", None),
        ("1.2-basics", None),
        ("1.dev", None),
        ("2024", None),
    ],
)
def test_a_folders_name_as_a_version(folder, version):
    assert of_folder(folder) == version


def test_a_prerelease_comes_before_its_release_and_is_never_the_newest():
    ordered = ("1.9", "2.0.0-alpha", "2.0-beta.2", "2.0-beta.10", "2.0.0-rc.1", "2.0", "3.0.0-rc.1", "nightly")
    versions = Versions(ordered[::-1])
    assert (versions.known, versions.newest) == (ordered, "2.0")
    assert [versions.covered_by(each) for each in ordered] == [[each] for each in ordered]
    assert not Versions(("1.x", "2.x")).allows("nightly", "2.x")


TAGS = ("0.9.0", "1.1.0", "1.1.4", "1.2", "1.2.1", "1.2.3", "1.4.0", "1.5.0-rc.1", "2.1.0", "2.1.1", "next")


@pytest.mark.parametrize(
    ("known", "meanings"),
    [
        (("2", "3", "4.2.0"), dict.fromkeys(("4", "4.0", "4.2", "4.2.3", "4.x", "latest", "next"), "4.2.0")),
        (("2", "3", "4.2"), {"3.9": "3", "4.0": "4.2", "5": None}),
        (("2.9", "3.0"), {"2.4": None, "stable": "3.0", "3.0.0-rc.1": "3.0"}),
        (("3.8.1", "3.9.2"), {"3.8.0": "3.8.1", "3.10": "3.9.2", "3": None}),
        (("1.0", "2.0-beta", "2.0"), {"2": "2.0", "2.0.1": "2.0", "v2.0.0-beta.3": "2.0-beta", "beta": "2.0-beta"}),
        (("1.0", "2.0-beta"), {"2.0": "2.0-beta", "latest": "1.0"}),
        (("1.0", "stable", "nightly"), {"latest": "stable", "1.4": "stable", "0.9": None, "main": "nightly"}),
        (("1.0", "latest", "master"), {"newest": "latest", "stable": "latest"}),
        (TAGS, {"1.1": "1.1.4", "1.x": "1.4.0", "1": "1.4.0", "1.2.x": "1.2.3", "v1.2": "1.2", "latest": "2.1.1"}),
        (TAGS, {"1.2.2": "1.2.1", "1.3": "1.2.3", "1.3.7": "1.2.3", "1.5": "1.5.0-rc.1", "2.0": None, "3": None}),
    ],
)
def test_which_docs_serve_a_version(known, meanings):
    versions = Versions(known, are_releases=known is TAGS)
    assert {typed: versions.resolve(typed) for typed in meanings} == meanings
    assert tuple(map(versions.resolve, known)) == known


def test_a_tags_pages_are_for_that_release_alone():
    versions = Versions(TAGS, are_releases=True)
    assert versions.covered_by("1.2") == ["1.2"]
    assert not versions.allows("1.2", "1.2.3")
    assert versions.covered_by("2.x") == ["2.1.0", "2.1.1"]


def test_many_versions_are_summed_up():
    assert Versions(("1.x", "2.x")).summary == "1.x and 2.x"
    assert Versions(TAGS, are_releases=True).summary == "0.9.0 to 2.1.1 and next"
