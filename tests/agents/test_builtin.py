"""The built-in model, through whole turns."""

import json

import pytest

from saved_sessions.record import ROLLBACK
from tests.support.commands import Turn, first_place, stored_answers


def test_the_line_has_the_contracts_shape(cli):
    result = cli.lab(ROLLBACK + " Merci, café", "--user", "zoé")
    (line,) = result.lines
    assert list(line) == ["session_id", "user_id", "transcript", "state"]
    assert line["transcript"][:2] == [
        {"type": "call", "name": "set_docuctl_version", "args": {"version": "1.x"}},
        {"type": "result", "name": "set_docuctl_version", "response": {"saved": "1.x"}},
    ]
    assert line["transcript"][-1] == {"type": "text", "author": "docs_assistant", "text": line["state"]["last_answer"]}
    of_turn = {f"last_{name}" for name in ("answer", "sources", "status", "reason", "confidence")}
    assert line["state"].keys() == {"user:docuctl_version", *of_turn}
    heading = "Rolling back > Roll back to an earlier release"
    assert line["state"]["last_sources"][0] == {
        "page": "rollback.md",
        "line": 13,
        "heading": heading,
        "docs": "docuctl",
    }
    assert "zoé" in result.out
    assert "built-in model" in result.err


def test_a_bare_version_answers_the_question_that_was_asked(cli):
    assert cli.ask("How do I roll back?").reason == "version_matters"
    refused = cli.ask("3.0")
    assert refused.reason == "version_not_covered"
    assert "user:docuctl_version" not in refused["state"]
    assert "docuctl release revert" in cli.ask("1.x").answer
    assert "docuctl rollback --env" in cli.ask("How does rollback work in 2.x?").answer
    assert "1.x" in cli.ask("which version do we run again").answer


def test_a_question_stops_waiting_once_it_has_its_version_or_is_old(cli):
    for user, between in (("dana", ["1.x"]), ("lee", ["thanks"] * 3)):
        for message in ("How do I roll back?", *between):
            cli.ask(message, "-c", "--user", user)
        assert cli.ask("2.x", "-c", "--user", user).reason == "version_saved"


@pytest.mark.parametrize("replies", [["I think 2.1"], ["not sure", "the latest"], ["how do I check?", "two"]])
def test_the_question_waits_for_a_usable_version(cli, replies):
    cli.ask("How do I roll back production?")
    assert "docuctl rollback --env" in [cli.ask(reply, "-c") for reply in replies][-1].answer


def test_docs_without_versions_offer_no_version_tool(cli, write):
    turn = cli.ask("I am on acme 1.2. How do I start?", "--pages", write({"a.md": "Start with `acme up`."}))
    assert (turn.calls, turn.reason) == (["search_docs"], "good_match")
    assert cli.ask("Which version do I run?", "--pages", "acme").reason == "no_versions"


@pytest.mark.parametrize("memory", ["process", "database"])
@pytest.mark.parametrize(
    "followup",
    [
        "Remind me what you suggested for production",
        "what was that revert command again?",
        "What did we talk about?",
        "Earlier you gave me a way to undo a deploy. What was it?",
        "Which release was I trying to go back to?",
        "Can you repeat your last answer?",
    ],
)
def test_ways_of_referring_back(cli, embeddings, memory, followup):
    asked = ROLLBACK.replace("r41", "r77")
    for user, flags in (("remembering", ["--remember"]), ("forgetting", [])):
        turn = Turn(cli.lab(asked, "--user", user, "--memory", memory, "--followup", followup, *flags).lines[1])
        assert "load_memory" in turn.calls
        assert (turn.reason == "conversation_recalled") == bool(flags)
        assert ("r77" in turn.answer) == bool(flags)
        assert len(turn.answer.split()) < 80


def test_a_question_that_only_sounds_like_the_past_goes_to_the_docs(cli):
    cli.ask("I run 2.x. How do I read logs?")
    for question in ("How do I roll back to an earlier release?", "How do I check which version I have installed?"):
        assert cli.ask(question).calls == ["search_docs"]
    assert cli.ask("What did you say about Kubernetes?").reason == "not_remembered"


def test_a_short_follow_up_leans_on_the_turn_before(cli):
    cli.ask("I run 2.x. How do I see the logs?")
    assert "docuctl logs" in cli.ask("and for staging?", "-c").answer
    assert "14 days" in cli.ask("how long are they kept?", "-c").answer
    assert "14 days" not in cli.ask("tell me more", "-c").answer
    assert cli.ask("and E401?", "-c").answer.count("E401") == 1
    assert cli.ask("what is the capital of France", "-c").reason == "no_match"


@pytest.mark.parametrize(
    ("version", "followup", "line"),
    [("1.x", "and migrations?", 21), ("2.x", "and the history?", 17), ("2.x", "and for staging?", 5)],
)
def test_what_a_follow_up_adds_outweighs_the_question_before(cli, embeddings, version, followup, line):
    cli.ask(version)
    cli.ask("How do I roll back production?")
    assert first_place(cli.ask(followup, "-c")) == ("rollback.md", line)


def test_recalled_advice_is_checked_against_todays_docs(cli, write, home):
    def recalled():
        turn = cli.ask("What did you tell me about the cache?", "--pages", pages)
        return turn, stored_answers(home / "assistant.db")[-1].outdated

    pages = write({"cache.md": "# Cache\n\nClear the cache with `acme wipe`.", "b.md": "Other things."})
    cli.ask("How do I clear the cache?", "--pages", pages)
    write({"cache.md": "\n\n# Cache\n\nClear the cache with `acme wipe`.\n\n## More\n\nUnrelated."})
    assert recalled()[0].reason == "conversation_recalled"
    write({"cache.md": "# Cache\n\nClear the cache with `acme purge`."})
    turn, outdated = recalled()
    assert (turn.reason, outdated.kind, outdated.page) == ("answer_outdated", "page_changed", "cache.md")
    assert "`acme purge`" in turn.answer
    assert "wipe" not in turn.answer
    (pages / "cache.md").unlink()
    assert recalled()[1].kind == "page_gone"


def test_recalled_advice_is_checked_against_the_users_version(cli, home):
    cli.ask(ROLLBACK)
    cli.ask("We upgraded to 2.1")
    assert "docuctl rollback --env production" in cli.ask("How did you tell me to roll back?").answer
    outdated = stored_answers(home / "assistant.db")[-1].outdated
    assert (outdated.kind, outdated.version_then, outdated.version_now) == ("version_changed", "1.x", "2.x")


def test_recall_is_not_remembered_again(cli):
    cli.ask("How do I list releases?")
    before = cli("memory", "export").out
    cli.ask("What did you tell me about releases?")
    assert cli("memory", "export").out == before


def test_an_adk_uri_names_the_memory_service(cli):
    uri = "sqlite:///adk-memory.db"
    cli.lab(ROLLBACK, "--remember", "--memory", uri)
    assert "r41" in json.dumps(cli.lab("What did I ask about production?", "--memory", uri).lines)
    assert "unknown" in cli.lab("Hello", "--memory", "nonsense").refused()
    assert "GOOGLE_CLOUD_PROJECT" in cli.lab("Hello", "--memory", "agentengine://123").refused()


def test_a_session_resumes_wherever_its_loaded_events_begin(cli, monkeypatch):
    cli.ask(ROLLBACK)
    for count in range(1, 9):
        monkeypatch.setattr("docs_assistant.agents.running.RECENT_EVENTS", count)
        assert "release revert" in cli.ask(ROLLBACK, "-c").answer


@pytest.mark.parametrize("followup", ["why?", "and then?"])
def test_a_follow_up_that_adds_nothing_does_not_get_the_same_passage(cli, followup):
    assert "--limit 50" in cli.ask("How do I list releases?").answer
    turn = cli.ask(followup, "-c")
    assert turn.reason in ("continued", "next_best", "nothing_more")
    assert "--limit 50" not in turn.answer
