"""Running the `git` command, with the user's own settings and credentials, in a scratch repository."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from docs_assistant.errors import AssistantError, InputError
from docs_assistant.library.sources import credentials
from docs_assistant.library.sources.credentials import Credentials
from docs_assistant.text.strings import one_line, repair

TIMEOUT_SECONDS = 600

_SETTINGS = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false"]
_SETTINGS += ["fetch.recurseSubmodules=false", "http.lowSpeedLimit=1", "http.lowSpeedTime=60"]
# Set when we are run from a hook of the user's own repository, which must not be touched.
_OF_ANOTHER_REPOSITORY = re.compile(
    "GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|"
    "NAMESPACE|SHALLOW_FILE|GRAFT_FILE|PREFIX)"
)
# It reads them from the environment, so that they are in no process's arguments and in no file.
_HELPER = r"""!f() { test "$1" = get && printf 'username=%s\npassword=%s\n' "$DOCS_GIT_USER" "$DOCS_GIT_SECRET"; }; f"""
_REFUSED = re.compile(r"Authentication failed|could not read (Username|Password)|Permission denied|error: 40[13]")
_NOT_THERE = re.compile(r"not found|not appear to be a git repo|is this a git repo|not our ref|couldn't find remote")


class Git:
    def __init__(self, folder: Path, url: str, secret: Credentials, may_prompt: bool) -> None:
        self.folder = folder
        self.url = url
        self._secret = secret
        self._has_terminal = may_prompt and bool(sys.stdin and sys.stdin.isatty())
        self._login: list[str] = []
        self._environment = {
            **{name: value for name, value in os.environ.items() if not _OF_ANOTHER_REPOSITORY.fullmatch(name)},
            "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",  # not `ext`, which runs a command
            "GIT_NO_LAZY_FETCH": "1",  # we fetch what is missing ourselves, in one go
            "LC_ALL": "C",
        }
        if not self._has_terminal:
            self._environment["GIT_TERMINAL_PROMPT"] = "0"
        if not may_prompt:  # nor in a window
            self._environment |= {"GIT_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}
        if (secret.user or secret.password) and (parts := urlsplit(url)).scheme in ("http", "https"):
            # For this host alone. The user's own helpers are set aside, since they would store it.
            self._login = ["credential.helper=", f"credential.{parts.scheme}://{parts.netloc}.helper={_HELPER}"]
            self._environment |= {"DOCS_GIT_USER": secret.user, "DOCS_GIT_SECRET": secret.password}

    def run(self, *arguments: str, given: str = "", into: IO[bytes] | None = None) -> str:
        """Its output, unless that goes `into` a file."""
        settings = [word for each in (*_SETTINGS, *self._login) for word in ("-c", each)]
        try:
            process = subprocess.Popen(
                ["git", f"--git-dir={self.folder}", *settings, *arguments],
                stdin=subprocess.PIPE,
                stdout=into or subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=self.folder,
                env=self._environment,
                start_new_session=not self._has_terminal,  # so that ssh finds no terminal to ask on
            )
        except FileNotFoundError as error:
            raise AssistantError("The `git` command was not found. Install it, or add a folder instead.") from error
        with process:
            try:
                output, complaint = process.communicate(given.encode(), TIMEOUT_SECONDS)
            except subprocess.TimeoutExpired:
                raise AssistantError(
                    f"git took over {TIMEOUT_SECONDS} seconds for {self.url}. Check the network, and try again."
                ) from None
            finally:
                self._stop(process)
        if process.returncode and self._login and not self._secret.password:
            self._login = []  # it was no token, but an account's name, as in Bitbucket's addresses
            return self.run(*arguments, given=given, into=into)
        if process.returncode:
            raise self._failure(self._secret.removed_from(complaint).decode(errors="replace"))
        return os.fsdecode(output or b"")

    def _stop(self, process: subprocess.Popen[bytes]) -> None:
        if process.poll() is None:
            with suppress(ProcessLookupError):
                (os.kill if self._has_terminal else os.killpg)(process.pid, signal.SIGKILL)

    def _failure(self, complaint: str) -> AssistantError:
        lines = [each for each in complaint.splitlines() if each.strip() and not each.lower().startswith("warning")]
        telling = next((each for each in lines if re.match("fatal|error|ssh:|.*denied|Host key", each)), None)
        said = credentials.hidden(re.sub("^(fatal|error): ", "", telling or "".join(lines[-1:]) or "no reason given"))
        cause = f"git could not fetch {self.url}: {one_line(repair(said), 240).rstrip('.')}."
        if _REFUSED.search(complaint):
            return AssistantError(f"{cause} Check the address, and give git a credential helper or an ssh key for it.")
        if _NOT_THERE.search(complaint):
            return InputError(f"{cause} Check the address and ref; a site takes no --path, --ref or --tags.")
        return AssistantError(f"{cause} Check the address and the network, and try again.")
