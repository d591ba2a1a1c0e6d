"""A snapshot is written as a draft, and gets its name only when it is complete."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from docs_assistant.folders import private_folder
from docs_assistant.library.sites import scanning, site

PREFIX = "draft-"

MEDIA = tuple(
    f".{extension}"
    for kind in (
        "png jpg jpeg gif svg webp avif ico icns bmp tif tiff psd ai eps sketch fig excalidraw drawio",
        "mp3 mp4 m4a mov avi mkv webm ogg wav flac woff woff2 ttf otf eot",
        "zip gz tgz bz2 xz zst tar 7z jar whl deb rpm dmg msi exe dll so dylib wasm bin map",
    )
    for extension in kind.split()
)
"""Files that are neither pages nor included by one, and so are not fetched."""


@contextmanager
def draft_in(snapshots: Path) -> Iterator[Path]:
    """What a killed process leaves here, the next refresh clears."""
    with tempfile.TemporaryDirectory(prefix=PREFIX, dir=private_folder(snapshots), ignore_cleanup_errors=True) as name:
        yield Path(name)


def publish(draft: Path, name: str, path: str) -> None:
    """`name` comes from the content, so a folder that has it already is the same. `path` leads to the docs in it."""
    target = draft.with_name(name)
    if not (target / path).is_dir():
        shutil.rmtree(target, ignore_errors=True)
        os.rename(draft, target)


def has_pages(folder: Path) -> bool:
    return folder.is_dir() and bool(scanning.scan(site.describe(folder)).stamps)
