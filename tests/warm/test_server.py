import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from docs_assistant.warm import address
from tests.support.commands import EVERYDAY, LAB, PROGRAMS, Processes, eventually, finish
from tests.support.providers import MODELS, Step

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the warm server is for Linux")
QUESTION = "How do I list releases?"


def status(shell):
    return shell.json("warm", "status")[0]


def children(pid):
    found = subprocess.run(
        ["grep", "-lx", f"PPid:\t{pid}", *Path("/proc").glob("[0-9]*/status")],
        capture_output=True,
        text=True,
        check=False,
    )
    return [int(path.split("/")[2]) for path in found.stdout.split()]


def imported(*arguments, program=EVERYDAY):
    command = [sys.executable, "-X", "importtime", PROGRAMS[program][-1], *arguments]
    log = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}


@pytest.fixture
def own(home):
    """Commands with a server of their own, which this test may stop."""
    os.environ["DOCS_ASSISTANT_WARM"] = "1"
    yield Processes()
    Processes()("warm", "stop")


def test_the_cold_path_imports_only_what_it_needs(cli):
    cli.ask(QUESTION)
    for arguments in (
        ["--help"],
        ["ask"],
        ["journal", "save_note"],
        ["search", "logs"],
        ["sessions", "list"],
        ["memory", "list"],
        ["state", "show"],
        ["gaps"],
    ):
        assert not imported(*arguments) & {"google", "litellm"}, arguments
    assert not imported("--help", program=LAB) & {"asyncio", "sqlalchemy", "typing"}
    assert imported("ask", QUESTION) & {"google", "litellm", "rich", "huggingface_hub"} <= {"google", "rich"}


def test_a_warm_client_imports_next_to_nothing(warm):
    assert not imported("ask", QUESTION) & {"google", "asyncio", "argparse", "sqlalchemy"}
    assert len(warm.json("sessions", "list")) == 1


def test_the_server_starts_itself_holds_no_secret_and_is_replaced_when_stale(own, home, write):
    os.environ["OPENAI_API_KEY"] = "from-the-environment"
    env_file = write({".env": "GOOGLE_API_KEY=from-the-file"}, "home") / ".env"
    assert "background server" in own("ask", QUESTION).err
    eventually(lambda: status(own)["state"] == "running")
    first = status(own)["pid"]
    assert b"from-the" not in Path(f"/proc/{first}/environ").read_bytes()
    assert len(os.listdir(f"/proc/{first}/task")) == 1
    assert not [each for each in Path(f"/proc/{first}/fd").iterdir() if ".db" in str(each.readlink())]
    assert (home / "run").stat().st_mode & 0o077 == 0

    env_file.write_text("")
    again = own("ask", QUESTION)
    assert (again.status, "background server" in again.err) == (0, False)
    eventually(lambda: status(own)["pid"] not in (first, None))
    assert len(own.json("sessions", "list")) == 2
    assert "Stopped" in own("warm", "stop").out
    assert status(own)["state"] == "stopped"


def test_it_exits_when_idle(home):
    (folder := home / "run").mkdir(0o700, parents=True)
    server = subprocess.Popen(
        [sys.executable, "-m", "docs_assistant.cli.warm_server", folder, "x", "0.5", "--"], stdout=subprocess.DEVNULL
    )
    eventually((folder / "x.sock").exists)
    assert server.wait(60) == 0
    assert not (folder / "x.sock").exists()


@pytest.mark.parametrize("trouble", ["dead", "silent", "not private"])
def test_any_trouble_beforehand_runs_the_command_here_once(own, home, trouble):
    (folder := home / "run").mkdir(0o700, parents=True)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address.socket_path(address.open_private(str(folder)), address.name(dict(os.environ))))
        if trouble != "dead":
            listener.listen()
        if trouble == "not private":
            folder.chmod(0o755)
        assert own("memory", "add", "My shell is zsh").status == 0
        if trouble == "not private":
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()
    assert len(own.facts()) == 1


@pytest.mark.skipif(os.geteuid() != 0, reason="needs a second user")
def test_each_side_checks_the_others_user():
    assert address.is_own_user(socket.socketpair()[0])
    os.seteuid(65534)
    try:
        theirs = socket.socketpair()[0]
    finally:
        os.seteuid(0)
    assert not address.is_own_user(theirs)


@pytest.mark.parametrize("victim", ["client", "command"])
def test_a_command_that_has_begun_stops_with_its_client_and_never_runs_twice(warm, provider, victim):
    provider.script = [Step("Too late.", delay=100)]
    server, client = status(warm)["pid"], warm.start("ask", QUESTION, "--model", MODELS["gemini"])
    eventually(lambda: provider.requests)
    (command,) = children(server)
    os.kill(client.pid if victim == "client" else command, signal.SIGKILL)
    assert finish(client).status == (-9 if victim == "client" else 1)
    eventually(lambda: not children(server), 20)
    assert len(provider.requests) == 1


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_suspended_command_ends_with_its_client_and_frees_the_session(warm, provider, ending):
    provider.script = [Step("Too late.", delay=100)]
    server, client = status(warm)["pid"], warm.start("ask", QUESTION, "--model", MODELS["gemini"])
    eventually(lambda: provider.requests)
    (command,) = children(server)
    client.send_signal(signal.SIGTSTP)
    eventually(lambda: all("(stopped)" in Path(f"/proc/{pid}/status").read_text() for pid in (command, client.pid)))
    for number in (ending, signal.SIGCONT):  # as a shell does to end a stopped job
        client.send_signal(number)
    eventually(lambda: not children(server), 20)
    finish(client)
    assert warm.ask(QUESTION, "-c").status == "answered"


def test_litellm_is_warmed_once_it_is_in_use(warm, provider):
    server, ollama = status(warm)["pid"], ("--model", MODELS["ollama"])
    assert "tiktoken" not in Path(f"/proc/{server}/maps").read_text()
    assert warm.ask(QUESTION, *ollama).answer == "Fine."
    eventually(lambda: "tiktoken" in Path(f"/proc/{server}/maps").read_text() and status(warm)["state"] == "running")
    assert len(provider.requests) == 1
    assert warm.ask(QUESTION, *ollama).answer == "Fine."
    assert status(warm)["pid"] == server
