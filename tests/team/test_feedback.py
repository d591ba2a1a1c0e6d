"""Saying that an answer was wrong, and what the team then sees."""

import os

import pytest

from tests.support.commands import Turn, everything_stored, first_place
from tests.support.handbook import CLEAR, HANDBOOK
from tests.support.providers import Step
from tests.support.secrets import github_token

pytestmark = pytest.mark.usefixtures("handbook")
MISSING = "How do I sign a build with a YubiKey?"


@pytest.mark.parametrize(
    "saying",
    [
        ("feedback", "wrong"),
        ("ask", "that's wrong"),
        ("ask", "/wrong", "-c"),
        ("ask", "that's wrong, the right command is kiln nuke"),
    ],
)
def test_a_wrong_answer_is_reported_and_the_next_best_follows(cli, saying):
    wrong = cli.ask(CLEAR)
    following = cli.tool(*saying)
    assert (following.reason, following["session_id"]) == ("next_best", wrong["session_id"])
    assert "kiln cache clear" in wrong.answer
    assert "kiln cache clear" not in following.answer
    assert "shared with the team" in following.answer
    assert len(following.answer.split()) < 80
    [gap] = cli.json("gaps", "--user", "lee")
    assert (gap["question"], gap["count"], gap["reported"], gap["given"]) == (CLEAR, 1, 1, wrong.sources[:1])


def test_no_passage_is_offered_twice_and_the_question_counts_once(cli):
    turns = [cli.ask(CLEAR)]
    while turns[-1].reason != "nothing_more":
        turns.append(cli.tool("feedback", "wrong"))
    places = [first_place(each) for each in turns[:-1]]
    assert len(set(places)) == len(places) > 3
    assert [(each["count"], each["reported"]) for each in cli.json("gaps")] == [(1, 1)]


def test_reports_top_the_gaps_with_a_masked_comment_and_no_name(cli, db):
    for user in ("ann", "bob"):
        cli.ask(MISSING, "--user", user)
    cli.ask(CLEAR)
    token = github_token()
    cli.tool("feedback", "wrong", "--comment", f"I meant the shared one, with {token}")
    shown = cli("gaps", "--user", "lee").out
    assert shown.index(CLEAR) < shown.index("cache.md:5") < shown.index("I meant the shared one") < shown.index(MISSING)
    assert "dana" not in shown + cli("gaps", "--json").out
    assert token.lower() not in everything_stored(db)


@pytest.mark.parametrize(
    "removal",
    [
        lambda cli, turn: cli("erase", "--yes"),
        lambda cli, turn: cli("sessions", "delete", turn["session_id"]),
        lambda cli, turn: cli("memory", "forget", "--matching", "clear the build cache"),
        lambda cli, turn: cli(
            "memory",
            "forget",
            next(
                e["id"] for e in cli.json("memory", "search", "zsh cache") if "zsh" in e["text"] and CLEAR in e["text"]
            ),
        ),
    ],
)
def test_a_report_goes_with_its_question(cli, removal):
    turn = cli.ask(f"I use zsh and {CLEAR}")
    cli.tool("feedback", "wrong", "--comment", "useless")
    assert cli.json("gaps")
    assert removal(cli, turn).status == 0
    assert cli.json("gaps") == []


@pytest.mark.parametrize("how", [{"stdin": "customer-4711 failed"}, {"flags": ["--no-remember"]}])
def test_a_paste_or_an_unrecorded_question_is_not_shared(cli, how):
    cli.ask(CLEAR, *how.get("flags", ()), stdin=how.get("stdin"))
    assert "not shared" in cli.tool("feedback", "wrong").answer
    assert cli.json("gaps") == []


def test_a_right_answer_is_no_gap(cli):
    cli.ask(MISSING)
    cli.ask(MISSING, "--user", "lee")
    assert cli.tool("feedback", "right").reason == "feedback_noted"
    assert [(each["count"], each["reported"]) for each in cli.json("gaps")] == [(1, 0)]


def test_a_complaint_that_gives_another_version_asks_again_and_reports_nothing(cli):
    assert "kiln cancel" in cli.ask("I run kiln 2.x. How do I cancel a build?").answer
    assert "kiln build --abort" in cli.ask("that's wrong, I'm on kiln 1.x", "-c").answer
    assert cli.json("gaps") == []


def test_a_complaint_beside_a_new_question_is_reported_too(cli):
    cli.ask(CLEAR)
    assert "`kiln build`" in cli.ask("that's wrong. How do I start a build?").answer
    assert [each["question"] for each in cli.json("gaps")] == [CLEAR]


def test_feedback_finds_the_last_answer_and_its_docs(cli, handbook):
    del os.environ["DOCS_ASSISTANT_PAGES"]
    first = cli.ask(CLEAR, "--pages", handbook)
    cli.ask("How do I start a build?", "--pages", handbook)
    cli.ask("remember that my editor is vim")
    assert cli.tool("feedback", "wrong").sources[0]["docs"] == "kiln"
    cli.tool("feedback", "wrong", "--session", first["session_id"][:8])
    assert {each["question"] for each in cli.json("gaps")} == {CLEAR, "How do I start a build?"}


def test_feedback_on_nothing_is_refused(cli, tmp_path):
    assert "Ask a question first" in cli("feedback", "wrong", "--db", "new.db").refused()
    assert not (tmp_path / "new.db").exists()
    cli.ask(CLEAR)
    cli.ask("My shell is zsh.")
    assert cli.ask("Which shell do I use?").reason == "fact_recalled"
    assert "no answer from the docs" in cli("feedback", "wrong").refused()
    assert "no session" in cli("feedback", "wrong", "--session", "zzz").refused()
    assert cli.ask("/wrong").reason == "nothing_to_judge"


def test_in_chat_a_correction_is_one_step(cli):
    lines = cli.json("chat", stdin=f"{CLEAR}\n/wrong the shared one\n/verify cache.md:13\n{CLEAR}\n/right\n")
    assert [Turn(each).reason for each in lines if "state" in each][1:] == ["next_best", "verified", "feedback_noted"]
    assert "kiln admin purge" in Turn(lines[3]).answer


def test_a_fact_after_a_wrong_answer_leads_to_verifying(cli):
    cli.ask(CLEAR)
    cli.ask("that's wrong")
    assert "answers add --text" in cli("ask", "remember that we clear it with make clean", "-c").err
    assert cli.json("answers", "add", "--text", "Run `make clean`.")[0]["question"] == CLEAR


def test_the_next_best_may_be_another_products(cli, write):
    del os.environ["DOCS_ASSISTANT_PAGES"]
    cli("docs", "add", "kiln", write({"a.md": "# Cache\n\nTo clear the build cache, run `kiln cache clear`.\n"}, "one"))
    cli("docs", "add", "forge", write({"b.md": HANDBOOK["cache.md"].replace("kiln", "forge")}, "two"))
    cli.ask("I run kiln at work. What is kiln's cache?")
    first = cli.ask(CLEAR, "-c")
    assert first.sources[0]["docs"] == "kiln"
    assert cli.tool("feedback", "wrong").sources[0]["docs"] == "forge"


def test_a_chat_model_is_not_given_the_wrong_passage_again(cli, model, provider):
    provider.script = [
        Step("[docs] Run `kiln cache clear` (cache.md:5)."),
        Step("[docs] Try `kiln admin purge --remote` (cache.md:13)."),
    ]
    cli.ask(CLEAR)
    turn = cli.ask("that's wrong")
    assert "The next build starts from nothing" not in str(provider.requests[-1])
    assert "kiln admin purge" in str(provider.requests[-1])
    assert "shared with the team" in turn.answer
    asked = len(provider.requests)
    assert cli.tool("feedback", "wrong").reason == "next_best"
    assert len(provider.requests) == asked
    assert [each["line"] for each in cli.json("gaps")[0]["given"]] == [5, 13]


@pytest.mark.parametrize("contact", ["dana@example.com", "mailto:dana@example.com", "555-123-4567", "+44 20 7946 0958"])
def test_contact_details_do_not_reach_the_team(cli, contact):
    cli.ask(f"How do I order a pizza for {contact}?")
    assert "not shared" in cli.tool("feedback", "wrong").answer
    cli.ask(CLEAR)
    assert "comment is not" in cli.tool("feedback", "wrong", "--comment", f"Ask me at {contact}").answer
    assert [each["question"] for each in cli.json("gaps")] == [CLEAR]
    assert contact not in cli("gaps").out


def test_every_comment_is_kept_and_said_to_be_shared(cli, team):
    cli.ask(CLEAR, *team.dana.db)
    for comment in ("It is git@example.com:kiln.git", "since 2026-01-15, on port 8080"):
        assert "question and comment" in cli.tool("feedback", "wrong", "--comment", comment, *team.dana.db).answer
        assert comment in cli("gaps", *team.lee.db).out


def test_verify_takes_several_sources_and_never_a_page_for_the_answer(cli):
    cli("chat", stdin=f"{CLEAR}\n/verify 1, cache.md:13\n/verify cache.md\n")
    [only] = cli.json("answers", "list")
    assert (only["text"], [each["line"] for each in only["sources"]]) == ("", [5, 13])
