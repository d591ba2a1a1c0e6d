"""Where the server gets its spare processes: by forking itself, or by spawning a fresh interpreter."""

import gc
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from io import FileIO
from pathlib import Path

from docs_assistant.processes import command_line
from docs_assistant.warm import spare
from docs_assistant.warm.files import Files

SPARE = "spare"
"""The first argument of a spawned spare."""


@dataclass(frozen=True)
class Commands:
    module: str
    """Calls `server.main` with these commands when it is run."""
    run: spare.RunCommand
    rehearse_all: Callable[[str], None]
    """Given a question that the scratch docs answer, runs a throwaway command of each kind."""
    rehearse_question: Callable[[str], None]


@dataclass
class Spare:
    """The server's hold on a spare process."""

    pid: int
    channel: socket.socket
    """The spare sends a byte when it is ready and one when it has its client. This closes when it exits."""
    lifeline: FileIO
    is_ready: bool = False

    def send(self, number: signal.Signals) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, number)

    def give_to(self, client: socket.socket) -> None:
        self.send(signal.SIGCONT)
        with suppress(OSError):  # if either has gone, so does the other's connection
            socket.send_fds(client, [str(self.pid).encode()], [self.lifeline.fileno()])
            socket.send_fds(self.channel, [b"c"], [client.fileno()])

    def dismiss(self) -> None:
        self.send(signal.SIGKILL)
        self.lifeline.close()
        self.channel.close()


@dataclass(frozen=True)
class Supply:
    commands: Commands
    files: Files
    scratch: Path

    def model_folder(self) -> Path | None:
        from docs_assistant.inference.embeddings import Embeddings  # late, so that the server's lock is taken early

        return Embeddings(os.environ.get("DOCS_ASSISTANT_EMBEDDINGS", "off"), self.scratch).folder()

    def load(self) -> None:
        """Do all the importing and first-time work, in this process."""
        from docs_assistant.warm import rehearsal

        gc.set_threshold(200_000, 50, 100)  # imports make a million objects, and next to no garbage
        has_model, with_litellm = bool(self.model_folder()), self.files.litellm_wish.exists()
        rehearsal.everything(self.scratch, self.commands.rehearse_all, has_model=has_model, with_litellm=with_litellm)
        gc.collect()
        gc.freeze()  # so that no command goes through all this, or copies its pages, just to look for garbage

    def fork(self, inherited: Iterable[socket.socket | FileIO], *, rehearsed: bool) -> Spare:
        """After `load`. The spare closes `inherited`, which are the server's own."""
        (ours, theirs), (watched, held) = socket.socketpair(), os.pipe()
        if pid := os.fork():
            theirs.close()
            os.close(watched)
            return Spare(pid, ours, FileIO(held, "w"))
        try:
            for each in (*inherited, ours, FileIO(held, "w")):
                each.close()
            spare.live(theirs, watched, self._rehearse_question if rehearsed else lambda: None, self._run)
        finally:
            os._exit(0)

    def spawn(self) -> Spare:
        (ours, theirs), (watched, held) = socket.socketpair(), os.pipe()
        descriptors = theirs.fileno(), watched
        arguments = map(str, (self.files.folder, self.files.name, self.scratch, *descriptors))
        with theirs, FileIO(watched):
            process = subprocess.Popen(command_line(self.commands.module, SPARE, *arguments), pass_fds=descriptors)
        return Spare(process.pid, ours, FileIO(held, "w"))

    def be_spawned(self, channel: int, lifeline: int) -> None:
        def get_ready() -> None:
            self.load()
            self._rehearse_question()

        os.set_inheritable(channel, False)
        try:
            spare.live(socket.socket(fileno=channel), lifeline, get_ready, self._run)
        finally:
            os._exit(0)

    def _rehearse_question(self) -> None:
        from docs_assistant.warm import rehearsal

        rehearsal.one_question(self.scratch, self.commands.rehearse_question, has_model=bool(self.model_folder()))
        gc.collect()

    def _run(self, program: str, argv: list[str]) -> int:
        status = self.commands.run(program, argv)
        self.files.note_litellm()
        return status


def is_safe_to_fork() -> bool:
    """Whether this process is down to one thread, once those that are ending have had their time."""
    for _ in range(500):
        if len(os.listdir("/proc/self/task")) == 1:
            return True
        time.sleep(0.02)
    return False
