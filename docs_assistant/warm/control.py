"""Starting, finding and stopping warm servers."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

from docs_assistant import settings
from docs_assistant.errors import AssistantError
from docs_assistant.folders import private_folder
from docs_assistant.notices import notice
from docs_assistant.processes import from_anywhere, start_detached
from docs_assistant.warm import address
from docs_assistant.warm.files import Files, Status

IDLE_SECONDS = 30 * 60


def start_if_wanted(module: str, environment: dict[str, str]) -> None:
    """After a cold command. `module` calls `server.main` when it is run. `environment` is the one that the command
    began with, before `.env` was added."""
    with suppress(OSError, AssistantError):
        current = settings.load()
        if not current.warm:
            return
        files = Files(private_folder(Path(address.folder(environment))), address.name(environment))
        os.close(address.open_private(str(files.folder)))
        if not (is_running := files.is_claimed()):
            files.litellm_wish.unlink(missing_ok=True)
        files.note_litellm()
        if is_running:
            return
        if not (told := private_folder(current.folders.cache) / "warm-server-announced").exists():
            told.touch(0o600)
            notice(
                f"A background server now makes commands start fast, and exits after {IDLE_SECONDS // 60} idle "
                "minutes. DOCS_ASSISTANT_WARM=0 turns that off."
            )
        model = from_anywhere(current.embeddings)
        variables = address.startup_variables(dict(os.environ)) | {"DOCS_ASSISTANT_EMBEDDINGS": model}
        arguments = [current.warm_mode, str(files.folder), files.name, str(IDLE_SECONDS)]
        start_detached(module, *arguments, *map(str, settings.env_files(current.folders)), environment=variables)


def servers() -> list[Status]:
    found = []
    for path in Path(address.folder(dict(os.environ))).glob("*.pid"):
        with suppress(OSError, ValueError):
            if (files := Files(path.parent, path.stem)).is_claimed():
                found.append(files.status())
    return found


def stop() -> bool:
    """Commands that have begun run on. Returns whether there was a server."""
    running = [server.pid for server in servers() if server.pid]
    for pid in running:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGTERM)
    deadline = time.monotonic() + 5
    while servers() and time.monotonic() < deadline:
        time.sleep(0.02)
    return bool(running)
