"""`docs add`, `list`, `update` and `remove`, and a team's file."""

import json
import os

import pytest

from tests.support.commands import Processes, finish
from tests.support.sources import catalog, copy_of, files_in, page


def names(cli):
    return [each["name"] for each in cli.json("docs", "list")]


def test_a_folder_is_added_listed_and_removed(cli, write, home):
    folder = write({"v1/a.md": page("Old"), "v2/a.md": page("New")})
    assert "Added Acme CLI: 2 pages" in cli("docs", "add", "Acme CLI", "acme").out
    (listed,) = cli.json("docs", "list")
    assert (listed["kind"], listed["location"], listed["versions"]) == ("folder", str(folder), ["1", "2"])
    assert "read in place  1, 2" in cli("docs", "list").out
    assert catalog().file.stat().st_mode & 0o777 == 0o600
    assert cli.json("docs", "remove", "acme-cli") == [{"name": "Acme CLI", "outcome": "removed"}]
    assert (names(cli), files_in(home / "cache" / "sets"), len(files_in(folder))) == ([], [], 2)


def test_a_set_can_be_asked_once_it_is_added(cli, repository):
    cli.json("docs", "add", "Acme", repository.commit({"docs/ship.md": page("Shipping")}).url)
    assert [(each["docs"], each["page"]) for each in cli.json("search", "deploy command")] == [("Acme", "ship.md")]


def test_a_clash_of_names_in_another_script_says_why(cli, write):
    write({"a.md": page("One")})
    assert cli("docs", "add", "Горн", "acme").status == 0
    assert "a to z" in cli("docs", "add", "Печь", "acme").refused()
    assert "a to z" in cli("docs", "add", "Печь", "acme", "--replace").refused()
    assert cli("docs", "add", "Печь oven", "acme").status == 0


def test_adding_again_is_harmless_and_a_clash_needs_replace(cli, write):
    write({"a.md": page("One")})
    other = write({"b.md": page("Two"), "c.md": page("Three")}, "other")
    assert [cli("docs", "add", "Acme CLI", "acme").status for _ in range(2)] == [0, 0]
    assert "--replace" in cli("docs", "add", "Acme CLI", "other").refused()
    assert "too like Acme CLI" in cli("docs", "add", "acme-cli", "acme").refused()
    cli("docs", "add", "Acme CLI", "missing", "--replace").refused()
    assert cli.json("docs", "update")[0]["pages"] == 1
    (replaced,) = cli.json("docs", "add", "Acme CLI", "other", "--replace")
    assert (replaced["outcome"], replaced["pages"]) == ("replaced", 2)
    assert [each.location for each in catalog().sets()] == [str(other)]


@pytest.mark.parametrize("name", ['Say "hi" CI/CD', ".NET", "日本語", "C++"])
def test_a_name_is_kept_as_it_is_said_and_stays_out_of_paths(cli, write, home, name):
    write({"a.md": page("One")})
    cli.json("docs", "add", name, "acme")
    assert names(cli) == [name]
    assert catalog().folder_of(catalog().named(name)).resolve().parent == home / "cache" / "sets"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Acme"], "a name and a location"),
        (["", "acme"], "The name"),
        (["../up", "acme"], "The name"),
        (["a" * 49, "acme"], "The name"),
        (["a\x1b[2Jb", "acme"], "cannot be shown"),
        (["Acme", ""], "no location"),
        (["Acme", "missing"], "does not exist"),
        (["Acme", "acme/a.md"], "is not a folder"),
        (["Acme", "empty"], "holds no pages"),
        (["Acme", "binary"], "not a text file"),
        (["Acme", "ftp://127.0.0.1/docs"], "such a URL"),
        (["Acme", "https://"], "such a URL"),
        (["Acme", "http://[::1/docs"], "not a valid URL"),
        (["Acme", "acme", "--path", "../empty"], "inside the location"),
        (["Acme", "acme", "--path", "out"], "a link that leaves"),
        (["Acme", "acme", "--url", "javascript:x"], "published docs"),
        (["Acme", "acme", "--tags", "v*"], "git repository"),
        (["Acme", "acme", "--from", "team.toml"], "Leave out"),
        (["--from", "team.toml"], "Cannot read"),
        (["--from", "acme/a.md"], "not TOML"),
    ],
)
def test_bad_input_is_one_line_and_adds_nothing(cli, write, home, arguments, cause):
    (write({"a.md": page("One")}) / "out").symlink_to(write({"b.md": b"\0\1\2" * 99}, "binary"))
    write({"main.c": "int x;"}, "empty")
    assert cause in cli("docs", "add", *arguments).refused()
    assert (names(cli), files_in(home / "cache" / "sets")) == ([], [])


def test_an_unknown_name_is_refused_with_those_there_are(cli, write):
    cli.json("docs", "add", "Acme", write({"a.md": page("One")}))
    for action in ("update", "remove"):
        assert "Acme" in cli("docs", action, "Other").refused()


def test_a_folder_that_is_gone_shows_as_trouble_and_stops_no_other(cli, write):
    for name in ("one", "two"):
        cli.json("docs", "add", name, write({"a.md": page(name)}, name))
    os.rename("one", "moved")
    assert "one: The folder" in cli("docs", "list").out
    result = cli("docs", "update")
    assert (result.status, "Updated two" in result.out, "error: one: " in result.err) == (2, True, True)


def test_a_damaged_catalogue_is_not_overwritten(cli, write, home):
    write({"docs-sets.toml": "[[docs]]\nname = 'Acme'\n"}, "home")
    assert "damaged" in cli("docs", "add", "Other", write({"a.md": page("One")})).refused()
    assert (home / "docs-sets.toml").read_text() == "[[docs]]\nname = 'Acme'\n"


def test_sets_added_at_once_are_all_kept(cli, write):
    folder = write({"a.md": page("One")})
    started = [Processes().start("docs", "add", f"set {number}", folder) for number in range(4)]
    assert [finish(each).status for each in started] == [0] * 4
    assert sorted(names(cli)) == [f"set {number}" for number in range(4)]


def team_file(write, *entries):
    tables = ("[[docs]]\n" + "".join(f"{key} = {json.dumps(each[key])}\n" for key in each) for each in entries)
    return write({"docs-sets.toml": "\n".join(tables), "handbook/a.md": page("Handbook")}, "team") / "docs-sets.toml"


def test_a_teams_file_adds_what_it_can_and_can_be_run_again(cli, write, repository):
    repository.commit({"docs/a.md": page("One")}, "1.10")
    file = team_file(
        write,
        {"name": "Typo", "location": "handbook", "pth": "x"},
        {"name": "Handbook", "location": "handbook"},
        {"name": "Acme", "location": repository.url, "ref": "1.10"},
    )
    for outcome in ("added", "unchanged"):
        result = cli("docs", "add", "--from", file, "--json")
        assert (result.status, json.loads(result.out.splitlines()[-1])["outcome"]) == (2, outcome)
        assert "error: Typo: In this set, pth is not valid" in result.err
    assert names(cli) == ["Handbook", "Acme"]
    assert copy_of("Handbook").snapshots[0].folder == file.with_name("handbook")


def test_a_teams_file_is_read_only_when_it_is_named(cli, write):
    os.chdir(team_file(write, {"name": "Handbook", "location": "handbook"}).parent)
    assert names(cli) == []


@pytest.mark.parametrize(
    "entry",
    [
        {"location": "ext::sh -c touch% MARK"},
        {"location": "--upload-pack=touch MARK"},
        {"location": "ssh://-oProxyCommand=touch MARK/x"},
        {"location": "-oProxyCommand=touch MARK:x"},
        {"ref": "--upload-pack=touch MARK"},
        {"ref": "main:refs/heads/other"},
        {"tags": "--upload-pack=touch MARK"},
        {"path": "../.."},
        {"path": "/"},
        {"location": ["a", "list"]},
    ],
)
def test_a_teams_file_runs_nothing_and_stays_in_the_checkout(cli, write, repository, tmp_path, entry):
    repository.commit({"docs/a.md": page("One")})
    marked = json.loads(json.dumps(entry).replace("MARK", str(tmp_path / "mark")))
    cli("docs", "add", "--from", team_file(write, {"name": "Acme", "location": repository.url} | marked)).refused()
    assert (names(cli), (tmp_path / "mark").exists()) == ([], False)
