"""Starting, finding and stopping warm servers. Each holds a lock on a file that names its pid."""

import fcntl
import os
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from docs_assistant import settings
from docs_assistant.errors import AssistantError
from docs_assistant.folders import private_folder
from docs_assistant.notices import notice
from docs_assistant.processes import start_detached
from docs_assistant.warm import address

IDLE_SECONDS = 30 * 60


@dataclass(frozen=True)
class Server:
    pid: int
    state: str


def start_if_wanted(module: str, environment: dict[str, str]) -> None:
    """After a cold command. `module` calls `server.main` when it is run. `environment` is the one that the command
    began with, before `.env` was added."""
    with suppress(OSError, AssistantError):
        current = settings.load()
        if not current.warm:
            return
        folder, name = private_folder(Path(address.folder(environment))), address.name(environment)
        os.close(address.open_private(str(folder)))
        if _is_held(folder / f"{name}.pid"):
            return
        if not (told := private_folder(current.folders.cache) / "warm-server-announced").exists():
            told.touch(0o600)
            notice(
                f"A background server now makes commands start fast, and exits after {IDLE_SECONDS // 60} idle "
                "minutes. DOCS_ASSISTANT_WARM=0 turns that off."
            )
        model = os.path.abspath(current.embeddings) if os.path.isdir(current.embeddings) else current.embeddings
        variables = address.startup_variables(dict(os.environ)) | {"DOCS_ASSISTANT_EMBEDDINGS": model}
        arguments = [str(folder), name, str(IDLE_SECONDS), *(["litellm"] if "litellm" in sys.modules else [])]
        watched = map(str, settings.env_files(current.folders))
        start_detached(module, *arguments, "--", *watched, environment=variables)


def servers() -> list[Server]:
    found = []
    for path in Path(address.folder(dict(os.environ))).glob("*.pid"):
        with suppress(OSError, ValueError):
            if _is_held(path):
                found.append(
                    Server(int(path.read_text()), "running" if path.with_suffix(".sock").exists() else "starting")
                )
    return found


def stop() -> bool:
    """Commands that have begun run on. Returns whether there was a server."""
    running = servers()
    for server in running:
        with suppress(ProcessLookupError):
            os.kill(server.pid, signal.SIGTERM)
    deadline = time.monotonic() + 5
    while servers() and time.monotonic() < deadline:
        time.sleep(0.02)
    return bool(running)


def _is_held(path: Path) -> bool:
    try:
        with path.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return path.stat().st_uid == os.getuid()
    except FileNotFoundError:
        return False
    return False
