"""Requests to forget: nothing goes on a guess, and what is meant goes."""

import json

import pytest

from tests.support.commands import everything_stored
from tests.support.providers import MODELS, Step

GEMINI = ("--model", MODELS["gemini"])
CLUSTERS = ["Our staging cluster is called wren", "Our production cluster is called heron"]
pytestmark = pytest.mark.usefixtures("embeddings")


def add(cli, *facts):
    for fact in facts:
        cli("memory", "add", fact)


@pytest.mark.parametrize(
    "request_",
    [
        "Forget who my manager is",
        "please wipe what I told you about my manager",
        "I'd rather you didn't keep my boss's name",
        "forget that",
    ],
)
def test_one_clear_match_is_forgotten_at_once_and_named(cli, db, request_):
    cli.ask("My shell is zsh")
    cli.ask("My manager is Ottoline")
    result = cli("ask", request_)
    assert "“My manager is Ottoline”" in result.err
    assert "Forgotten: “My" in result.out
    assert cli.facts() == ["My shell is zsh"]
    assert "ottoline" not in everything_stored(db)


def test_the_first_thing_said_is_not_taken_for_the_last(cli):
    for message in ("I'm in Calgary", "My shell is zsh"):
        cli.ask(message)
    cli.ask("The first fact I gave you, remove it.", "-c")
    assert "My shell is zsh" in cli.facts()


@pytest.mark.parametrize(("reply", "kept"), [("yes", []), ("no", [0, 1]), ("How do I list releases?", [0, 1])])
def test_several_matches_are_confirmed_first(cli, reply, kept):
    add(cli, *CLUSTERS)
    asked = cli.ask("Forget our cluster's name")
    assert (asked.reason, all(each in asked.answer for each in CLUSTERS)) == ("forget_unsure", True)
    assert cli.facts() == CLUSTERS
    cli.ask(reply)
    cli.ask("yes")  # too late for an offer that was passed over
    assert cli.facts() == [CLUSTERS[at] for at in kept]


def test_a_number_picks_what_to_forget_in_another_process(shell):
    add(shell, *CLUSTERS)
    listed = shell.ask("Forget our cluster's name").answer
    assert shell.ask("2").reason == "forgotten"
    (left,) = shell.facts()
    assert f"1. “{left}”" in listed


@pytest.mark.parametrize(
    "reply", ["keep 1, forget 2", "not 1", "7", "don't forget 2", "all but 2", "why 2?", "yes, but keep 2"]
)
def test_a_reply_that_is_more_than_a_pick_forgets_nothing(cli, reply):
    add(cli, *CLUSTERS)
    cli.ask("Forget our cluster's name")
    cli.ask(reply, "-c")
    assert cli.facts() == CLUSTERS


def test_giving_up_on_a_question_deletes_nothing(cli):
    add(cli, CLUSTERS[0], "We deploy to staging every morning")
    for message in ("How do I read the logs?", "and for staging?", "oh forget it"):
        cli.ask(message, "-c")
    assert len(cli.facts()) == 2


def test_a_products_own_forget_command_is_looked_up(cli, write):
    pages = write({"a.md": "# Removing snapshots\n\nTo forget old snapshots, run `acme forget --keep-last 3`."})
    add(cli, "My old snapshots are on the NAS")
    assert "--keep-last" in cli.ask("forget my old snapshots", "--pages", pages).answer
    assert cli.facts() == ["My old snapshots are on the NAS"]


def test_an_everyday_word_is_forgotten_only_where_it_was_the_fact(cli, db):
    session = cli.ask("Where do the logs go?")["session_id"]
    for message in ("I use Go", "My team is called Release", "Which language do I use?"):
        cli.ask(message)
    for message in ("Forget that I use Go", "Forget my team's name"):
        assert cli.ask(message).reason == "forgotten"
    assert cli.json("sessions", "show", session)[0]["text"] == "Where do the logs go?"
    assert not any(each in everything_stored(db) for each in ("use go", "called release"))
    reply = cli.ask("How do I list releases?").answer
    assert "release" in cli.ask("What is a release?").answer
    assert {reply, "Where do the logs go?", "What is a release?"} < {
        each["text"] for each in cli.json("memory", "export")
    }
    assert "A release is" in cli("memory", "export").out


@pytest.mark.parametrize(("request_", "left"), [("Forget that I use Zed", 1), ("Forget which editor I use", 0)])
def test_what_a_fact_replaced_goes_with_it_unless_the_request_singles_the_fact_out(cli, request_, left):
    for message in ("My editor is Kate", "My editor is Zed now"):
        cli.ask(message)
    if cli.ask(request_).reason == "forget_unsure":
        cli.ask("yes")
    assert cli.facts("--history") == ["My editor is Kate"][:left]


def test_a_request_with_words_of_its_own_does_not_take_the_last_fact(cli):
    for message in ("I run in the mornings", "I swim in the evenings", "Kindly forget that I run."):
        cli.ask(message, "-c")
    assert "I swim in the evenings" in cli.facts()


def test_a_private_detail_is_forgotten_from_its_session(cli, db):
    cli.ask("I always take Prozac")
    assert cli.ask("forget what I said about Prozac").reason == "forgotten"
    assert "prozac" not in everything_stored(db)


def test_what_was_forgotten_is_not_recalled_from_the_turns_own_history(cli, db):
    cli.ask("My manager is Will Ottoline")
    cli.ask("Forget who my manager is. Who is my manager?", "-c")
    assert not any(each in everything_stored(db) for each in ("ottoline", "is will"))


def test_the_version_is_forgotten_like_a_fact(cli, db):
    cli.ask("I run docuctl 1.x")
    turn = cli.ask("forget which version I run")
    assert (turn.reason, "user:docuctl_version" in turn["state"]) == ("forgotten", False)
    assert cli.ask("How do I roll back?").reason == "version_matters"


def test_everything_goes_only_after_a_yes(cli, db):
    cli.ask("I run docuctl 1.x and my shell is zsh")
    cli.ask("I always take Prozac")
    assert cli.ask("Forget everything you know about me").reason == "forget_unsure"
    assert len(cli.facts()) == 1
    assert "user:docuctl_version" not in cli.ask("yes")["state"]
    assert cli("memory", "export").out == ""
    assert "prozac" not in everything_stored(db)


@pytest.mark.parametrize("model", ["builtin", MODELS["gemini"]])
def test_a_question_beside_the_request_is_answered(cli, db, provider, model):
    cli.ask("My manager is Ottoline")
    provider.script = [Step("Run `docuctl releases` (releases.md:5).")]
    turn = cli.ask("Forget that my manager is Ottoline. How do I list releases?", "-c", "--model", model)
    assert (turn.status, "docuctl releases" in turn.answer, "Forgotten" in turn.answer) == ("answered", True, True)
    assert "ottoline" not in (everything_stored(db) + provider.sent).lower()
    assert "How do I list releases?" in cli("memory", "export").out


def test_a_chat_model_is_not_asked_whether_to_forget(cli, provider):
    add(cli, "My manager is Ottoline")
    provider.script = [Step("Noted.")]
    assert cli.ask("Please forget who my manager is", *GEMINI).reason == "forgotten"
    assert (cli.facts(), provider.requests) == ([], [])


def test_a_chat_models_own_call_to_forget_is_confirmed_first(cli, provider):
    add(cli, "My manager is Ottoline")
    provider.script = [Step(call="forget", args={"text": "my manager"}), Step("See releases.md:5.")]
    asked = cli.ask("How do I list releases?", *GEMINI)
    assert "Ottoline" in asked.answer
    assert cli.facts() == ["My manager is Ottoline"]
    assert cli.ask("yes", *GEMINI).result["facts"] == 1
    assert "Ottoline" not in json.dumps(cli.json("sessions", "show", asked["session_id"]))
