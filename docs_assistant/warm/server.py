"""The server's own process. It has one thread, no connection and no key, which is what makes forking it safe."""

import os
import select
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from io import FileIO
from itertools import chain
from pathlib import Path

from docs_assistant import settings
from docs_assistant.folders import CHECKOUT, PACKAGE
from docs_assistant.warm import address, files, supply
from docs_assistant.warm.files import Files, Status
from docs_assistant.warm.supply import Commands, Spare, Supply

_CHECK_SECONDS = 2.0
_RIGHT_OF_WAY_SECONDS = 10.0
"""A spare gets ready only between commands, so as to slow none. One that runs for longer than this is waiting."""


class _Exit(Exception):
    """With the reason."""


class Server:
    def __init__(self, mode: str, source: Supply, status_file: FileIO, watched: list[str]) -> None:
        self._mode, self._supply, self._files, self._status_file = mode, source, source.files, status_file
        code = [
            *PACKAGE.rglob("*.py"),
            *PACKAGE.rglob("*.json"),
            *([CHECKOUT / "session_client.py"] if CHECKOUT else []),
        ]
        # Installing or removing a package changes the folder that holds it.
        installed = [entry for entry in sys.path if entry.endswith("-packages")]
        self._watched = [*watched, *map(str, code), *installed, sys.executable]
        self._started_with = self._fingerprint()
        self._state = "starting"
        self._spare: Spare | None = None
        self._running: dict[socket.socket, float] = {}
        """For each command, what closes when it ends, and when it began."""
        self._in_transit: dict[socket.socket, list[socket.socket | FileIO]] = {}
        """By a spare's channel, what was sent. macOS can lose a descriptor that is closed before it has arrived."""

    def run(self, idle_seconds: float) -> None:
        while True:
            self._state, had_litellm = "starting", self._files.litellm_wish.exists()
            self._publish()
            if self._mode == settings.FORK:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                self._supply.load()
                if not supply.is_safe_to_fork():
                    raise _Exit(f"A library left a thread running, so forking is unsafe: {threading.enumerate()}")
            _reap_children()
            with self._files.listen() as listener:
                self._serve(listener, idle_seconds, had_litellm)
            self._files.socket_path.unlink()  # commands run cold meanwhile
            self._dismiss_spare()

    def _serve(self, listener: socket.socket, idle_seconds: float, has_litellm: bool) -> None:
        """Returns when the server must start over, with LiteLLM."""
        used_at = time.monotonic()
        while time.monotonic() - used_at < idle_seconds and self._files.socket_path.exists():
            self._tend_spare(listener)
            sockets = [*self._running, *([self._spare.channel] if self._spare else []), listener]
            readable = select.select(sockets, [], [], min(_CHECK_SECONDS, idle_seconds))[0]
            for each in self._running.keys() & readable:
                for sent in self._in_transit.pop(each, ()):
                    sent.close()
                if not _receives(each):
                    del self._running[each]
                    each.close()
            if self._spare and self._spare.channel in readable:
                self._hear_from(self._spare)
            if listener in readable:
                if self._fingerprint() != self._started_with:
                    raise _Exit("The code, a package, the embedding model or a .env file changed.")
                self._admit(listener)
                used_at = time.monotonic()
            elif not readable and not has_litellm and self._files.litellm_wish.exists():
                return
        raise _Exit("It was idle, or its socket was removed.")

    def _tend_spare(self, listener: socket.socket) -> None:
        is_busy = any(time.monotonic() - began < _RIGHT_OF_WAY_SECONDS for began in self._running.values())
        if self._spare:
            self._spare.send(signal.SIGSTOP if is_busy and not self._spare.is_ready else signal.SIGCONT)
        elif not is_busy:
            is_forked = self._mode == settings.FORK
            self._spare = self._supply.fork(self._own(listener), rehearsed=True) if is_forked else self._supply.spawn()

    def _hear_from(self, spare: Spare) -> None:
        if _receives(spare.channel):
            spare.is_ready, self._state = True, "running"
        elif spare.is_ready:
            self._dismiss_spare()
        else:
            raise _Exit("A spare process died while getting ready.")  # as the next one would
        self._publish()

    def _admit(self, listener: socket.socket) -> None:
        client, _ = listener.accept()
        if not address.is_own_user(client):
            client.close()
            return
        if self._spare and self._spare.is_ready:
            given, self._spare = self._spare, None
            self._publish()
        elif self._mode == settings.FORK:
            given = self._supply.fork([client, *self._own(listener)], rehearsed=False)
        else:
            with suppress(OSError):
                client.sendall(b"0")  # it runs the command itself
            self._running[client] = time.monotonic()
            return
        given.give_to(client)
        self._in_transit[given.channel] = [client, given.lifeline]
        self._running[given.channel] = time.monotonic()

    def _own(self, listener: socket.socket) -> list[socket.socket | FileIO]:
        spare = (self._spare.channel, self._spare.lifeline) if self._spare else ()
        return [listener, self._status_file, *self._running, *chain(*self._in_transit.values()), *spare]

    def _dismiss_spare(self) -> None:
        if self._spare:
            self._spare.dismiss()
        self._spare = None

    def _publish(self) -> None:
        is_ready = bool(self._spare and self._spare.is_ready)
        files.publish(self._status_file, Status(os.getpid(), self._state, self._mode, is_ready))

    def _fingerprint(self) -> list[object]:
        stamps: list[object] = [self._supply.model_folder()]
        for path in self._watched:
            try:
                status = os.stat(path)
            except OSError:
                continue
            stamps.append((status.st_mtime_ns, status.st_size, status.st_ino))
        return stamps

    def exit(self, reason: str) -> None:
        self._dismiss_spare()
        with suppress(OSError):
            self._files.socket_path.unlink(missing_ok=True)
            self._files.exit_note.write_text(reason)
        shutil.rmtree(self._supply.scratch, ignore_errors=True)
        os._exit(0)


def _reap_children() -> None:
    """Those that have ended, and from now on each as it ends."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _receives(connection: socket.socket) -> bool:
    try:
        return bool(connection.recv(1))
    except OSError:
        return False


def main(argv: list[str], commands: Commands) -> None:
    """`control` gives MODE FOLDER NAME IDLE_SECONDS WATCHED_FILE…, and `supply` the arguments of a spawned spare."""
    os.umask(0o077)
    settings.quiet_libraries()
    os.environ.update(OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    mode, folder, name, *rest = argv
    own = Files(Path(folder), name)
    if mode == supply.SPARE:
        Supply(commands, own, Path(rest[0])).be_spawned(*map(int, rest[1:]))
        return
    os.close(address.open_private(folder))
    if status_file := own.claim():
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])  # until there is a handler to clear up
        files.publish(status_file, Status(os.getpid(), "starting", mode, spare=False))
        scratch = Path(tempfile.mkdtemp(prefix="docs-assistant-rehearsal-"))
        server = Server(mode, Supply(commands, own, scratch), status_file, rest[1:])
        signal.signal(signal.SIGTERM, lambda *_: server.exit("It was told to stop."))
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        try:
            server.run(float(rest[0]))
        except _Exit as reason:
            server.exit(str(reason))
        except BaseException:  # a rehearsal runs many libraries
            server.exit(traceback.format_exc())
