"""What a source is asked for, and what it hands back."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from docs_assistant.errors import AssistantError
from docs_assistant.library.sources.credentials import Credentials
from docs_assistant.notices import Progress, no_progress

ADDRESSES = "addresses.json"


class BusyError(AssistantError):
    """The server asked to be left alone for longer than a refresh waits."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class Edition(BaseModel, frozen=True):
    """One version's files, in a folder that never changes."""

    folder_name: str
    path: str = ""
    """Of the docs folder in there."""
    version: str = ""
    forge: str = ""
    revision: str = ""
    """What the git server called it, so that it is not fetched again."""
    has_addresses: bool = False
    remarks: tuple[str, ...] = ()
    """What was left out, and why."""


class Fetched(BaseModel, frozen=True):
    editions: tuple[Edition, ...] = ()
    versions: tuple[str, ...] = ()
    unavailable: dict[str, str] = {}
    """Why, for each wanted version that has no docs to fetch."""


@dataclass(frozen=True)
class Order:
    location: str
    """With no credential in it."""
    snapshots: Path
    """The folder that holds the editions' folders."""
    path: str = ""
    ref: str = ""
    tags: str = ""
    wanted: frozenset[str] = frozenset()
    """Versions to have beside the newest."""
    previous: Fetched = field(default_factory=Fetched)
    credentials: Credentials = field(default_factory=Credentials)
    may_prompt: bool = False
    progress: Progress = no_progress
