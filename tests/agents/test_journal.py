import json
from types import SimpleNamespace

import pytest

import session_client
from docs_assistant import settings
from docs_assistant.agents import apps
from docs_assistant.agents.resources import Resources
from saved_sessions.replay import ReplayModel, load, model_turns
from tests.support.commands import everything_stored
from tests.support.providers import MODELS, Step


@pytest.fixture
def journal(cli):
    return lambda *arguments: cli.tool("journal", *arguments)


def test_each_scope_lives_as_long_as_it_should(journal, db):
    journal("log_operation", "--operation", "restarted the worker")
    journal("set-preference", "--key", "pager tone", "--value", "{loud}", "-c")
    journal("-c", "add_team_bookmark", "--name", "Status", "--url", "https://status.example.com")
    journal("-c", "save_note", "--title", "Failover", "--content", "Drain first")

    def sizes(*flags):
        tools = ("get_session_summary", "list_notes", "list_team_bookmarks")
        return [journal(tool, *flags).result["count"] for tool in tools], journal("get_preferences", *flags).result[
            "preferences"
        ]

    assert sizes("-c") == ([1, 1, 1], {"pager tone": "{loud}"})
    assert sizes() == ([0, 1, 1], {"pager tone": "{loud}"})
    assert sizes("--user", "lee") == ([0, 0, 1], {})


def test_a_shifts_log_prints_as_markdown(cli):
    cli("journal", "log_operation", "--operation", "Paged", "--details", "disk at 98%")
    cli("journal", "log_operation", '--operation=--force\'d a "restart"', "-c")
    lines = cli("journal", "get_session_summary", "-c").out.splitlines()
    assert lines[0] == "# Hand-over: 2 operations"
    assert lines[2].endswith("** Paged: disk at 98%")
    assert lines[3].endswith('** --force\'d a "restart"')


def test_a_deleted_note_is_gone_everywhere_and_its_id_is_not_reused(cli, journal, db):
    kept = journal("save_note", "--title", "Backups", "--content", "Nightly", "--tags", "db,Ops").result["id"]
    doomed = journal(
        "save_note", "--title", "Zebrafish outage", "--content", "Restarting quokka helped", "--tags", "db"
    ).result["id"]
    assert [note["id"] for note in journal("list_notes", "--tag", "DB").result["notes"]] == [doomed, kept]
    assert [note["id"] for note in journal("search_notes", "--query", "restart").result["notes"]] == [doomed]
    journal("delete_note", "--note-id", doomed)
    assert not any(word in everything_stored(db) for word in ("zebrafish", "quokka"))
    assert [note["id"] for note in journal("list_notes").result["notes"]] == [kept]
    assert journal("search_notes", "--query", "outage").result["notes"] == cli.json("memory", "search", "outage") == []
    assert journal("save_note", "--title", "a", "--content", "b").result["id"] not in (kept, doomed)


@pytest.mark.parametrize(
    "arguments",
    [
        ["journal", "no_such_tool"],
        ["journal", "save_note", "--title", "T"],
        ["journal", "save_note", "--title", " ", "--content", "C"],
        ["journal", "save_note", "--title", "T", "--content", "C", "--colour", "red"],
        ["journal", "delete_note", "--note_id", "n9", "-c"],
        ["journal", "add_team_bookmark", "--name", "a", "--url", "javascript"],
        ["tutor", "calculate_quiz_grade", "--correct-answers", "x", "--total-questions", "3"],
        ["tutor", "calculate_quiz_grade", "--correct-answers", "0", "--total-questions", "0"],
        ["tutor", "record_topic_completion", "--topic", "a", "--quiz-score", "101"],
        ["tutor", "set_user_preferences", "--language", "en", "--difficulty-level", "expert"],
        ["tutor", "answer_quiz", "--answers", "a"],
    ],
)
def test_bad_arguments_exit_2_and_change_nothing(cli, journal, arguments):
    session = journal("log_operation", "--operation", "began")["session_id"]
    views = [("sessions", "list"), ("sessions", "show", session), ("state", "show"), ("memory", "export")]
    before = [cli.json(*view) for view in views]
    cli(*arguments).refused()
    assert [cli.json(*view) for view in views] == before


def test_a_command_and_a_chat_model_leave_the_same_events_and_state(cli, journal, provider):
    commanded = journal("set_preference", "--key", "tone", "--value", "calm", "--model", MODELS["gemini"])
    assert provider.requests == []
    provider.script = [Step(call="set_preference", args={"key": "tone", "value": "calm"}), Step(commanded.answer)]
    talked = cli.ask("Keep a calm tone", "--agent", "journal", "--user", "lee", "--model", MODELS["gemini"])
    assert (talked["state"].pop("last_reason"), commanded["state"].pop("last_reason")) == (
        "model_reply",
        "command_done",
    )
    assert (talked["transcript"], talked["state"]) == (commanded["transcript"], commanded["state"])


def test_free_text_lists_what_the_built_in_model_can_do(cli):
    assert "/save_note --title T --content C [--tags T]" in cli.ask("sing a song", "--agent", "journal").answer
    assert "Saved note `n1`" in cli("chat", "--agent", "journal", stdin='/save-note --title "A b" --content c').out


def test_many_notes_leave_the_prompt_small(cli, journal, provider):
    cli(
        "chat",
        "--agent",
        "journal",
        stdin="\n".join(f"new\n/save_note --title t{n} --content {'x' * 2000}" for n in range(40)),
    )
    provider.script = [Step(call="list_notes"), Step("Forty.")]
    listed = cli.ask("What notes do I have?", "--agent", "journal", "--model", MODELS["gemini"]).result
    assert (listed["count"], len(listed["notes"])) == (40, 20)
    assert len(json.dumps(provider.requests[-1])) < 14_000


@pytest.mark.parametrize("name", ["journal", "tutor"])
async def test_the_saved_conversation_replays(name, capsys):
    saved, session = load(name), None
    agent = apps.make_agent(name, Resources(settings.load())).clone(
        {"model": ReplayModel(responses=model_turns(saved))}
    )
    for turn in saved["turns"]:
        options = SimpleNamespace(
            question=turn["question"], user="dana", db="a.db", session=session, remember=False, followup=None
        )
        (line,) = await session_client.run_questions(options, agent=agent)
        session = line["session_id"]
        assert json.loads(capsys.readouterr().out) == line
        assert line["state"].keys() == turn["state"].keys()
        assert "error" not in [key for entry in line["transcript"] for key in entry.get("response", ())]
