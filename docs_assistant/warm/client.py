"""Hands a command to the warm server. It uses the C modules behind `socket` and `signal`, which import far faster.

The server sends the pid and the lifeline of a spare process. Only then does the client send its streams, folder and
command, so that a stuck server never holds them. The process says that it has begun: without that word the client
runs the command itself, and after it, never.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import os
import resource
import sys

from docs_assistant.warm import address

_PATIENCE_SECONDS = 2.0
_forwarded: set[int] = set()


def run(program: str, argv: list[str], *, reads_terminal: bool) -> int | None:
    """The command's exit status, or None if it was not begun."""
    environment = dict(os.environ)
    if address.is_switched_off(environment) or not _can_be_handed_over(argv):
        return None
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        if not (process := _connect(connection, environment)):
            connection.detach()  # left open, so that the server knows how long this command needs the processor
            return None
        _forward_signals(process, reads_terminal)
        _hand_over(connection, program, argv, environment)
    except (OSError, ValueError):
        connection.close()
        _forward_signals(None, reads_terminal)
        return 130 if _signal.SIGINT in _forwarded else None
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
    """The pid of the spare that this command gets, or 0 if none is ready. Its lifeline stays open until we exit."""
    folder, here = address.open_private(address.folder(environment)), _open_working_folder()
    try:
        os.fchdir(folder)  # a socket's path may be little longer than 100 bytes
        connection.settimeout(_PATIENCE_SECONDS)
        connection.connect(f"{address.name(environment)}.sock")
    finally:
        os.fchdir(here)
        os.close(here)
        os.close(folder)
    if not address.is_own_user(connection):
        raise PermissionError("another user's server")
    return int(connection.recvmsg(16, _socket.CMSG_SPACE(4))[0])


def _hand_over(connection: _socket.socket, program: str, argv: list[str], environment: dict[str, str]) -> None:
    connection.settimeout(None)
    os.umask(umask := os.umask(0))
    limits = {each: resource.getrlimit(each) for each in address.LIMITS}
    request = marshal.dumps((program, argv, environment, umask, limits))
    here = _open_working_folder()
    descriptors = b"".join(each.to_bytes(4, sys.byteorder) for each in (0, 1, 2, here))
    connection.sendmsg([len(request).to_bytes(4, "big")], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, descriptors)])
    os.close(here)
    connection.sendall(request)
    if not connection.recv(1):
        raise ConnectionAbortedError("the command was not begun")


def _open_working_folder() -> int:
    return os.open(".", getattr(os, "O_PATH", os.O_RDONLY))


def _forward_signals(process: int | None, reads_terminal: bool) -> None:
    """Other signals end this process, and the command with it."""

    def forward(number: int, _: object) -> None:
        _forwarded.add(number)
        try:
            os.kill(process or 0, _signal.SIGSTOP if number == _signal.SIGTSTP else number)
            if number == _signal.SIGTSTP:
                _suspend(reads_terminal)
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


def _suspend(until_in_foreground: bool) -> None:
    """As Ctrl-Z would a cold command: not at all where no shell could resume it."""
    handler = _signal.signal(_signal.SIGTSTP, _signal.SIG_DFL)
    os.kill(os.getpid(), _signal.SIGTSTP)
    if until_in_foreground:  # the system would not keep a spare from reading what is typed for the shell
        import termios
        from contextlib import suppress

        with suppress(termios.error):
            termios.tcdrain(0)  # which stops a background job
    _signal.signal(_signal.SIGTSTP, handler)
