"""Where the product keeps its files."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from docs_assistant.errors import InputError

PACKAGE = Path(__file__).resolve().parent
CHECKOUT = PACKAGE.parent if (PACKAGE.parent / "session_client.py").is_file() else None
BUNDLED_PAGES = CHECKOUT / "pages" if CHECKOUT else PACKAGE / "bundled" / "pages"


@dataclass(frozen=True)
class Folders:
    config: Path
    data: Path
    cache: Path

    @property
    def database(self) -> Path:
        return self.data / "assistant.db"

    @property
    def introduced(self) -> Path:
        """Exists once the user has been told about the built-in model."""
        return self.cache / "introduced"

    @classmethod
    def of(cls, environ: Mapping[str, str]) -> "Folders":
        if home := environ.get("DOCS_ASSISTANT_HOME"):
            root = Path(home).expanduser().absolute()
            return cls(config=root, data=root, cache=root / "cache")
        from platformdirs import PlatformDirs

        platform = PlatformDirs("docs-assistant", appauthor=False)
        return cls(platform.user_config_path, platform.user_data_path, platform.user_cache_path)


def private_folder(path: Path) -> Path:
    """Create a folder, and any missing parent, for its owner alone."""
    if not path.is_dir():
        private_folder(path.parent)
        try:
            path.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot create the folder {path}: {error.strerror}. Set DOCS_ASSISTANT_HOME to a writable folder."
            ) from error
    return path


def private_file(path: Path) -> Path:
    """Create an empty file for its owner alone, unless there is one.

    An existing file is not opened: closing it would drop the locks that SQLite holds on it in this process.
    """
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    return path
