"""What changed between versions, and releases that are fetched when someone runs them."""

import json
import os
import subprocess

import pytest

from docs_assistant.understanding import upgrades
from tests.support.commands import eventually, sql
from tests.support.providers import MODELS, Step
from training import upgrades as trainer

LOGS = "# Logs\n\n## Read the logs\n\nRead a voyage's logs with `ferry logs VOYAGE`.\n"
OLD = {
    "logs.md": LOGS,
    "ship.md": "# ferry ship\n\nShip a container with `ferry ship NAME`.\n\n## Options\n\n"
    "- `--force`: Skip the harbour's checks.\n- `--timeout`: How long to wait. Default: 30s.\n",
    "dock.md": "# ferry dock\n\nDock with `ferry dock`.\n\n## Options\n\n"
    "- `--berth`: Which berth to use.\n- `--tow`: Have a tug pull the ferry in.\n- `--quiet`: Print nothing.\n",
}
NEW = {
    "logs.md": LOGS,
    "ship.md": "# ferry ship\n\nShip a container with `ferry ship NAME`.\n\n## Options\n\n"
    "- `--sealed`: Seal the container first.\n- `--timeout`: How long to wait. Default: 5m.\n",
    "dock.md": "# ferry dock\n\nDock with `ferry dock`.\n\n## Options\n\n"
    "- `--berth`: Which berth to use.\n- `--quiet`: Print nothing.\n",
    "migrating.md": "# Migrating from 1 to 2\n\nRun `ferry migrate` once in each project before you ship again.\n",
}


@pytest.fixture
def pages(write):
    files = {f"{folder}/{name}": text for folder, own in (("v1", OLD), ("v2", NEW)) for name, text in own.items()}
    os.environ["DOCS_ASSISTANT_PAGES"] = str(write(files, "ferry"))


@pytest.fixture
def repository(write):
    def git(*arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)

    for tag, files in (("v1.4.0", OLD), ("v2.0.0", NEW)):
        folder = write({f"docs/{name}": text for name, text in files.items()}, "repository")
        for step in (["init"], ["add", "."], ["commit", "-m", tag], ["tag", tag]):
            git(*step)
    return folder.as_uri()


def changed(lines):
    return {(each["change"], each["name"]): each["page"] for each in lines}


@pytest.mark.usefixtures("pages")
def test_changes_gives_the_guide_and_then_each_change_with_its_source(cli):
    cli.ask("I run ferry 1.4")
    guide, *lines = cli.json("changes")
    assert (guide["change"], guide["page"], guide["from"], guide["to"]) == ("guide", "v2/migrating.md", "1", "2")
    expected = {
        ("removed", "ferry ship --force"): "v1/ship.md",
        ("removed", "ferry dock --tow"): "v1/dock.md",
        ("changed", "ferry ship --timeout"): "v2/ship.md",
        ("added", "ferry ship --sealed"): "v2/ship.md",
    }
    assert expected.items() <= changed(lines).items()
    assert "Removed flag `ferry dock --tow`" in cli("changes", "--from", "2", "--to", "v1.0").out
    assert {each["page"] for each in cli.json("changes", "timeout") if each["change"] != "guide"} == {"v2/ship.md"}
    assert "cover 1 and 2" in cli("changes", "--from", "7").refused()
    assert "two that differ" in cli("changes", "--from", "2.0", "--to", "latest").refused()


@pytest.mark.usefixtures("pages")
def test_what_this_user_has_asked_about_comes_first(cli):
    cli.ask("I run ferry 1.4. What does the --timeout of ferry ship do?")
    cli.ask("I run ferry 1.4. Can a tug tow the ferry in when I dock?", "--user", "lee")
    firsts = [cli.json("changes", "--user", user)[1]["name"] for user in ("dana", "lee")]
    assert firsts == ["ferry ship --timeout", "ferry dock --tow"]


@pytest.mark.usefixtures("pages")
@pytest.mark.parametrize("question", ["what changed between 1 and 2?", "Which flags were dropped in ferry v2?"])
def test_the_question_gets_the_same(cli, question):
    turn = cli.ask(question)
    assert (turn.reason, turn.sources[0]["page"], turn.calls) == ("changes", "v2/migrating.md", ["list_changes"])
    assert "ferry ship --force" in turn.answer
    assert len(turn.answer.split()) < 80
    assert "user:ferry_version" not in turn["state"]


@pytest.mark.usefixtures("pages")
def test_two_numbers_alone_ask_for_no_comparison(cli):
    assert cli.ask("How do I raise the ship timeout from 1 to 2 minutes?").calls == ["search_docs"]


@pytest.mark.usefixtures("pages")
def test_a_chat_model_is_given_the_changes_and_may_cite_them(cli, provider):
    provider.script = [
        Step(call="list_changes", args={"old": "1", "new": "2"}),
        Step("[docs] `--tow` is gone (v1/dock.md:8)."),
    ]
    turn = cli.ask("what changed between 1 and 2?", "--model", MODELS["gemini"])
    assert "ferry dock --tow" in json.dumps(provider.requests[1])
    assert (turn.reason, turn.sources[0]["page"], turn.unverified) == ("cited", "v1/dock.md", None)


def test_docs_without_versions_have_no_changes(cli, write):
    assert "nothing to compare" in cli("changes", "--pages", write({"logs.md": LOGS})).refused()


def test_a_release_is_fetched_in_the_background_once_someone_runs_it(cli, repository):
    os.environ["DOCS_ASSISTANT_EMBEDDINGS"] = "off"
    cli("docs", "add", "ferry", repository, "--tags", "v*")
    first = cli.ask("I run ferry 1.4. Which option skips the harbour's checks when I ship?")
    assert (first["state"]["user:ferry_version"], first.reason) == ("1.4.0", "still_fetching")
    assert "for ferry 2.0.0" in first.answer
    eventually(lambda: "1.4.0" in cli.json("docs", "list")[0]["fetched_versions"])
    later = cli.ask("Which option skips the harbour's checks when I ship?")
    assert ("--force" in later.answer, later.sources[0]["page"]) == (True, "1.4.0/ship.md")


def test_changes_waits_for_a_release_and_shared_text_is_embedded_once(cli, repository, embeddings, home):
    cli("docs", "add", "ferry", repository, "--tags", "v*")
    assert changed(cli.json("changes", "--from", "1.4"))["removed", "ferry dock --tow"] == "1.4.0/dock.md"
    assert cli.ask("How do I read a voyage's logs?").sources[0]["page"] == "2.0.0/logs.md"
    assert {each["page"].partition("/")[0] for each in cli.json("search", "tow a ferry to its berth")} == {"2.0.0"}
    (index,) = home.glob("cache/sets/*/index-*.db")
    query = "SELECT count(*), count(DISTINCT text) FROM passages WHERE heading = 'Logs > Read the logs'"
    assert sql(index, query) == [(2, 1)]


def test_the_shipped_fit_is_the_trainers(tmp_path):
    trainer.main(["--output", str(tmp_path / "fit.json")])
    fit = upgrades.Fit.model_validate_json((tmp_path / "fit.json").read_bytes())
    assert fit.frame == upgrades.load().frame
    assert fit.asks.weights == pytest.approx(upgrades.load().asks.weights, abs=0.02)
