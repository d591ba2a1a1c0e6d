"""Models from huggingface.co, in the hub's own cache. Its client is slow to import, so only a download does that."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from docs_assistant.inference import models

PINNED: dict[str, Any] = json.loads(Path(__file__).with_name("pinned.json").read_bytes())
"""The default model's commit, and the SHA-256 of each of its files."""


def folder_of(name: str) -> Path | None:
    """Where the model is, or would be, in the cache."""
    repository = _cache("HF_HUB_CACHE", "hub") / f"models--{name.replace('/', '--')}"
    if name in PINNED:
        return repository / "snapshots" / str(PINNED[name]["revision"])
    with suppress(OSError):
        return repository / "snapshots" / (repository / "refs" / "main").read_text().strip()
    return None


def is_complete(name: str, folder: Path) -> bool:
    needed = PINNED[name]["files"] if name in PINNED else [models.CONFIG]  # which is downloaded last
    return bool(models.weights_in(folder)) and all((folder / each).is_file() for each in needed)


def download(name: str) -> None:
    from huggingface_hub import hf_hub_download, list_repo_files

    if name in PINNED:
        wanted, revision = list(PINNED[name]["files"]), PINNED[name]["revision"]
    else:
        offered, revision = list_repo_files(name), None
        weights = [each for each in models.WEIGHTS_FILES if each in offered][:1]
        wanted = [each for each in (*models.USAGE_FILES, models.TOKENIZER, *weights, models.CONFIG) if each in offered]
    for each in wanted:
        hf_hub_download(name, each, revision=revision, cache_dir=_cache("HF_HUB_CACHE", "hub"))


def check(name: str, folder: Path) -> None:
    """A pinned model's file that is not the published one is removed, so that the next try downloads it again."""
    for each, expected in PINNED.get(name, {}).get("files", {}).items():
        if checksum(folder / each) != expected:
            (folder / each).resolve().unlink()
            raise ValueError(f"its {each} did not match the published checksum")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def assets_folder() -> Path:
    """Where the hub lets programs keep what they make from its models."""
    return _cache("HF_ASSETS_CACHE", "assets") / "docs-assistant"


def _cache(variable: str, name: str) -> Path:
    """As the hub documents it."""
    cache_home = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    hub_home = os.environ.get("HF_HOME") or f"{cache_home}/huggingface"
    return Path(os.environ.get(variable) or f"{hub_home}/{name}").expanduser()
