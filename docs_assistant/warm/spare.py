"""The life of a spare process: get ready, wait for a client, become it in every way that a command can tell, and run
its one command."""

import marshal
import os
import resource
import signal
import socket
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import suppress

from docs_assistant import notices

RunCommand = Callable[[str, list[str]], int]
"""Given the program and the arguments that a client sent, runs them and returns the exit status."""


def live(channel: socket.socket, lifeline: int, get_ready: Callable[[], None], run: RunCommand) -> None:
    """Over `channel` we tell the server that we are ready, get a client's connection, and say that it came."""
    os.setsid()
    for number in (signal.SIGTERM, signal.SIGCHLD):
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    guard = _end_with(lifeline)
    get_ready()
    channel.sendall(b"r")
    (descriptor,) = socket.recv_fds(channel, 1, 1)[1]
    connection = socket.socket(fileno=descriptor)
    connection.set_inheritable(False)
    program, argv = _become_client(connection)
    with suppress(OSError):  # the server may have exited since
        channel.sendall(b"c")
    connection.sendall(b"!")
    try:
        status = run(program, argv)
    except BaseException:  # as the interpreter would in a cold command
        traceback.print_exc()
        status = 1
    _flush()
    os.closerange(0, 3)  # whoever reads our pipes must not wait for this process to be torn down
    guard.kill()
    guard.wait()
    connection.sendall(bytes([status % 256]))


def _end_with(lifeline: int) -> "subprocess.Popen[bytes]":
    """Have this process and its children killed when their owner goes, even inside C code or after Ctrl-Z.

    The lifeline is a pipe that nobody writes to. The server holds its other end, and passes that on to the client.
    """
    guard = subprocess.Popen(["/bin/sh", "-c", "read line; kill -s KILL 0"], stdin=lifeline, env={})
    os.close(lifeline)
    return guard


def _become_client(connection: socket.socket) -> tuple[str, list[str]]:
    _flush()  # what a rehearsal printed is not for the client
    connection.settimeout(5)
    header, (*streams, folder), _, _ = socket.recv_fds(connection, 4, 4)
    with connection.makefile("rb") as stream:
        program, argv, environment, umask, limits = marshal.loads(stream.read(int.from_bytes(header, "big")))
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
    os.fchdir(folder)
    for descriptor in (*streams, folder):
        os.close(descriptor)
    os.umask(umask)
    for kind, limit in limits.items():
        resource.setrlimit(kind, limit)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    tempfile.tempdir = None
    notices.reset()
    _reopen_streams()
    return program, argv


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()


def _reopen_streams() -> None:
    sys.stdin = sys.__stdin__ = open(0, closefd=False)  # type: ignore[misc]  # noqa: SIM115
    buffering = 1 if os.environ.get("PYTHONUNBUFFERED") else -1
    sys.stdout = sys.__stdout__ = open(1, "w", buffering, closefd=False)  # type: ignore[misc]  # noqa: SIM115
    sys.stderr = sys.__stderr__ = open(2, "w", 1, closefd=False)  # type: ignore[misc]  # noqa: SIM115
