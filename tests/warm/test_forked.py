import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from docs_assistant.warm import client

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the warm server is for Linux")

SERVE = """
import socket, sys
from docs_assistant.warm import forked
connection = socket.socket(fileno=int(sys.argv[1]))
def run(program, argv):
    {body}
forked.serve(connection, run)
"""


@contextmanager
def begun(body):
    ours, theirs = socket.socketpair()
    command = [sys.executable, "-c", SERVE.format(body=body), str(theirs.fileno())]
    with subprocess.Popen(command, pass_fds=[theirs.fileno()]), ours:
        theirs.close()
        ours.recv(16)
        client._hand_over(ours, "program", [], {})
        yield ours


def test_data_on_the_connection_is_not_taken_for_the_clients_end():
    with begun("import select; select.select([connection], [], []); return connection.recv(1)[0]") as connection:
        connection.sendall(bytes([7]))
        assert connection.recv(1) == bytes([7])


def test_a_crash_is_shown_as_in_a_cold_command(capfd):
    with begun("import asyncio; raise asyncio.CancelledError") as connection:
        assert connection.recv(1) == bytes([1])
    assert "CancelledError" in capfd.readouterr().err
