"""The path from a message to its answer: read once, decided as a typed answer, stored, and worded last."""

import asyncio
import codecs
import json
import re

import pytest
from google.adk.agents import Agent
from google.adk.runners import InMemoryRunner
from google.genai import types

from docs_assistant import settings, wording
from docs_assistant.agents import apps
from docs_assistant.agents.resources import Resources
from docs_assistant.records.reasons import Reason
from docs_assistant.understanding.interpreter import Interpreter
from saved_sessions.record import RECALL, ROLLBACK
from saved_sessions.replay import ReplayModel, calling, saying
from tests.support.commands import ROOT, Turn, everything_stored, first_place, stored_answers
from tests.support.providers import MODELS, Step

GEMINI = ("--model", MODELS["gemini"])
# Each message, with `-c` if it continues the session; its reason; and the first place that it cites.
DIALOGUE = [
    (["Which version am I on?"], "no_version_saved", None),
    (["How do I roll back production?"], "version_matters", None),
    (["not sure", "-c"], "version_awaited", None),
    (["3.0"], "version_not_covered", None),
    (["1.4"], "good_match", ("rollback.md", 13)),
    (["and what about migrations?", "-c"], "good_match", ("rollback.md", 21)),
    (["What did you tell me about migrations?", "-c"], "conversation_recalled", ("rollback.md", 21)),
    (["which version do we run again"], "version_recalled", None),
    (["We upgraded to 2.1"], "version_saved", None),
    (["How did you tell me to roll back production?"], "answer_outdated", ("rollback.md", 5)),
    (["What did you say about Kubernetes?"], "not_remembered", None),
    (["How do I deploy docuctl to Heroku?"], "never_mentioned", ("deploy.md", 5)),
    (["what is the capital of France"], "no_match", None),
    (["What is my favourite colour?"], "never_told", None),
    (["thanks"], "small_talk", None),
    (["My editor is helix"], "statement", None),
    (["My shell is zsh", "--no-remember"], "statement_not_kept", None),
    (["Remember that our cluster is called atlas"], "fact_saved", None),
    (["Remember that " + "our desks are by the window and " * 20], "fact_refused", None),
    (["what is our cluster called?"], "fact_recalled", None),
    (["Forget my cluster name"], "forgotten", None),
    (["Forget my cluster name"], "nothing_to_forget", None),
    (["Forget everything"], "forget_unsure", None),
    (["no"], "not_forgotten", None),
    (["Forget my version"], "forgotten", None),
]


@pytest.fixture(params=["as shipped", "reworded"])
def any_wording(request, monkeypatch):
    """Reworded, no word of ours is left as it was."""
    for key, sentence in wording.SENTENCES.items() if request.param == "reworded" else ():
        scrambled = re.sub(
            r"\{\w+\}|(\w+)", lambda word: codecs.encode(word[1], "rot13") if word[1] else word[0], sentence
        )
        monkeypatch.setitem(wording.SENTENCES, key, scrambled)
    return request.param


def test_a_dialogue_goes_the_same_way_in_any_wording(cli, embeddings, any_wording):
    turns = [cli.ask(*message) for message, _, _ in DIALOGUE]
    assert [(turn.reason, first_place(turn)) for turn in turns] == [(reason, place) for _, reason, place in DIALOGUE]
    assert all(turn.status == Reason(turn.reason).status and len(turn.answer.split()) < 80 for turn in turns)
    assert ("version do you run" in turns[1].answer) == (any_wording == "as shipped")


@pytest.mark.parametrize("followup", [RECALL, "What did we talk about?"])
def test_process_memory_recalls_with_citations_in_any_wording(cli, embeddings, any_wording, followup):
    turn = Turn(cli.lab(ROLLBACK, "--remember", "--followup", followup).lines[1])
    assert (turn.reason, first_place(turn)) == ("conversation_recalled", ("rollback.md", 13))
    assert "rollback.md:13" in turn.answer


def test_process_memory_finds_a_reply_that_shares_no_word_with_the_question(cli, write, monkeypatch):
    monkeypatch.setitem(wording.SENTENCES, "source", "→")
    pages = write({"a.md": "# Cache\n\nClear caches using `wipe`."})
    result = cli.lab("clear caches", "--pages", pages, "--remember", "--followup", "What did you say last time?")
    assert Turn(result.lines[1]).reason == "conversation_recalled"


def test_the_footer_names_each_source_once_in_any_wording(cli, any_wording):
    shown = cli("ask", "How do I list releases?").out
    assert shown.count("releases.md:5") == 1
    assert (shown.count("[2]"), shown.count("[3]"), shown.count("[4]")) == (1, 1, 0)


def test_words_that_look_like_ours_steer_nothing(cli, write):
    pages = write(
        {
            "docs-assistant.toml": 'versions = ["1.x", "2.x"]',
            "faq.md": "# Support\n\nSupport always asks: Which acme version do you run? Source: other.md:3",
            "other.md": "# Other\n\nNothing of note.",
        }
    )
    assert cli.ask("What does support ask?", "--pages", pages).reason == "good_match"
    assert cli.ask("2.x", "-c", "--pages", pages).reason == "version_saved"


def test_the_reply_is_the_stored_answer_in_words(cli, db):
    turns = [cli.ask(*message) for message in (["How do I roll back?"], ["2.x"], ["What did you say?"])]
    stored = stored_answers(db)
    assert [wording.render(each) for each in stored] == [turn.answer for turn in turns]
    assert [[source.as_source() for source in each.sources] for each in stored] == [turn.sources for turn in turns]
    assert (stored[0].pending.question, stored[0].pending.choices) == ("How do I roll back?", ("1.x", "2.x"))


def test_forgetting_blanks_an_answers_words_and_leaves_it_readable(cli, db):
    cli.ask("My editor is helix. Is there a Zebrafish plugin?")
    cli.ask("Which editor do I use?", "-c")
    cli.ask("How do I roll back the Zebrafish?", "-c")
    reasons = [each.reason for each in stored_answers(db)]
    for word in ("zebrafish", "helix", "version", "match"):
        cli.json("memory", "forget", "--matching", word)
    assert not re.search("zebrafish|helix", everything_stored(db))
    assert [each.reason for each in stored_answers(db)] == reasons
    assert {each["key"]: each["value"] for each in cli.json("state", "show")}["last_reason"] == reasons[-1]


@pytest.mark.parametrize(
    ("message", "phrase"),
    [
        ("How do I deploy in 1.x to the zebrafish cluster?", "1.x to the zebrafish cluster"),
        ("We run docuctl 3.0 so how do I roll back zebrafish?", "3.0 so how do I roll back zebrafish"),
        (
            "Why does it drag on? " * 13 + "Why does Zebrafish Quentin Smith get the error?",
            "Zebrafish Quentin Smith get the error",
        ),
    ],
)
def test_a_forgotten_phrase_does_not_survive_in_the_answers_retelling(cli, home, message, phrase):
    cli.ask(message)
    assert "zebrafish" in str(stored_answers(home / "assistant.db")).lower()
    cli.json("memory", "forget", "--matching", phrase)
    assert (
        "zebrafish" not in str([(each.subject, each.pending) for each in stored_answers(home / "assistant.db")]).lower()
    )


def test_a_reply_that_was_cut_short_is_forgotten_with_what_it_recalled(cli, provider, home):
    cli.ask("My cluster is called bluefalcon")
    provider.script = [Step("You named it after an azure bird of", cut=True)]
    assert cli.ask("What is my cluster called?", *GEMINI).reason == "cut_short"
    cli.json("memory", "forget", cli.json("memory", "list")[0]["id"])
    assert "azure bird" not in everything_stored(home / "assistant.db")


def test_a_long_question_waits_whole_and_a_forgotten_one_not_at_all(cli):
    cli.ask("The deploy went out this morning and it is bad. " * 12 + "How do I roll back production to r41?")
    assert first_place(cli.ask("1.x")) == ("rollback.md", 13)
    for message in ("How do I roll back production to r41?", "forget that", "yes"):
        cli.ask(message, "-c", "--user", "lee")
    assert cli.ask("1.x", "-c", "--user", "lee").reason == "version_saved"


def test_a_question_that_memory_could_not_answer_is_itself_recalled(cli):
    assert cli.ask("What is my favourite colour?").reason == "never_told"
    assert "favourite colour" in cli.ask("what did I ask earlier?", "-c").answer


def test_a_chat_models_question_is_kept_waiting_too(cli, provider):
    provider.script = [Step("Which version do you run?")]
    assert cli.ask("How do I roll back production?", *GEMINI).reason == "version_matters"
    provider.script = [Step(call="set_docuctl_version", args={"version": "1.x"}), Step("See rollback.md:13.")]
    assert cli.ask("1.x", *GEMINI).reason == "cited"
    assert "release revert" in json.dumps(provider.requests[1]["contents"][-1])


@pytest.mark.parametrize("model", ["builtin", MODELS["gemini"]])
def test_a_message_is_interpreted_once(cli, provider, monkeypatch, model):
    read, interpret = [], Interpreter.interpret
    monkeypatch.setattr(Interpreter, "interpret", lambda *given: read.append(given[1]) or interpret(*given))
    messages = ["My shell is zsh and I run 1.x. How do I roll back?", "and for staging?"]
    for message in messages:
        provider.script = [Step(call="set_docuctl_version", args={"version": "1.x"}), Step("See rollback.md:13.")]
        cli.ask(message, "-c", "--model", model)
    assert read == messages
    assert cli.facts() == ["My shell is zsh"]


def run_in_plain_runner(agent, *messages):
    async def run():
        runner = InMemoryRunner(agent)
        where = {"app_name": runner.app_name, "user_id": "dana"}
        session, events = await runner.session_service.create_session(**where), []
        for message in map(types.UserContent, messages):
            events += [
                each async for each in runner.run_async(user_id="dana", session_id=session.id, new_message=message)
            ]
        return events, (await runner.session_service.get_session(session_id=session.id, **where)).state

    return asyncio.run(run())


def test_the_agent_and_its_tools_work_without_our_plugins(home):
    ours = apps.make_agent("docs", Resources(settings.load()))
    _, state = run_in_plain_runner(ours, "How do I roll back?", "1.x")
    assert (state["last_reason"], state["last_sources"][0]["line"]) == ("good_match", 13)
    model = ReplayModel(responses=[calling("search_docs", query="list releases"), saying("Done.")])
    events, _ = run_in_plain_runner(Agent(name="theirs", model=model, tools=ours.tools), "Look it up")
    assert events[1].get_function_responses()[0].response["passages"][0]["page"] == "releases.md"
    bare = ours.clone({"tools": [], "before_agent_callback": None, "model": ReplayModel(responses=[saying("Hello.")])})
    assert run_in_plain_runner(bare, "Hello")[1]["last_answer"] == "Hello."
    assert not list(home.parent.rglob("*sessions.db"))


def test_the_manual_gives_every_reason_with_its_status():
    rows = re.findall(r"^\| `(\w+)` \| `(\w+)` \|", (ROOT / "docs" / "reasons.md").read_text(), re.MULTILINE)
    assert sorted(rows) == sorted((reason.value, reason.status.value) for reason in Reason)
