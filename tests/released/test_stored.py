"""What a release stored, in all three apps and on both databases, opens whole and can be carried on with."""

import gzip
import json
import os
import time
from pathlib import Path

import pytest

from tests.released import history
from tests.support.commands import everything_stored, sql

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.txt"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, db, write, embeddings):
    """Fills the database as that release left it, and gives what that release showed of it."""

    def unpacked(name):
        return gzip.decompress((request.param / f"{name}.gz").read_bytes())

    if "://" in db:
        sql(db, unpacked("postgres.sql").decode())
    else:
        Path(db).write_bytes(unpacked("sqlite.db"))
    os.environ["DOCS_ASSISTANT_PAGES"] = str(write(history.PAGES))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield json.loads(unpacked("postgres.json" if "://" in db else "sqlite.json"))
    time.tzset()


@pytest.fixture
def sessions(release, db):
    sql(db, f"UPDATE assistant_facts SET used_at = {time.time()}")  # or they would go stale as the files age
    return release["sessions"]


def test_everything_shows_as_it_did(cli, release):
    now = history.views(cli)
    for command, lines in release["views"].items():
        for then, line in zip(lines, now[command], strict=True):
            assert {name: line[name] for name in then} == then, command


def test_conversations_go_on_where_they_were(cli, sessions):
    assert "acme serve" in cli.ask("2.1", "--user", "lee").answer
    assert "30 days" in cli.ask("and how long are they kept?", "--session", sessions["logs"]).answer
    assert "2 hours" in cli.ask("and how long are they kept?", "--session", sessions["chat model"]).answer
    assert "acme up" in cli.ask("How do I start the server?", "--session", sessions["answered"]).answer


def test_facts_and_answers_are_recalled_and_checked_against_todays_docs(cli, sessions, write):
    assert "helix" in cli.ask("Which editor do I use?").answer
    assert "finance" in cli.ask("What is my role?").answer
    recalled = cli.ask("What did you tell me about the logs?")
    assert (recalled.reason, "acme logs --follow" in recalled.answer) == ("conversation_recalled", True)
    assert recalled.sources[0] == {"page": "logs.md", "line": 3, "heading": "Logs", "docs": "acme"}
    write({"logs.md": "# Logs\n\nRead the logs with `acme tail`."})
    assert "acme tail" in cli.ask("What did you tell me about the logs?").answer


def test_old_and_new_gaps_are_counted_together(cli, sessions):
    cli.ask("Is there a Terraform provider?", "--user", "lee")
    assert [(each["question"], each["count"]) for each in cli.json("gaps")] == [("Is there a Terraform provider?", 2)]


def test_adding_old_sessions_again_brings_no_recalled_or_forgotten_text(cli, sessions):
    before = {each["id"] for each in cli.json("memory", "export")}
    for name in ("fact recalled", "answer recalled", "stated"):
        cli.lab("thanks", "--session", sessions[name], "--memory", "database", "--remember")
    assert {each["text"] for each in cli.json("memory", "export") if each["id"] not in before} == {"thanks"}


def test_forgetting_and_erasing_reach_old_sessions(cli, sessions, db):
    cli.json("memory", "forget", next(each["id"] for each in cli.json("memory", "list") if "helix" in each["text"]))
    assert "helix" not in everything_stored(db)
    assert cli.json("sessions", "show", sessions["fact recalled"])[-1]["text"] == "[forgotten]"
    cli.json("erase", "--yes")
    assert not any(word in everything_stored(db) for word in ("dana", "finance", "drain", "terraform"))
    assert len(cli.json("sessions", "list", "--user", "lee")) == 1


def test_the_journal_and_the_tutor_go_on(cli, sessions):
    assert cli.tool("journal", "log_operation", "--operation", "Paged", "-c").result["count"] == 2
    assert cli.tool("journal", "search_notes", "--query", "drain").result["notes"][0]["id"] == "n1"
    assert cli.tool("journal", "save_note", "--title", "a", "--content", "b").result["id"] == "n2"
    assert cli.tool("journal", "get_preferences").result["preferences"] == {"tone": "calm"}
    assert cli.tool("journal", "list_team_bookmarks", "--user", "lee").result["count"] == 1
    assert cli.tool("tutor", "answer_quiz", "--answers", "wipe").result["grade"] in "AF"
    progress = cli.tool("tutor", "get_user_progress").result
    assert (progress["quiz_scores"]["logs"], progress["learning_goals"]) == (80, ["clear the cache"])
    assert "acme logs" in str(cli.tool("tutor", "search_past_lessons", "--query", "logs").result)


def test_the_migration_brings_the_teams_tables(cli, sessions):
    assert cli.tool("feedback", "wrong", "--session", sessions["logs"]).status in ("uncertain", "not_found")
    assert cli.json("gaps")[0]["reported"] == 1
    question = cli.json("answers", "add", cli.json("gaps")[0]["question"], "--text", "Ask Kim.")[0]["question"]
    assert "Ask Kim." in cli.ask(question, "--user", "lee").answer
    cli.tool("journal", "save_note", "--title", "Rota", "--content", "It changes on Mondays", "--shared")
    assert cli.tool("journal", "search_notes", "--query", "rota", "--user", "lee").result["notes"]
