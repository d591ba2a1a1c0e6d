import os
import resource
import signal
import socket
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from docs_assistant.warm import address, control
from tests.support.commands import EVERYDAY, LAB, PROGRAMS, Processes, eventually, finish
from tests.support.providers import MODELS, Step
from tests.support.warm import WISHES, children, has_ended, is_stopped, processes, ready_server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these look into /proc")
in_both_modes = pytest.mark.parametrize("mode", WISHES)
QUESTION = "How do I list releases?"


def imported(*arguments, program=EVERYDAY):
    command = [sys.executable, "-X", "importtime", PROGRAMS[program][-1], *arguments]
    log = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}


def is_only_a_client(process):
    """A command that has got as far as reading a message has numpy."""
    return "numpy" not in Path(f"/proc/{process.pid}/maps").read_text()


def waiting_for_a_model(warm, provider, **options):
    """A client, and the spare that has taken its command."""
    provider.script = [Step("Too late.", delay=100)]
    (spare,) = eventually(lambda: len(found := children(ready_server().pid)) == 1 and found)
    client = warm.start("ask", QUESTION, "--model", MODELS["gemini"], **{"process_group": 0} | options)
    eventually(lambda: provider.requests)
    assert is_only_a_client(client)
    return client, spare


@pytest.fixture
def own(home, mode):
    """Commands with a server of their own, which this test may stop."""
    os.environ["DOCS_ASSISTANT_WARM"] = WISHES[mode]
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


@in_both_modes
def test_a_spare_runs_one_command_and_its_client_imports_next_to_nothing(warm, mode):
    (status,) = warm.json("warm", "status")
    assert status == {"pid": status["pid"], "state": "running", "mode": mode, "spare": True}
    (spare,) = eventually(lambda: len(found := children(status["pid"])) == 1 and found)
    assert not imported("ask", QUESTION) & {"google", "asyncio", "argparse", "sqlalchemy"}
    eventually(lambda: has_ended(spare), 20)
    assert len(warm.json("sessions", "list")) == 1  # nor is the rehearsal's stored


@in_both_modes
def test_a_spare_has_the_callers_folder_umask_limits_and_streams(warm, provider, write):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (321, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))

    folder = write({"typed": ""})
    with (folder / "typed").open() as typed:
        client, spare = waiting_for_a_model(warm, provider, cwd=folder, umask=0o027, preexec_fn=limit, stdin=typed)
    assert [Path(f"/proc/{spare}/{name}").readlink() for name in ("cwd", "fd/0")] == [folder, folder / "typed"]
    assert "Umask:\t0027" in Path(f"/proc/{spare}/status").read_text()
    assert resource.prlimit(spare, resource.RLIMIT_NOFILE)[0] == 321
    client.send_signal(signal.SIGINT)
    assert finish(client).status == 130


def test_ctrl_z_is_ignored_where_no_shell_could_resume_the_command(warm, provider):
    client, _ = waiting_for_a_model(warm, provider, process_group=None, start_new_session=True)
    client.send_signal(signal.SIGTSTP)
    client.send_signal(signal.SIGINT)
    assert finish(client).status == 130


@in_both_modes
def test_commands_at_once_all_run_once(warm):
    clients = [warm.start("memory", "add", f"My lucky number is {number}") for number in range(4)]
    assert [finish(each).status for each in clients] == [0] * 4
    assert sorted(line["text"][-1] for line in warm.json("memory", "export") if line.get("text")) == list("0123")


@pytest.mark.parametrize("mode", ["spawn"])
def test_a_spare_that_is_not_ready_gives_way_to_a_command(warm):
    server = ready_server().pid
    (used,) = eventually(lambda: len(found := children(server)) == 1 and found)
    warm("sessions", "list")
    (spare,) = eventually(lambda: [each for each in children(server) if each != used])
    with socket.socket(socket.AF_UNIX) as client, chdir(address.folder(dict(os.environ))):
        client.connect(f"{address.name(dict(os.environ))}.sock")
        assert client.recv(16) == b"0"
        eventually(lambda: is_stopped(spare), 5)
    assert children(ready_server().pid) == [spare]


@in_both_modes
def test_the_server_starts_itself_holds_no_secret_and_is_replaced_when_stale(own, home, write):
    os.environ["OPENAI_API_KEY"] = "from-the-environment"
    env_file = write({".env": "GOOGLE_API_KEY=from-the-file"}, "home") / ".env"
    assert "background server" in own("ask", QUESTION).err
    first = ready_server().pid
    (spare,) = children(first)
    for pid in (first, spare):
        assert b"from-the" not in Path(f"/proc/{pid}/environ").read_bytes()
        assert not [each for each in Path(f"/proc/{pid}/fd").iterdir() if ".db" in str(each.readlink())]
    assert len(os.listdir(f"/proc/{first}/task")) == 1
    assert (home / "run").stat().st_mode & 0o077 == 0

    env_file.write_text("")
    again = own("ask", QUESTION)
    assert (again.status, "background server" in again.err) == (0, False)
    assert has_ended(spare)
    eventually(lambda: {each.pid for each in control.servers()} - {first})
    assert len(own.json("sessions", "list")) == 2
    assert "Stopped" in own("warm", "stop").out
    assert own.json("warm", "status")[0]["state"] == "stopped"


def test_spawning_can_be_chosen_in_the_env_file_and_a_spare_ends_with_its_server(own, write):
    del os.environ["DOCS_ASSISTANT_WARM"]
    write({".env": "DOCS_ASSISTANT_WARM=spawn"}, "home")
    own("sessions", "list")
    server = ready_server()
    assert server.mode == "spawn"
    assert "onnxruntime" not in Path(f"/proc/{server.pid}/maps").read_text()
    (spare,) = children(server.pid)
    os.kill(spare, signal.SIGSTOP)
    os.kill(server.pid, signal.SIGKILL)
    eventually(lambda: has_ended(spare), 20)


@in_both_modes
def test_it_exits_when_idle_and_leaves_no_scratch(home, mode, tmp_path):
    (folder := home / "run").mkdir(0o700, parents=True)
    (temporary := tmp_path / "temporary").mkdir()
    server = subprocess.Popen(
        [sys.executable, "-m", "docs_assistant.cli.warm_server", mode, folder, "x", "0.5"],
        stdout=subprocess.DEVNULL,
        env=os.environ | {"TMPDIR": str(temporary)},
    )
    assert server.wait(120) == 0
    assert "idle" in (folder / "x.exit").read_text()
    assert not (folder / "x.sock").exists()
    assert not list(temporary.glob("docs-assistant-*"))


@pytest.mark.parametrize("trouble", ["dead", "silent", "not private"])
def test_any_trouble_beforehand_runs_the_command_here_once(own, home, trouble):
    (folder := home / "run").mkdir(0o700, parents=True)
    with socket.socket(socket.AF_UNIX) as listener:
        with chdir(folder):
            listener.bind(f"{address.name(dict(os.environ))}.sock")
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


@in_both_modes
@pytest.mark.parametrize("victim", ["client", "command"])
def test_a_command_that_has_begun_stops_with_its_client_and_never_runs_twice(warm, provider, victim):
    client, command = waiting_for_a_model(warm, provider)
    os.kill(client.pid if victim == "client" else command, signal.SIGKILL)
    assert finish(client).status == (-9 if victim == "client" else 1)
    eventually(lambda: has_ended(command), 20)
    assert len(provider.requests) == 1


@in_both_modes
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_suspended_command_ends_with_its_client_and_frees_the_session(warm, provider, ending):
    client, command = waiting_for_a_model(warm, provider)
    client.send_signal(signal.SIGTSTP)
    eventually(lambda: is_stopped(command) and is_stopped(client.pid))
    for number in (ending, signal.SIGCONT):  # as a shell does to end a stopped job
        client.send_signal(number)
    eventually(lambda: has_ended(command), 20)
    finish(client)
    assert warm.ask(QUESTION, "-c").status == "answered"


def test_a_command_that_has_begun_outlives_the_server(warm):
    client = warm.start("ask", "-", stdin=subprocess.PIPE)
    assert "Waiting" in client.stderr.readline()
    assert "_asyncio" not in Path(f"/proc/{client.pid}/maps").read_text()
    assert "Stopped" in warm("warm", "stop").out
    assert "docuctl releases" in finish(client, QUESTION).out


@in_both_modes
def test_litellm_is_warmed_once_it_is_in_use(warm, provider):
    def has_litellm(server):
        maps = subprocess.run(
            ["cat", os.devnull, *(f"/proc/{each}/maps" for each in children(server.pid))],
            capture_output=True,
            check=False,
        )
        return b"tiktoken" in maps.stdout

    ollama = ("--model", MODELS["ollama"])
    assert not has_litellm(ready_server())
    assert warm.ask(QUESTION, *ollama).answer == "Fine."
    server = ready_server(has_litellm).pid
    eventually(lambda: (server, "Z") not in processes().values(), 5)
    assert len(provider.requests) == 1
    assert "litellm" not in imported("ask", QUESTION, *ollama)
    assert len(provider.requests) == 2
