"""A command on a pseudo-terminal of its own."""

import os
import pty
import re
import select
import subprocess
import sys
import termios

from tests.support.commands import EVERYDAY, PROGRAMS, eventually

_TAKE_TERMINAL = (
    "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY); os.execv(sys.argv[1], sys.argv[1:])"
)


class Terminal:
    def __init__(self, *arguments, columns=80, **environment):
        self._screen, device = pty.openpty()
        termios.tcsetwinsize(device, (24, columns))
        self.process = subprocess.Popen(
            [sys.executable, "-c", _TAKE_TERMINAL, *PROGRAMS[EVERYDAY], *arguments],
            stdin=device,
            stdout=device,
            stderr=device,
            start_new_session=True,
            env={
                **os.environ,
                "TERM": "xterm",
                "PROMPT_TOOLKIT_NO_CPR": "1",
                "NO_COLOR": "",
                "COLUMNS": "",
                **environment,
            },
        )
        os.close(device)
        self._data, self._position = b"", 0

    @property
    def raw(self):
        try:
            while select.select([self._screen], [], [], 0)[0] and (chunk := os.read(self._screen, 65536)):
                self._data += chunk
        except OSError:  # the other end has closed
            pass
        return self._data.decode(errors="replace")

    @property
    def text(self):
        return re.sub(r"\x1b\[[0-?]*[@-~]", "", self.raw).replace("\r\n", "\n")

    def expect(self, text):
        """Wait for more output that holds this."""
        self._position = eventually(lambda: self.text.find(text, self._position) + 1, 60) - 1 + len(text)

    def type(self, keys):
        os.write(self._screen, keys.encode())

    def wait(self):
        eventually(lambda: self.raw is not None and self.process.poll() is not None)
        return self.process.returncode
