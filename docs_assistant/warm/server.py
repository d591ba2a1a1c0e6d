"""The server's own process. It has one thread, no connection and no key, which is what makes forking it safe."""

import fcntl
import gc
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from docs_assistant import settings
from docs_assistant.folders import CHECKOUT, PACKAGE
from docs_assistant.warm import address, forked

_CHECK_SECONDS = 2.0

RunCommand = Callable[[str, list[str]], int]
"""Given the program and the arguments that a client sent, runs them and returns the exit status."""
RehearseCommands = Callable[[str], None]
"""Given a question that the scratch docs answer, runs throwaway commands."""


class Server:
    def __init__(
        self,
        folder: str,
        name: str,
        idle_seconds: float,
        watched: list[str],
        run_command: RunCommand,
        rehearse_commands: RehearseCommands,
    ) -> None:
        from docs_assistant.inference.embeddings import Embeddings

        self._run_command, self._rehearse_commands = run_command, rehearse_commands
        self._folder = address.open_private(folder)
        self._socket_path = address.socket_path(self._folder, name)
        self._pid_file = open(os.open(f"{name}.pid", os.O_RDWR | os.O_CREAT, 0o600, dir_fd=self._folder), "w")  # noqa: SIM115
        self._idle_seconds = idle_seconds
        self._embeddings = Embeddings(os.environ.get("DOCS_ASSISTANT_EMBEDDINGS", "off"), Path(folder))
        code = [
            *PACKAGE.rglob("*.py"),
            *PACKAGE.rglob("*.json"),
            *([CHECKOUT / "session_client.py"] if CHECKOUT else []),
        ]
        # Installing or removing a package changes the folder that holds it.
        installed = [entry for entry in sys.path if entry.endswith("-packages")]
        self._watched = [*watched, *map(str, code), *installed, sys.executable]
        self._started_with = self._fingerprint()
        self._wants_litellm = False

    def run(self, with_litellm: bool) -> None:
        time.sleep(0.02)  # `warm status` holds the lock for an instant
        try:
            fcntl.flock(self._pid_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        self._pid_file.truncate()
        print(os.getpid(), file=self._pid_file, flush=True)
        signal.signal(signal.SIGTERM, lambda *_: self._exit())
        signal.signal(signal.SIGUSR1, lambda *_: setattr(self, "_wants_litellm", True))
        self._wants_litellm = with_litellm
        try:
            while self._warm_up_and_serve():
                pass
        finally:
            self._exit()

    def _warm_up_and_serve(self) -> bool:
        """Returns true when it must warm up LiteLLM too. Meanwhile there is no socket, so commands run cold."""
        from docs_assistant.warm import rehearsal

        self._remove_socket()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        rehearsal.rehearse(
            self._rehearse_commands, has_model=bool(self._embeddings.folder()), with_litellm=self._wants_litellm
        )
        self._wants_litellm = False
        if not _becomes_single_threaded():
            return False
        gc.collect()
        gc.freeze()  # so that no child copies pages just to look for garbage in them
        gc.set_threshold(200_000, 50, 100)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(self._socket_path)
            listener.listen(128)
            used_at = time.monotonic()
            while time.monotonic() - used_at < self._idle_seconds and os.path.exists(self._socket_path):
                is_asked = select.select([listener], [], [], min(_CHECK_SECONDS, self._idle_seconds))[0]
                if is_asked and self._fingerprint() != self._started_with:
                    break
                if is_asked:
                    self._fork(listener)
                    used_at = time.monotonic()
                elif self._wants_litellm and "litellm" not in sys.modules:
                    return True
        return False

    def _fork(self, listener: socket.socket) -> None:
        connection, _ = listener.accept()
        server, had_litellm = os.getpid(), "litellm" in sys.modules
        if not address.is_own_user(connection) or os.fork():
            connection.close()
            return
        try:
            for number in (signal.SIGTERM, signal.SIGUSR1, signal.SIGCHLD):
                signal.signal(number, signal.SIG_DFL)
            listener.close()
            self._pid_file.close()
            os.close(self._folder)

            def run(program: str, argv: list[str]) -> int:
                status = self._run_command(program, argv)
                if "litellm" in sys.modules and not had_litellm and os.getppid() == server:
                    os.kill(server, signal.SIGUSR1)
                return status

            forked.serve(connection, run)
        finally:
            os._exit(0)

    def _fingerprint(self) -> list[object]:
        stamps: list[object] = [self._embeddings.folder()]
        for path in self._watched:
            with suppress(OSError):
                status = os.stat(path)
                stamps.append((status.st_mtime_ns, status.st_size, status.st_ino))
        return stamps

    def _remove_socket(self) -> None:
        with suppress(OSError):
            os.unlink(self._socket_path)

    def _exit(self) -> None:
        self._remove_socket()
        os._exit(0)


def _becomes_single_threaded() -> bool:
    for _ in range(100):
        if len(os.listdir("/proc/self/task")) == 1:
            return True
        time.sleep(0.02)
    return False


def main(argv: list[str], run_command: RunCommand, rehearse_commands: RehearseCommands) -> None:
    """`argv` is as `control` writes it: FOLDER NAME IDLE_SECONDS [litellm] -- WATCHED_FILE…"""
    os.umask(0o077)
    settings.quiet_libraries()
    os.environ.update(OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    folder, name, idle_seconds, *rest = argv
    watched = rest[rest.index("--") + 1 :]
    Server(folder, name, float(idle_seconds), watched, run_command, rehearse_commands).run(rest[0] == "litellm")
