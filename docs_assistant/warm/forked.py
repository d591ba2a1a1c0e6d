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
from collections.abc import Callable

from docs_assistant import notices

_LIMITS = (resource.RLIMIT_FSIZE, resource.RLIMIT_NOFILE, resource.RLIMIT_AS, resource.RLIMIT_CPU, resource.RLIMIT_CORE)


def serve(connection: socket.socket, run: Callable[[str, list[str]], int]) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    connection.settimeout(5)
    connection.sendall(str(os.getpid()).encode())
    header, descriptors, _, _ = socket.recv_fds(connection, 4, 4)
    with connection.makefile("rb") as stream:
        program, argv, environment, umask, client = marshal.loads(stream.read(int.from_bytes(header, "big")))
    os.setsid()
    for number, descriptor in enumerate(descriptors[:3]):
        os.dup2(descriptor, number)
    os.fchdir(descriptors[3])
    for descriptor in descriptors:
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
    _end_with(connection)
    connection.sendall(b"!")
    status = run(program, argv)
    os.closerange(0, 3)  # whoever reads our pipes must not wait for this process to be torn down
    connection.sendall(bytes([status % 256]))


def _reopen_streams() -> None:
    sys.stdin = sys.__stdin__ = open(0, closefd=False)  # type: ignore[misc]  # noqa: SIM115
    buffering = 1 if os.environ.get("PYTHONUNBUFFERED") else -1
    sys.stdout = sys.__stdout__ = open(1, "w", buffering, closefd=False)  # type: ignore[misc]  # noqa: SIM115
    sys.stderr = sys.__stderr__ = open(2, "w", 1, closefd=False)  # type: ignore[misc]  # noqa: SIM115


def _end_with(connection: socket.socket) -> None:
    """Have the kernel kill this process when the client goes. That needs no thread, and works inside C code too, and
    after Ctrl-Z, when no other signal would be acted on."""
    connection.setblocking(False)
    fcntl.fcntl(connection, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(connection, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(connection, fcntl.F_SETFL, fcntl.fcntl(connection, fcntl.F_GETFL) | os.O_ASYNC)
    try:
        connection.recv(1)
    except BlockingIOError:
        return
    raise ConnectionAbortedError("the client has gone already")
