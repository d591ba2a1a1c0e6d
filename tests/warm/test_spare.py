import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

from docs_assistant import settings
from docs_assistant.warm import client, rehearsal
from tests.support.commands import eventually
from tests.support.warm import has_ended

LIVE = """
import socket, subprocess, sys
from docs_assistant.warm import spare
def run(program, argv):
    {body}
spare.live(socket.socket(fileno=int(sys.argv[1])), int(sys.argv[2]), lambda: None, run)
"""


@contextmanager
def begun(body):
    """Plays the server and the client. Gives the client's connection and the lifeline."""
    (channel, its_channel), (ours, theirs), (watched, held) = socket.socketpair(), socket.socketpair(), os.pipe()
    passed = its_channel.fileno(), watched
    command = [sys.executable, "-c", LIVE.format(body=body), *map(str, passed)]
    with subprocess.Popen(command, pass_fds=passed), channel, ours, FileIO(held, "w") as lifeline:
        with its_channel, theirs, FileIO(watched):
            assert channel.recv(1)
            socket.send_fds(channel, [b"c"], [theirs.fileno()])
        client._hand_over(ours, "program", [], {})
        yield ours, lifeline


def test_a_crash_is_shown_as_in_a_cold_command(capfd):
    with begun("import asyncio; print('so far'); raise asyncio.CancelledError") as (connection, _):
        assert connection.recv(1) == bytes([1])
    out, err = capfd.readouterr()
    assert (out, "CancelledError" in err) == ("so far\n", True)


def test_a_commands_own_children_end_with_its_client(tmp_path):
    note = tmp_path / "child"
    with begun(f"subprocess.run(['/bin/sh', '-c', 'echo $$ > {note}; exec /bin/sleep 600'])") as (connection, lifeline):
        child = int(eventually(lambda: note.exists() and note.read_text()))
        assert not has_ended(child)
        lifeline.close()
        assert connection.recv(1) == b""
        eventually(lambda: has_ended(child), 20)


def test_a_rehearsal_reads_no_env_file(monkeypatch, write, tmp_path):
    monkeypatch.setattr(settings, "CHECKOUT", write({".env": "GOOGLE_API_KEY=from-the-checkout"}))
    seen = []

    def ask(question):
        Path(settings.load().db).touch()
        seen.append(os.environ.get("GOOGLE_API_KEY"))

    rehearsal.one_question(tmp_path, ask, has_model=False)
    os.environ["DOCS_ASSISTANT_DB"] = "real.db"
    ask("and outside a rehearsal?")
    assert seen == [None, "from-the-checkout"]
