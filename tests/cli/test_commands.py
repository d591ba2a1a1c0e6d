import json
import os
import shutil
import subprocess
import sys

import pytest

from docs_assistant import __version__
from tests.support.providers import MODELS, Step

QUESTION = "How do I list releases?"


def test_ask_prints_the_reply_its_source_and_two_runners_up(cli, provider):
    turn, shown = cli.ask(QUESTION), cli("ask", QUESTION).out
    assert turn.answer.endswith("Source: releases.md:5")
    assert shown.startswith(turn.answer)
    assert [f"{each['page']}:{each['line']}" in shown for each in turn.sources] == [True] * 3
    cli.ask("I run 2.x")
    provider.script = [Step("Run `docuctl releases` (releases.md:5).")]
    footer = cli("ask", QUESTION, "--model", MODELS["gemini"]).out.splitlines()[1:]
    assert footer == ["", "Sources:", "  [1] releases.md:5  Releases and logs > List releases", "Version: docuctl 2.x"]


def test_control_sequences_never_reach_the_terminal(cli, provider, write):
    nasty = "\x1b]52;c;ZXZpbA==\x07\x1b[2J\x9b31m\u202e&#27;[1m"
    pages = write({"a.md": f"# Start {nasty}\n\nStart it {nasty} with `acme up`."})
    provider.script = [Step(f"Start {nasty} it.")]
    results = [
        cli("ask", f"How do I start? {nasty}", "--pages", pages, *model)
        for model in ([], ["--model", MODELS["gemini"]])
    ]
    results += [cli("search", "start", "--pages", pages), cli("sessions", "list"), cli("memory", "search", "start")]
    for result in results:
        assert "start" in result.out.lower()
        assert not set(result.out + result.err) & set("\x1b\x07\x9b\u202e")


def test_standard_input_is_the_question_or_its_context_or_left_alone(cli):
    assert "docuctl releases" in cli.ask("-", stdin=QUESTION).answer
    log = "building\npushing\nwaiting\nerror E102: environment is locked\nexit 1\n"
    assert "docuctl unlock" in cli.ask("why?", stdin=log).answer
    assert "docuctl unlock" not in cli.ask("why?", "--no-stdin", stdin=log).answer
    assert "exit 1" not in cli("memory", "export").out


@pytest.mark.parametrize(
    "arguments",
    [
        ["ask", " "],
        ["ask", "-"],
        ["ask", "how", "do", "I"],
        ["ask", "a", "--user", ""],
        ["search", "a", "-n", "0"],
        ["nope"],
        ["memory"],
    ],
)
def test_wrong_usage_is_one_line(cli, arguments):
    cli(*arguments).refused()


@pytest.mark.parametrize("arguments", [["--user", "x", "ask"], ["sessions", "--user=x", "list"], ["memory", "--user"]])
def test_a_flag_that_comes_too_early_is_named(cli, arguments):
    assert "--user must follow the whole command" in cli(*arguments).refused()


@pytest.mark.parametrize("url", ["https://abc123tok@git.example.com/a.git", "https://example.com/docs?sig=abc123tok"])
@pytest.mark.parametrize(
    "before",
    [
        [],
        ["docs"],
        ["docs", "add", "a", "b"],
        ["search", "a", "-n"],
        ["journal"],
        ["journal", "list_notes"],
        ["journal", "list_notes", "--shared"],
    ],
)
def test_wrong_usage_never_repeats_a_credential_in_a_url(cli, before, url):
    line = cli(*before, url).refused()
    assert "example.com" in line
    assert "abc123tok" not in line


def test_sessions_resume_only_for_their_user(cli):
    session = cli.lab(QUESTION).lines[0]["session_id"]
    assert cli.lab("And the logs?", "--session", session).lines[0]["session_id"] == session
    for flags in (["--session", "unknown"], ["--session", session, "--user", "lee"]):
        assert "Leave out --session to start a new one" in cli.lab(QUESTION, *flags).refused()


def test_looking_back(cli, db):
    first = cli.ask("I run 1.x. How do I roll back?")["session_id"]
    cli.ask("What about migrations?", "-c")
    second = cli.ask(QUESTION)["session_id"]
    assert [(each["id"], each["turns"]) for each in cli.json("sessions", "list")] == [(second, 1), (first, 2)]
    assert [each["id"] for each in cli.json("sessions", "list", "migration")] == [first]
    assert "I run 1.x. How do I roll back?" in cli("sessions", "list").out
    shown = cli("sessions", "show", first[:8]).out
    assert 'state: user:docuctl_version = "1.x"' in shown
    assert "interrupted" not in shown
    state = cli("state", "show").out
    assert (
        state.index("as long as this session")
        < state.index("last_status")
        < state.index("all your sessions")
        < state.index("user:docuctl")
    )


def test_search_is_for_a_version(cli):
    def texts(*flags):
        return str(cli.json("search", "roll back", *flags))

    assert cli.json("search", "roll back", "-n", 2)[1].keys() >= {"page", "line", "heading", "text", "score"}
    assert "In 1.x, roll back" in texts()
    cli.ask("I run 2.x")
    assert "In 1.x, roll back" not in texts()
    assert "In 1.x, roll back" in texts("--docs-version", "v1.4")
    assert "cover 1.x and 2.x" in cli("search", "a", "--docs-version", "9").refused()


def test_chat_reads_piped_lines_and_has_its_commands(cli):
    earlier = cli.ask("My shell is zsh")["session_id"]
    script = ["How do I roll back?", "2.x", "/sources", "/state", "new", QUESTION, "/memory", "/forget zsh", "/memory"]
    result = cli("chat", stdin="\n".join([*script, "/bogus", f"/resume {earlier[:8]}", "thanks", "/sessions", "/help"]))
    for expected in (
        "docuctl rollback --env",
        "rollback.md:5  Rolling back",
        '"2.x"',
        "My shell is zsh",
        "Forgot 1 fact",
        "/resume ID",
    ):
        assert expected in result.out
    assert "no command /bogus" in result.err
    assert [each["turns"] for each in cli.json("sessions", "list")] == [2, 1, 2]


def test_gaps_groups_unanswered_questions_and_leaves_out_what_is_private(cli, db):
    cli.ask("My name is Quentin. How do I deploy docuctl to Heroku?", "--user", "quentin")
    cli.ask("how to deploy docuctl on Heroku")
    cli.ask("Is there a Terraform provider?")
    for private in ("What is my region?", "What did you say about Nomad?", "I like turtles", QUESTION):
        cli.ask(private)
    cli.ask("Does it run on Solaris?", "--no-remember")
    cli.ask("why?", stdin="Segmentation fault in libfoo")
    cli.ask("Does it work with Zebrafish?")
    cli("memory", "forget", "--matching", "zebrafish")
    gaps = cli.json("gaps")
    assert [(each["question"], each["count"]) for each in gaps] == [
        ("How do I deploy docuctl to Heroku?", 2),
        ("Is there a Terraform provider?", 1),
    ]
    assert gaps[0]["closest_page"] == "deploy.md"
    assert "quentin" not in (json.dumps(gaps) + cli("gaps").out).lower()


def test_eval_scores_lists_misses_and_can_fail(cli, tmp_path, home):
    questions = [
        {
            "question": "How do I roll back?",
            "version": "1.x",
            "pages": ["rollback.md"],
            "answer_contains": ["release revert"],
        },
        {"question": "what does E102 mean", "pages": ["install.md"], "answer_contains": ["pipx"]},
    ]
    (tmp_path / "q.json").write_text(json.dumps({"questions": questions, "unanswerable": ["best lasagne recipe"]}))
    (scores,) = cli.json("eval", "q.json", "--fail-under", "hit@1=50")
    assert (scores["hit@1"], scores["answer"], scores["declined"]) == (50, 50, 100)
    failed = cli("eval", "q.json", "--fail-under", "answer=51")
    assert failed.status == 1
    assert "what does E102 mean" in failed.out
    assert not (home / "assistant.db").exists()


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("{", "not JSON"),
        ("[]", "not an object"),
        ('{"questions": []}', "has no questions"),
        ('{"questions": [{"question": "a"}]}', "questions[0].pages is missing"),
        ('{"questions": [{"question": " ", "pages": "a.md"}]}', "questions[0].question is not valid"),
        ('{"questions": [], "unanswerable": [{}]}', "unanswerable[0] is not valid"),
    ],
)
def test_a_wrong_questions_file_is_refused_by_place(cli, tmp_path, content, says):
    (tmp_path / "q.json").write_text(content)
    assert says in cli("eval", "q.json").refused()


def test_doctor_shows_origins_what_leaves_and_faults_but_no_key(cli, provider, write, embeddings):
    del os.environ["DOCS_ASSISTANT_MODEL"], os.environ["GOOGLE_API_KEY"]
    assert "Nothing." in cli("doctor").out
    env_file = write({".env": "GOOGLE_API_KEY=very-private"}, "home") / ".env"
    healthy = cli("doctor", "--user", "lee")
    assert healthy.status == 0
    for expected in (
        "lee  (--user)",
        f"set  ({env_file})",
        f"masked, to {provider.url}",
        "gemini-3.5-flash is available",
    ):
        assert expected in healthy.out
    provider.script = [Step(status=403)]
    sick = cli("doctor", "--pages", "nowhere", "--db", "no/such.db")
    assert (sick.status, sick.out.count("FAULT")) == (1, 3)
    assert "very-private" not in str([healthy, sick])
    assert provider.requests == []


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_completion_is_a_valid_script(cli, shell):
    script = cli("completion", shell).out
    assert "--docs-version" in script
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    subprocess.run([shell, "-n"], input=script, text=True, check=True)


def test_version(cli):
    assert cli("--version").out == f"docs-assistant {__version__}\n"


@pytest.mark.parametrize(
    ("extra", "module", "command"),
    [
        ("postgres", "asyncpg", ("sessions", "list", "--db", "postgresql://dana@127.0.0.1/team")),
        ("mcp", "mcp.server.mcpserver", ("mcp",)),
    ],
)
def test_a_missing_extra_is_named_with_the_way_to_add_it(cli, monkeypatch, extra, module, command):
    monkeypatch.setitem(sys.modules, module, None)
    line = cli(*command).refused(1)
    assert f"`scripts/setup {extra}`" in line
    assert f'".[{extra}]"' in line
