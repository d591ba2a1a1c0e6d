"""A server's files, in the folder that `address` names: its socket, its status, and two notes."""

import fcntl
import os
import socket
import sys
import time
from contextlib import chdir, suppress
from dataclasses import dataclass
from io import FileIO
from pathlib import Path

from docs_assistant.settings import FORK


@dataclass(frozen=True)
class Status:
    pid: int | None
    state: str
    mode: str
    spare: bool
    """Whether a spare process is ready for the next command."""


@dataclass(frozen=True)
class Files:
    folder: Path
    name: str

    @property
    def socket_path(self) -> Path:
        return self.folder / f"{self.name}.sock"

    @property
    def litellm_wish(self) -> Path:
        """Exists once a command has loaded LiteLLM."""
        return self.folder / f"{self.name}.litellm"

    @property
    def exit_note(self) -> Path:
        """Why the last server of this name exited."""
        return self.folder / f"{self.name}.exit"

    @property
    def _status(self) -> Path:
        return self.folder / f"{self.name}.pid"

    def note_litellm(self) -> None:
        if "litellm" in sys.modules:
            with suppress(OSError):
                self.litellm_wish.touch(0o600)

    def listen(self) -> socket.socket:
        self.socket_path.unlink(missing_ok=True)
        listener = socket.socket(socket.AF_UNIX)
        with chdir(self.folder):  # a socket's path may be little longer than 100 bytes
            listener.bind(self.socket_path.name)
        listener.listen(128)
        return listener

    def claim(self) -> FileIO | None:
        """The status file, locked for as long as it is open. None if another server has it."""
        file = FileIO(self._status, "r+", opener=lambda path, flags: os.open(path, flags | os.O_CREAT, 0o600))
        for _ in range(5):  # `is_claimed` holds the lock for an instant
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                file.truncate()
                return file
            time.sleep(0.02)
        file.close()
        return None

    def is_claimed(self) -> bool:
        try:
            with self._status.open() as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return self._status.stat().st_uid == os.getuid()
        except FileNotFoundError:
            return False
        return False

    def status(self) -> Status:
        """A server of release 1.0, which may still be running, writes only its pid."""
        pid, *rest = self._status.read_text().split()
        state, mode, spare = rest or ("running", FORK, "0")
        return Status(int(pid), state, mode, spare == "1")


def publish(file: FileIO, status: Status) -> None:
    """In one write of one length, so that no reader finds the file empty."""
    os.pwrite(file.fileno(), f"{status.pid} {status.state} {status.mode} {status.spare:d}".ljust(40).encode(), 0)
