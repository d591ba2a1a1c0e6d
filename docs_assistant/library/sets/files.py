"""Reading and writing a list of sets. A team's file and the user's catalogue have the same form."""

import json
import os
import tempfile
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from docs_assistant.errors import InputError
from docs_assistant.folders import private_folder
from docs_assistant.library.sets.records import DocsSet

FORM = "Each set is a [[docs]] table with a name and a location, and perhaps path, ref, tags and url."


def read_entries(path: Path) -> list[dict[str, Any]]:
    try:
        written = tomllib.loads(path.read_bytes().decode("utf-8-sig"), parse_float=str)  # ref 1.10 is not 1.1
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its name and permissions.") from error
    except (tomllib.TOMLDecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}. {FORM}") from error
    entries = written.pop("docs", [])
    if written or not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
        raise InputError(f"{path} is not a list of docs sets. {FORM}")
    return entries


def as_toml(sets: Iterable[DocsSet]) -> str:
    """A printable string is written in TOML as it is in JSON."""
    lines = []
    for docs_set in sets:
        fields = docs_set.model_dump(exclude_defaults=True)
        lines += ["[[docs]]", *(f"{key} = {json.dumps(fields[key], ensure_ascii=False)}" for key in fields), ""]
    return "\n".join(lines)


def replace_text(path: Path, text: str) -> None:
    """All or nothing, and for its owner alone."""
    path = path.resolve()  # it may be a link into a folder of dotfiles
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=private_folder(path.parent)) as scratch:
        draft = Path(scratch, path.name)
        draft.touch(0o600)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
