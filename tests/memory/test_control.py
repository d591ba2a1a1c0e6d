"""Forgetting, erasing, exporting and copying."""

import os
import sqlite3
from contextlib import closing

import pytest

from tests.support.commands import everything_stored, sql
from tests.support.providers import MODELS, Step


@pytest.mark.parametrize("way", ["id", "matching", "all", "asking"])
def test_what_is_forgotten_leaves_no_bytes_and_reaches_no_model(cli, db, provider, way):
    stated = cli.ask("Our cluster is called bluebird. How do I list releases?")["session_id"]
    assert "bluebird" in cli.ask("what is our cluster called?").answer
    provider.script = [Step("On Bluebird, run `docuctl releases`.")]
    cli.ask("How do I see releases?", "--model", MODELS["gemini"])
    cli.ask("Our cluster is called heron", "--user", "lee")
    fact = cli.json("memory", "list")[0]["id"]

    if way == "asking":
        asked = cli.ask("Forget that our cluster is called bluebird")
        assert (asked.reason, asked.result["facts"]) == ("forgotten", 1)
    else:
        assert (
            cli(
                "memory", "forget", *{"id": [fact[:6]], "matching": ["--matching", "BlueBird"], "all": ["--all"]}[way]
            ).status
            == 0
        )
    assert "bluebird" not in everything_stored(db)
    assert cli.facts("--user", "lee") == ["Our cluster is called heron"]

    provider.script, provider.requests = [Step("Fine.")], []
    cli.lab("And the logs?", "--session", stated, "--remember", "--memory", "database", "--model", MODELS["gemini"])
    assert "[forgotten]" in provider.sent
    assert "bluebird" not in (provider.sent + everything_stored(db)).lower()
    assert cli.facts() == []


def test_forgetting_takes_no_more_than_was_asked(cli, provider):
    answer = cli.ask("I run 2.x. How do I roll back production?")
    for fact in ("I always deploy to production", "I like C# a lot", "I write C++ daily", "My cluster is called atlas"):
        cli("memory", "add", fact)
    cli("memory", "forget", cli.json("memory", "list")[0]["id"])
    cli("memory", "forget", "--matching", "c++")
    cli.ask("Forget it, how do I resize a cluster?")
    provider.script = [Step(call="forget", args={"text": "cluster"}), Step("Fine.")]
    cli.ask("How do I resize a cluster?", "--model", MODELS["gemini"])
    assert cli.facts() == ["I like C# a lot", "My cluster is called atlas"]
    assert answer.answer in [each["text"] for each in cli.json("sessions", "show", answer["session_id"])]
    cli.ask("Forget my cluster name")
    assert cli.facts() == ["I like C# a lot"]
    assert "no database" in cli("memory", "forget", "--all", "--db", "typo.db").refused()


@pytest.mark.parametrize(
    ("phrase", "trace"), [("dana+ops@example.com", "+ops"), ("C++17", "++17"), ("ticket#42", "#42"), ("İzmir", "zmir")]
)
def test_a_phrase_with_a_sign_or_a_dotted_capital_in_it_is_forgotten(cli, phrase, trace):
    session = cli.ask(f"How do I list releases for {phrase}?")["session_id"]
    assert trace in cli("sessions", "show", session).out
    cli("memory", "forget", "--matching", phrase)
    assert trace not in cli("sessions", "show", session).out + cli("memory", "export").out


def test_a_fact_that_was_also_added_outlives_its_session(cli):
    session = cli.ask("My shell is zsh")["session_id"]
    cli("memory", "add", "My shell is zsh")
    cli("sessions", "delete", session)
    assert cli.facts() == ["My shell is zsh"]


def test_forgetting_a_message_takes_its_recalled_copies_along(cli, db):
    cli.ask("How do I list releases for zebrafish?")
    assert "zebrafish" in cli.ask("What did I ask about releases?").answer
    cli("memory", "forget", cli.json("memory", "search", "zebrafish")[0]["id"])
    assert "zebrafish" not in everything_stored(db)
    assert "No memory has the id" in cli("memory", "forget", "nothing").refused()


def test_deleting_a_session_removes_what_was_learned_and_recalled_from_it(cli, db):
    doomed = cli.ask("I run 1.x and my editor is helix. How do I list releases for zebrafish?")["session_id"]
    cli.ask("What did I ask about releases?")
    assert "1 fact" in cli("sessions", "delete", doomed[:8]).out
    assert not any(word in everything_stored(db) for word in ("zebrafish", "helix", doomed))
    assert "1.x" in cli.ask("Which version am I on?").answer


def test_unsetting_removes_the_key_itself(cli, db):
    cli.ask("I run docuctl 1.x")
    assert cli("state", "unset", "user:docuctl_version").status == 0
    assert "user:docuctl_version" not in cli.ask("Which version am I on?")["state"]
    assert "user:docuctl_version" not in everything_stored(db)
    assert "no key" in cli("state", "unset", "user:docuctl_version").refused()


def test_erase_leaves_nothing_of_one_user_and_all_of_the_others(cli, db):
    for user, mark in (("quentin", "zebrafish"), ("lee", "heron")):
        os.environ["DOCS_ASSISTANT_USER"] = user
        cli.ask(f"I run 1.x and our cluster is called {mark}. How do I roll back?")
        cli.tool("journal", "save_note", "--title", mark, "--content", f"{mark} " * 3000)
        cli.tool("journal", "set_preference", "--key", "pager", "--value", mark)
        cli.tool("journal", "add_team_bookmark", "--name", f"board {len(user)}", "--url", "https://example.com")
        cli.tool("journal", "list_team_bookmarks")
        cli.tool("tutor", "record_topic_completion", "--topic", mark, "--quiz-score", 80)
    before = cli("memory", "export").out
    assert "--yes" in cli("erase", "--user", "quentin").refused()
    with closing(sqlite3.connect(":memory:" if "://" in db else db)) as other_client:
        other_client.execute("SELECT * FROM sqlite_master").fetchall()
        assert db.rpartition("/")[2] in cli("erase", "--user", "quentin", "--yes").out
        assert not any(word in everything_stored(db) for word in ("quentin", "zebrafish"))
    assert cli("memory", "export").out == before
    assert cli.tool("journal", "list_team_bookmarks").result["count"] == 2
    assert cli.tool("journal", "search_notes", "--query", "heron").result["count"] == 1


def fill(cli, provider):
    first = cli.ask("I work in marketing. How do I list releases?")["session_id"]
    cli.ask("I work in finance now")
    cli("memory", "add", "Zoë’s cluster is 日本")
    cli.tool("journal", "save_note", "--title", "Failover", "--content", "Drain first")
    provider.script = [Step("They wanted an overview of rollouts.")]
    assert cli("sessions", "summarize", first, "--model", MODELS["gemini"]).status == 0
    return first


def test_export_and_import_are_a_lossless_round_trip(cli, db, provider, tmp_path):
    os.environ["DOCS_ASSISTANT_DB"] = str(tmp_path / "source.db")
    fill(cli, provider)
    exported = cli("memory", "export").out
    os.environ["DOCS_ASSISTANT_DB"] = db
    (tmp_path / "m.jsonl").write_bytes(exported.replace("\n", "\r\n").encode("utf-16"))
    assert cli.json("memory", "import", "m.jsonl") == [{"imported": len(exported.splitlines()) - 1}]
    assert cli.json("memory", "import", "m.jsonl") == [{"imported": 0}]
    assert cli("memory", "export").out == exported
    assert "docuctl releases" in str(cli.json("memory", "search", "overview of rollouts"))


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("{", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not an object"),
        ("{}", "text is missing"),
        ('{"text": 3}', "text is not valid"),
        ('{"text": " "}', "no text"),
        ('{"text": "a", "made_at": 1e99}', "made_at is not valid"),
        ('{"text": "a", "confidence": NaN}', "confidence is not valid"),
        ('{"text": "a", "kind": "episode", "at": "noon"}', "at is not valid"),
        ('{"text": "a", "kind": "dream"}', "kind is not valid"),
        ('{"text": "a", "app": "shop"}', "its app"),
        ('{"text": "a", "format": 9}', "newer"),
    ],
    ids=lambda value: value[:40],
)
def test_one_bad_line_imports_nothing(cli, line, says):
    error = cli("memory", "import", "-", stdin='{"text": "Fine"}\n' + line).refused()
    assert "Line 2" in error
    assert says in error
    assert cli.facts() == []


def test_an_import_may_leave_fields_out_and_hold_broken_characters(cli):
    lines = ['{"text": "Caf\\ud800 \\u0000hours", "id": null, "made_at": 5, "extra": 1}', '{"text": "b", "at": "x"}']
    assert cli.json("memory", "import", "-", stdin="\n".join(lines)) == [{"imported": 2}]
    assert cli.facts() == ["Caf\ufffd hours", "b"]


def test_a_summary_is_extracted_until_a_model_writes_one(cli, provider):
    first = fill(cli, provider)
    summaries = {each["id"]: each["summary"] for each in cli.json("sessions", "list", "--agent", "docs")}
    assert summaries.pop(first) == "They wanted an overview of rollouts."
    assert list(summaries.values()) == ["I work in finance now"]
    assert "--model" in cli("sessions", "summarize", first).refused()


def test_copy_brings_everything_into_postgres_and_can_be_repeated(cli, provider, postgres):
    first = fill(cli, provider)
    cli.ask("I run docuctl 2.x", "--user", "lee")
    views = [
        ("memory", "export"),
        ("sessions", "list"),
        ("sessions", "show", first),
        ("state", "show", "--user", "lee"),
    ]
    for _ in range(2):
        assert cli("copy", postgres).status == 0
        assert [cli.json(*view, "--db", postgres) for view in views] == [cli.json(*view) for view in views]
    assert cli.tool("journal", "list_notes", "--db", postgres).result["count"] == 1
    assert cli.ask("and the logs?", "--session", first, "--db", postgres).status == "answered"
    assert sql(postgres, "SELECT count(*) > 0 FROM assistant_pgvectors") == [(True,)]
