"""Hands a command to the warm server. It uses the C modules behind `socket` and `signal`, which import far faster.

The forked process sends its pid. Only then does the client send its streams, folder and command, so that a stuck
server never holds them. The process says that it has begun: without that word the client runs the command itself,
and after it, never.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import os
import sys

from docs_assistant.warm import address

_PATIENCE_SECONDS = 2.0


def run(program: str, argv: list[str]) -> int | None:
    """The command's exit status, or None if it was not begun."""
    environment = dict(os.environ)
    if address.is_switched_off(environment) or not _can_be_handed_over(argv):
        return None
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        _forward_signals(_connect(connection, environment))
        _hand_over(connection, program, argv, environment)
    except (OSError, ValueError):
        connection.close()
        _forward_signals(None)
        return None
    try:
        return connection.recv(1)[0]
    except (OSError, IndexError):
        os.write(2, b"error: The command's process was killed. Check `sessions list` before you run it again.\n")
        return 1


def _can_be_handed_over(argv: list[str]) -> bool:
    """Not with other descriptors in play, nor from the background, where reading the terminal must stop the job."""
    if not (sys.stdin and sys.stdout and sys.stderr) or any(
        "/dev/fd/" in each or "/proc/self" in each for each in argv
    ):
        return False
    try:
        return os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        return True


def _connect(connection: _socket.socket, environment: dict[str, str]) -> int:
    folder = address.open_private(address.folder(environment))
    try:
        connection.settimeout(_PATIENCE_SECONDS)
        connection.connect(address.socket_path(folder, address.name(environment)))
    finally:
        os.close(folder)
    if not address.is_own_user(connection):
        raise PermissionError("another user's server")
    return int(connection.recv(16))


def _hand_over(connection: _socket.socket, program: str, argv: list[str], environment: dict[str, str]) -> None:
    connection.settimeout(None)
    os.umask(umask := os.umask(0))
    request = marshal.dumps((program, argv, environment, umask, os.getpid()))
    here = os.open(".", os.O_PATH)
    lifeline, _ = os.pipe()  # the other end closes with this process, and the command with it
    descriptors = b"".join(each.to_bytes(4, sys.byteorder) for each in (0, 1, 2, here, lifeline))
    connection.sendmsg([len(request).to_bytes(4, "big")], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, descriptors)])
    os.close(here)
    os.close(lifeline)
    connection.sendall(request)
    if not connection.recv(1):
        raise ConnectionAbortedError("the command was not begun")


def _forward_signals(process: int | None) -> None:
    """Other signals end this process, and the command with it."""

    def forward(number: int, _: object) -> None:
        try:
            os.kill(process or 0, _signal.SIGSTOP if number == _signal.SIGTSTP else number)
            if number == _signal.SIGTSTP:
                os.kill(os.getpid(), _signal.SIGSTOP)
                os.kill(process or 0, _signal.SIGCONT)
        except ProcessLookupError:
            pass

    usual = {
        _signal.SIGINT: _signal.default_int_handler,
        _signal.SIGTSTP: _signal.SIG_DFL,
        _signal.SIGWINCH: _signal.SIG_DFL,
    }
    for number, handler in usual.items():
        if _signal.getsignal(number) != _signal.SIG_IGN:
            _signal.signal(number, forward if process else handler)
