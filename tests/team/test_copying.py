import asyncio
import os
from dataclasses import replace

import pytest

from docs_assistant import settings
from docs_assistant.agents.resources import Resources
from docs_assistant.memory.counts import Counts
from docs_assistant.team.copying import copy
from tests.support.commands import sql

SOURCE, TABLES = "own.db", ("assistant_shared_notes", "assistant_answers")


def copied(source, target, **whose):
    async def work():
        current = settings.load()
        async with Resources(replace(current, db=source)) as one, Resources(replace(current, db=target)) as other:
            return await copy(one.memory, other.memory, **whose)

    return asyncio.run(work())


def rows(db, columns="*"):
    return [sorted(sql(db, f"SELECT {columns} FROM {table}")) for table in TABLES]


@pytest.fixture
def add(cli):
    """A shared note and a verified answer, by one user."""

    def add(user, topic):
        vector = "x'00ff'" if user == "dana" else "NULL"
        cli.tool(
            "journal", "save_note", "--title", topic, "--content", "Ünï", "--shared", "--user", user, "--db", SOURCE
        )
        sql(
            SOURCE,
            f"""INSERT INTO assistant_answers (id, product, version, question, text, sources, author, at, model, vector)
            VALUES ('{topic}', 'acme', '', ':how?', 'So', '[]', '{user}', 5, 'm', {vector})""",
        )

    return add


def test_everything_arrives_as_it_is_and_is_found(cli, add, postgres):
    add("dana", "failover")
    add("lee", "quota")
    sql(SOURCE, "UPDATE assistant_shared_notes SET author = '' WHERE author = 'lee'")
    assert copied(SOURCE, postgres) == Counts(shared_notes=2, answers=2)
    assert rows(postgres) == rows(SOURCE)
    found = cli.tool("journal", "search_notes", "--query", "failover", "--user", "kim", "--db", postgres).result
    assert [each["author"] for each in found["notes"]] == ["dana"]


def test_one_users_arrive_under_another_name(add, postgres):
    add("dana", "failover")
    add("lee", "quota")
    assert copied(SOURCE, postgres, user="kim") == Counts()
    assert copied(SOURCE, postgres, user="dana", as_user="dkim") == Counts(shared_notes=1, answers=1)
    assert rows(postgres, "author") == [[("dkim",)]] * 2
    copied(SOURCE, postgres, user="lee")
    assert rows(postgres, "author") == [[("dkim",), ("lee",)]] * 2


def test_a_second_copy_adds_what_is_new_and_undoes_nothing(add, postgres):
    add("dana", "failover")
    add("lee", "quota")
    copied(SOURCE, postgres)
    for table in TABLES:
        sql(postgres, f"DELETE FROM {table} WHERE author = 'dana'; UPDATE {table} SET author = ''")
    add("kim", "backups")
    copied(SOURCE, postgres)
    copied(SOURCE, postgres, user="dana", as_user="dkim")
    assert rows(postgres, "author") == [[("",), ("kim",)]] * 2


def test_what_cannot_be_copied_is_refused(cli, add, postgres):
    assert "no database" in cli("copy", postgres, "--db", SOURCE).refused()
    add("dana", "failover")
    assert "from SQLite to PostgreSQL" in cli("copy", SOURCE, "--db", postgres).refused()


def test_the_command_brings_them_and_a_member_brings_only_their_own(cli, add, team):
    add("dana", "failover")
    add("lee", "quota")
    os.environ["DOCS_ASSISTANT_USER"] = "dana"
    assert "1 shared note and 1 answer from" in cli("copy", team.dana.url, "--db", SOURCE).out
    assert rows(team.lee.url, "author") == [[(team.dana,)]] * 2
    del os.environ["DOCS_ASSISTANT_USER"]
    [receipt] = cli.json("copy", team.owner.url, "--db", SOURCE)
    assert (receipt["shared_notes"], receipt["answers"]) == (2, 2)
    assert rows(team.lee.url, "author") == [sorted([(team.dana,), ("lee",)])] * 2
