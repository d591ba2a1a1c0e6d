"""What is kept about a docs set."""

from pathlib import Path

from pydantic import BaseModel, Field

from docs_assistant.library.sites.product_names import slug_of


class DocsSet(BaseModel, frozen=True):
    """As `docs add` was told it."""

    name: str = Field(min_length=1)
    location: str
    path: str = ""
    ref: str = ""
    tags: str = ""
    url: str = ""

    @property
    def slug(self) -> str:
        """No two sets share it. It is safe in a path."""
        return slug_of(self.name)

    @property
    def is_folder(self) -> bool:
        """A folder's location is kept as an absolute path, and any other as a URL."""
        return self.location.startswith("/")


class Snapshot(BaseModel, frozen=True):
    """The pages of one version."""

    folder: Path
    """The docs folder. One that was fetched never changes: a refresh makes another."""
    version: str = ""
    """Empty unless the set's versions are tags."""
    forge: str = ""
    """The address of that folder's files on GitHub or the like, with no slash at its end."""
    addresses: Path | None = None
    """Of a site: a JSON file with each page's URL, by its path in the folder."""


class Copy(BaseModel, frozen=True):
    """What this machine has of a set."""

    snapshots: tuple[Snapshot, ...] = ()
    versions: tuple[str, ...] = ()
    """Those that its tags name, fetched or not. Oldest first."""
    checked_at: float = 0
    trouble: str = ""
    """Why the last refresh failed, if it did."""
    unavailable: dict[str, str] = {}
    """Why, for each wanted version whose tag has no docs to fetch."""
    remarks: tuple[str, ...] = ()
    """What the copy leaves out, such as pages beyond a limit."""
