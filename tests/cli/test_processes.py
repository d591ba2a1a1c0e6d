"""What only a real process shows. Every test runs cold and through the warm server."""

import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from saved_sessions.record import RECALL, ROLLBACK
from tests.support.commands import LAB, eventually, finish
from tests.support.providers import MODELS, Step
from tests.support.terminal import Terminal

QUESTION, GEMINI = "How do I list releases?", ("--model", MODELS["gemini"])


def test_nothing_passes_from_one_command_to_the_next(shell, provider):
    first = shell.lab(ROLLBACK, "--remember", "--followup", RECALL)
    assert "r41" in first.lines[1]["state"]["last_answer"]
    assert shell.lab(QUESTION, "--user", "lee").err == ""
    later = shell.lab(RECALL).lines[0]
    assert (later["user_id"], later["state"]["last_status"]) == ("dana", "not_found")
    assert later["session_id"] != first.lines[0]["session_id"]
    assert shell.ask(QUESTION, *GEMINI).answer == "Fine."
    del os.environ["GOOGLE_API_KEY"]
    assert "no valid API key" in shell.lab(QUESTION, *GEMINI).refused(1)


def test_the_working_folder_umask_time_zone_and_bytes_are_the_callers(shell, write):
    folder = write({"manual/a.md": "Démarrez with `acme up`."})
    del os.environ["DOCS_ASSISTANT_DB"]
    process = shell.start(b"D\xc3\xa9marrez \xff?", "--pages", "manual", program=LAB, cwd=folder, umask=0)
    assert "Démarrez with `acme up`" in finish(process).out
    assert (folder / "learner-sessions.db").stat().st_mode & 0o777 == 0o600
    os.environ["TZ"] = "XXX-11"
    assert shell.json("sessions", "list", "--db", folder / "learner-sessions.db")[0]["created_at"].endswith("+11:00")


def test_pipes(shell):
    assert "docuctl unlock" in shell.ask("why?", stdin="error E102").answer
    waiting = shell.start("ask", QUESTION, stdin=subprocess.PIPE)
    assert "--no-stdin" in waiting.stderr.readline()
    assert "\x1b" not in finish(waiting).out
    for arguments, program in (([QUESTION], {"program": LAB}), (["ask", QUESTION, "--no-stdin"], {})):
        with shell.start(*arguments, stdin=subprocess.PIPE, **program) as unread:
            assert unread.wait(60) == 0


@pytest.mark.parametrize("arguments", [["search", "deploy"], ["ask", QUESTION]])
def test_a_closed_pipe_is_quiet(shell, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    result = finish(shell.start(*arguments, stdout=writer))
    os.close(writer)
    assert result.status == 0
    assert not re.search("(?i)error|exception|broken", result.err)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9), (signal.SIGTERM, -15)])
def test_a_stopped_turn_shows_as_interrupted_and_the_session_goes_on(shell, provider, number, status):
    session = shell.ask(QUESTION)["session_id"]
    provider.script = [Step(call="search_docs", args={"query": "logs"}), Step("Too late.", delay=100), Step("Resumed.")]
    process = shell.start("ask", "And the logs?", "-c", "--json", *GEMINI)
    eventually(lambda: len(provider.requests) == 2)
    process.send_signal(number)
    result = finish(process)
    assert (result.status, result.out) == (status, "")
    assert "Traceback" not in result.err
    assert shell.json("sessions", "list")[0]["status"] == "interrupted"
    assert shell.ask("Still there?", "--session", session, *GEMINI).answer == "Resumed."
    assert [each["role"] for each in provider.requests[-1]["contents"]] == ["user", "model", "user", "model", "user"]


def test_a_full_disk_prints_no_line_and_loses_nothing(shell):
    session = shell.ask(QUESTION)["session_id"]
    size = Path(os.environ["DOCS_ASSISTANT_DB"]).stat().st_size

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    process = shell.start("ask", "why?", "-c", "--json", stdin=subprocess.PIPE, preexec_fn=limit)
    assert "disk space" in finish(process, "a long log line\n" * 50_000).refused(1)
    assert shell.ask("And the logs?", "-c")["session_id"] == session
    assert shell.json("sessions", "list")[0]["turns"] == 2


def test_a_terminal_gets_colour_unless_asked_not_to_and_commands_stay_whole(shell):
    coloured = Terminal("ask", "I run 2.x. How do I roll back?", columns=40)
    assert coloured.wait() == 0
    assert "\x1b[36m" in coloured.raw
    assert re.search(r"[\r\n]docuctl rollback --env production --to r41\n", coloured.text)
    assert "```" not in coloured.text
    plain = Terminal("ask", "what does E102 mean", columns=40, NO_COLOR="1")
    assert plain.wait() == 0
    assert "`docuctl unlock --env production`" in plain.text
    assert not re.search(r"\x1b\[[\d;]*m", plain.raw)


def test_chat_on_a_terminal(shell, provider):
    provider.script = [
        Step(call="read_page", args={"page": "deploy"}),
        Step("Never.", delay=100),
        Step("Second reply."),
    ]
    chat = Terminal("chat", *GEMINI)
    chat.expect(">")
    chat.type("\x1b[200~first line\nsecond line\x1b[201~\r")
    chat.expect("read_page")
    eventually(lambda: len(provider.requests) == 2)
    chat.type("\x03")
    chat.expect("Stopped.")
    chat.expect(">")
    chat.type("\x1b[A")
    chat.expect("second line")
    chat.type("\r")
    chat.expect("Second reply.")
    chat.expect(">")
    chat.type("\x04")
    assert chat.wait() == 0
    assert provider.requests[-1]["contents"][-1]["parts"][-1]["text"] == "first line\nsecond line"
    assert [each["turns"] for each in shell.json("sessions", "list")] == [2]
