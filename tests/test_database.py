"""Opening databases: the ones to refuse, the ones to mend, and the ones that others open too."""

import asyncio
import os
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from google.adk.sessions import DatabaseSessionService

from docs_assistant.database import locks
from docs_assistant.database.core import Database
from docs_assistant.errors import AssistantError
from docs_assistant.memory import opening
from tests.support.commands import as_url, sql
from tests.support.providers import MODELS, Step
from tests.support.secrets import noise

QUESTION = "How do I list releases?"


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda path: path.write_text("x"), "not a database"),
        (lambda path: path.write_text("some notes\n" * 500), "not a database"),
        (lambda path: sql(path, "CREATE TABLE sessions (id, cookie)"), "another program's"),
        (lambda path: (path.touch(), path.chmod(0o444)), "read-only"),
    ],
)
def test_a_file_that_is_not_ours_is_refused_and_left_untouched(cli, tmp_path, make, says):
    path = tmp_path / "theirs" / "x.db"
    path.parent.mkdir()
    make(path)
    before = path.read_bytes()
    for result in (cli.lab(QUESTION, "--db", path), cli("sessions", "list", "--db", path)):
        assert says in result.refused()
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


@pytest.mark.parametrize(
    ("db", "says"), [("no/such/x.db", "does not exist"), (".", "not a file"), ("mysql://h/x", "not supported")]
)
def test_a_wrong_place_is_refused(cli, db, says):
    assert says in cli.lab(QUESTION, "--db", db).refused()


def test_a_database_from_a_newer_release_is_refused_untouched(cli, db):
    cli.ask(QUESTION)
    sql(db, "UPDATE assistant_format SET version = 99")
    assert "newer" in cli("ask", QUESTION).refused()
    assert sql(db, "SELECT count(*), max(version) FROM sessions, assistant_format") == [(1, 99)]


def test_migrations_run_in_order_and_a_failed_one_changes_nothing(cli, db, monkeypatch):
    cli("memory", "add", "My shell is zsh")
    steps = ["CREATE TABLE later (a INTEGER)", "INSERT INTO later VALUES (1)", "INSERT INTO nowhere VALUES (1)"]
    migrations = [
        *opening.MIGRATIONS,
        *(lambda connection, step=step: connection.exec_driver_sql(step) for step in steps),
    ]
    monkeypatch.setattr(opening, "MIGRATIONS", migrations)
    cli("memory", "list").refused(1)
    assert sql(db, "SELECT version FROM assistant_format") == [(len(migrations) - 3,)]
    migrations.pop()
    assert cli.facts() == ["My shell is zsh"]
    assert sql(db, "SELECT version, a FROM assistant_format, later") == [(len(migrations), 1)]


def test_plain_adk_and_we_open_each_others_databases(cli, db):
    async def with_plain_adk(work):
        async with DatabaseSessionService(as_url(db)) as service:
            return await work(service)

    owner = {"app_name": "docs_assistant", "user_id": "dana"}
    theirs = asyncio.run(
        with_plain_adk(lambda service: service.create_session(state={"user:docuctl_version": "1.x"}, **owner))
    )
    sql(db, "DELETE FROM adk_internal_metadata")  # as a kill during ADK's own set-up leaves it
    answer = cli.ask("How do I roll back?", "--session", theirs.id).answer
    assert "release revert" in answer
    assert (
        asyncio.run(with_plain_adk(lambda service: service.get_session(session_id=theirs.id, **owner))).state[
            "last_answer"
        ]
        == answer
    )


def test_odd_characters_in_the_path_name_that_very_file_which_is_private(cli, home):
    cli.lab(QUESTION, "--db", "a?b%20c#.db")
    cli.ask(QUESTION)
    assert sql("a?b%20c#.db", "SELECT count(*) FROM sessions") == [(1,)]
    assert [path for path in (Path("a?b%20c#.db"), home, *home.rglob("*")) if path.stat().st_mode & 0o077] == []


def test_looking_creates_no_database(cli, home):
    assert cli.json("sessions", "list") == cli.json("memory", "list", "--db", "typo.db") == []
    assert not list(home.parent.rglob("*.db"))


def test_readers_do_not_wait_for_a_writer(cli, home):
    cli.ask(QUESTION)
    with closing(sqlite3.connect(home / "assistant.db")) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert len(cli.json("sessions", "list")) == 1
        assert cli.json("memory", "search", "releases")


def test_no_write_lock_is_held_across_a_model_call(cli, home, provider):
    def write_meanwhile(_):
        with closing(sqlite3.connect(home / "assistant.db", timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")
        return Step("It was free.")

    provider.script = write_meanwhile
    assert cli.ask(QUESTION, "--model", MODELS["gemini"]).answer == "It was free."


async def test_a_wait_for_a_lock_is_announced_and_bounded(db, monkeypatch, caplog):
    monkeypatch.setattr(locks, "MAX_WAIT_SECONDS", 0.7)
    one, other = Database(db), Database(db)
    async with one.lock("a", holder="nobody"), other.lock("b", holder="nobody"):
        with pytest.raises(AssistantError, match="Gave up waiting for the first"):
            async with other.lock("a", holder="the first"):
                pass
    async with other.lock("a", holder="the first"):
        assert caplog.text.count("Waiting for the first") == 1
    await asyncio.gather(one.close(), other.close())


@pytest.mark.parametrize("arguments", [["ask", QUESTION], ["search", "releases"], ["memory", "add", "I like tea"]])
def test_a_sqlite_that_is_too_old_is_named(cli, monkeypatch, arguments):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    assert "has SQLite 3.31.1, and 3.35 is needed" in cli(*arguments).refused(1)


def test_the_password_is_never_printed(cli, postgres):
    password = noise(12)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        closed = f"127.0.0.1:{unused.getsockname()[1]}/x"
    for place, says in (
        (postgres.rpartition("@")[2], "refused the login"),
        (closed, "No connection"),
        ("a@b/c", "%40"),
    ):
        os.environ["DOCS_ASSISTANT_DB"] = f"postgresql://postgres:{password}@{place}"
        said = str([cli("ask", QUESTION), cli("doctor")])
        assert says in said
        assert password not in said


def test_another_programs_postgres_database_is_refused(cli, postgres):
    sql(postgres, "CREATE TABLE orders (id INTEGER)")
    assert "another program's" in cli("ask", QUESTION, "--db", postgres).refused()


def test_a_connection_that_drops_during_a_turn_is_one_clear_line(cli, postgres, provider):
    server, name = os.environ["DOCS_ASSISTANT_TEST_POSTGRES"], postgres.rpartition("/")[2]

    def drop(_):
        sql(server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        sql(server, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")
        return Step("Too late.")

    provider.script = drop
    assert "No connection" in cli.lab(QUESTION, "--db", postgres, "--model", MODELS["gemini"]).refused(1)
    sql(server, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert cli.json("sessions", "list", "--db", postgres)[0]["status"] == "interrupted"
