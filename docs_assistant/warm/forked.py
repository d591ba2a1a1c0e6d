"""In the forked process: become the client in every way that a command can tell, and run it."""

import fcntl
import marshal
import os
import resource
import signal
import socket
import sys
import tempfile
import time
import traceback
from collections.abc import Callable

from docs_assistant import notices

_LIMITS = (resource.RLIMIT_FSIZE, resource.RLIMIT_NOFILE, resource.RLIMIT_AS, resource.RLIMIT_CPU, resource.RLIMIT_CORE)


def serve(connection: socket.socket, run: Callable[[str, list[str]], int]) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    connection.settimeout(5)
    connection.sendall(str(os.getpid()).encode())
    header, descriptors, _, _ = socket.recv_fds(connection, 4, 5)
    with connection.makefile("rb") as stream:
        program, argv, environment, umask, client = marshal.loads(stream.read(int.from_bytes(header, "big")))
    os.setsid()
    *streams, folder, lifeline = descriptors
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
    os.fchdir(folder)
    for descriptor in (*streams, folder):
        os.close(descriptor)
    os.umask(umask)
    for limit in _LIMITS:
        resource.setrlimit(limit, resource.prlimit(client, limit))
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    tempfile.tempdir = None
    notices.reset()
    _reopen_streams()
    _end_with(lifeline)
    connection.sendall(b"!")
    try:
        status = run(program, argv)
    except BaseException:  # as the interpreter would in a cold command
        traceback.print_exc()
        status = 1
    os.closerange(0, 3)  # whoever reads our pipes must not wait for this process to be torn down
    connection.sendall(bytes([status % 256]))


def _reopen_streams() -> None:
    sys.stdin = sys.__stdin__ = open(0, closefd=False)  # type: ignore[misc]  # noqa: SIM115
    buffering = 1 if os.environ.get("PYTHONUNBUFFERED") else -1
    sys.stdout = sys.__stdout__ = open(1, "w", buffering, closefd=False)  # type: ignore[misc]  # noqa: SIM115
    sys.stderr = sys.__stderr__ = open(2, "w", 1, closefd=False)  # type: ignore[misc]  # noqa: SIM115


def _end_with(lifeline: int) -> None:
    """Have the kernel kill this process when the client goes. That needs no thread, and works inside C code too, and
    after Ctrl-Z, when no other signal would be acted on.

    The lifeline is a pipe that the client holds and never writes to. The connection would not do: data raises the same
    signal, and that of the request may come after the request has been read.
    """
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    try:
        os.read(lifeline, 1)
    except BlockingIOError:
        return
    raise ConnectionAbortedError("the client has gone already")
