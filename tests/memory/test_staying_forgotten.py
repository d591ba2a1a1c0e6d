"""The ways by which forgotten text could stay, or return."""

import os

import pytest

from tests.support.commands import Processes, everything_stored, sql
from tests.support.providers import MODELS, Step

GEMINI = ("--model", MODELS["gemini"])
STATED = "Our cluster is called bluebird"


@pytest.fixture(autouse=True)
def source_outside_the_home(home):
    """The home counts as a part of everything that is stored."""
    os.environ["DOCS_ASSISTANT_DB"] = "source.db"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("is_released", [False, True])
def test_a_fact_goes_with_the_last_session_that_stated_it(cli, db, order, is_released):
    first, last = [cli.ask(STATED)["session_id"] for _ in range(2)][::order]
    if is_released:
        sql(db, """UPDATE assistant_facts SET metadata = '{"repeated": true}'""")
    cli("sessions", "delete", first)
    assert [(each["text"], each["session_id"]) for each in cli.json("memory", "list")] == [(STATED, last)]
    assert "1 fact" in cli("sessions", "delete", last).out
    assert "bluebird" not in everything_stored(db)


def test_a_fact_keeps_only_the_words_of_the_sessions_that_are_left(cli, db):
    first = cli.ask("My favourite editor is helix")["session_id"]
    cli.ask("My editor is helix")
    assert len(cli.facts()) == 1
    cli("sessions", "delete", first)
    assert (cli.facts(), "my favourite" in everything_stored(db)) == (["My editor is helix"], False)


@pytest.mark.parametrize("typed", ["", "Our cluster is called zebrafish", "How do I list releases for zebrafish?"])
def test_a_word_is_forgotten_in_piped_text_too(cli, db, provider, typed):
    provider.script = [Step("The host zebrafish is not reachable.")]
    cli.ask("why does this fail?", *GEMINI, stdin="E102: cannot reach zebrafish\nretrying in kestrel\n")
    cli.ask("what does this mean?", stdin="zebrafish: E102 token expired\n")
    if typed:
        cli.ask(typed)
    asked = cli.ask("forget about zebrafish")
    assert (cli.ask("yes") if asked.reason == "forget_unsure" else asked).reason == "forgotten"
    stored = everything_stored(db)
    assert ("zebrafish" in stored, "kestrel" in stored, "why does this fail" in stored) == (False, True, True)


def test_forgetting_everything_reaches_turns_that_memory_never_took(cli, db):
    cli.ask("What did I tell you about zebrafish?")
    cli.ask("How do I deploy kestrel?", "--no-remember")
    cli.ask("How do I roll back the heron service?")  # which waits for a version
    cli("memory", "forget", "--all")
    assert not any(word in everything_stored(db) for word in ("zebrafish", "kestrel", "heron"))
    assert cli.ask("How do I list releases?", "-c").status == "answered"


@pytest.mark.parametrize(
    ("command", "says"),
    [
        (["memory", "forget", "--matching", "bluebird"], "forgot something of yours"),
        (["memory", "forget", "--all"], "forgot something of yours"),
        (["erase", "--yes"], "session was deleted"),
    ],
)
@pytest.mark.parametrize("work", ["reply", "remember", "summary"])
def test_what_is_deleted_while_a_model_works_is_not_written_back(cli, db, provider, command, says, work):
    session = cli.ask(STATED)["session_id"]

    def delete_meanwhile(_):
        assert Processes()(*command).status == 0
        return Step(call="remember", args={"fact": STATED}) if work == "remember" else Step("It is about bluebird.")

    provider.script = delete_meanwhile
    arguments = ("sessions", "summarize", session) if work == "summary" else ("ask", "Is our cluster up?", "--json")
    assert says in cli(*arguments, *GEMINI).refused(1)
    assert "bluebird" not in everything_stored(db)


def test_another_users_deleting_disturbs_no_turn(cli, db, provider):
    cli.ask(STATED, "--user", "lee")
    provider.script = lambda _: Step(f"Status {Processes()('erase', '--yes', '--user', 'lee').status}.")
    assert cli.ask("How do I list releases?", *GEMINI).answer == "Status 0."


@pytest.mark.parametrize("was_copied_by_release", [False, True])
@pytest.mark.parametrize("way", ["id", "all", "session"])
def test_copying_again_brings_back_nothing_that_was_forgotten(cli, postgres, way, was_copied_by_release):
    there = ("--db", postgres)
    session = cli.ask(f"{STATED}. How do I list releases?")["session_id"]
    cli("copy", postgres)
    if was_copied_by_release:
        sql(postgres, "DELETE FROM assistant_forgotten WHERE scope = 0")
    assert "bluebird" in cli.ask("what is our cluster called?").answer  # new to the target
    fact = cli.json("memory", "list", *there)[0]["id"]
    commands = {"id": ("memory", "forget", fact), "all": ("memory", "forget", "--all")}
    assert cli(*commands.get(way, ("sessions", "delete", session)), *there).status == 0
    cli.ask("My editor is helix")
    for _ in range(2):
        assert cli("copy", postgres).status == 0
        assert "bluebird" not in everything_stored(postgres)
        assert cli.facts(*there) == ["My editor is helix"]
    assert (session in [each["id"] for each in cli.json("sessions", "list", *there)]) == (way != "session")


def test_nor_a_note_a_setting_or_an_erased_user(cli, postgres):
    os.environ["DOCS_ASSISTANT_USER"], there = "quentin", ("--db", postgres)
    cli.ask("I run docuctl 1.x")
    cli.tool("journal", "save_note", "--title", "Failover", "--content", "Drain zebrafish first")
    cli("copy", postgres)
    cli("state", "unset", "docuctl_version", *there)
    cli.tool("journal", "delete_note", "--note-id", "n1", *there)
    cli.ask("How do I list releases?")
    cli("copy", postgres)
    assert not any(word in everything_stored(postgres) for word in ("zebrafish", "user:docuctl_version"))
    cli("erase", "--yes", *there)
    cli("copy", postgres)
    assert "quentin" not in everything_stored(postgres)


def test_copying_again_brings_what_a_session_has_added(cli, postgres):
    session = cli.ask("How do I list releases?")["session_id"]
    cli("copy", postgres)
    cli.ask("I run 1.x. How do I roll back?", "-c")
    cli("copy", postgres)
    for view in (("sessions", "show", session), ("state", "show"), ("memory", "export")):
        assert cli.json(*view, "--db", postgres) == cli.json(*view)


@pytest.mark.parametrize("word", ["zebrafish", "db-7.zebrafish.internal"])
def test_nor_does_a_follow_up_or_an_escape_keep_a_piped_word(cli, db, word):
    cli.ask(
        "why does this fail?", stdin=f'E102: deploy failed on {word}\n{{"log": "lock\\n{word}", "q": "a%20{word}"}}'
    )
    cli.ask("and how do I fix it?", "-c")
    cli.ask("How do I read logs?")
    if cli.ask(f"forget about {word}").reason == "forget_unsure":
        cli.ask("yes")
    assert ("zebrafish" in everything_stored(db), "how do i read logs" in everything_stored(db)) == (False, True)


@pytest.mark.parametrize("command", [("memory", "forget", "--all"), ("erase", "--yes"), ("sessions", "delete")])
def test_a_follow_up_that_is_copied_later_carries_nothing_back(cli, postgres, command):
    session = cli.ask("why does this fail?", stdin="E102: deploy failed on zebrafish\n")["session_id"]
    cli("copy", postgres)
    assert cli(*command, *[session] * ("delete" in command), "--db", postgres).status == 0
    cli.ask("and how do I fix it?", "-c")
    cli("copy", postgres)
    stored = everything_stored(postgres)
    assert ("zebrafish" in stored, "how do i fix it" in stored) == (False, True)


def test_forgetting_everything_elsewhere_takes_nothing_from_a_first_copy(cli, postgres):
    cli.ask("My editor is helix")
    for other in ("other.db", postgres):
        cli.ask("My shell is zsh", "--db", other)
        cli("memory", "forget", "--all", "--db", other)
    cli("copy", postgres, "--db", "other.db")
    assert "Left out" not in cli("copy", postgres).err
    assert cli.facts("--db", postgres) == ["My editor is helix"]


def test_a_copied_fact_follows_what_is_said_of_it_later(cli, postgres):
    there = ("--db", postgres)
    first = cli.ask("My editor is helix")["session_id"]
    cli.ask("I use tmux")
    cli.ask(STATED)
    cli("copy", postgres)
    cli("memory", "forget", "--matching", "bluebird", *there)
    for message in ("My editor is helix", "I don't use tmux anymore", STATED):
        cli.ask(message)
    cli("copy", postgres)
    cli("sessions", "delete", first, *there)
    assert cli.facts(*there) == cli.facts() == ["My editor is helix", STATED]


def test_facts_from_both_sides_replace_each_other_and_twins_go_together(cli, postgres):
    there = ("--db", postgres)
    for message in ("I work in marketing", STATED):
        cli.ask(message, *there)
    for message in (STATED, "I work in finance now"):
        cli.ask(message)
    cli("copy", postgres)
    cli("memory", "forget", cli.json("memory", "list", *there)[0]["id"], *there)
    assert cli.facts(*there) == ["I work in finance now"]
