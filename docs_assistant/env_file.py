"""Reading a `.env`, and changing some of its lines."""

import io
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from docs_assistant.errors import InputError
from docs_assistant.folders import private_folder
from docs_assistant.notices import notice_once
from docs_assistant.text.strings import decode


def read(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    from dotenv.parser import parse_stream

    bindings = list(parse_stream(io.StringIO(_text_of(path))))
    for binding in bindings:
        if binding.error or (binding.key and binding.value is None):
            notice_once(f"Ignoring line {binding.original.line} of {path}: write it as NAME=value.")
    return {each.key: each.value.strip() for each in bindings if each.key and each.value and "\0" not in each.value}


def update(path: Path, values: Mapping[str, str]) -> None:
    """All or nothing. Its other lines stay, and only its owner can read it afterwards."""
    from dotenv import set_key

    path = path.resolve()  # it may be a link into a folder of dotfiles
    text = _text_of(path) if path.is_file() else ""
    try:
        with tempfile.TemporaryDirectory(dir=private_folder(path.parent)) as scratch:
            draft = Path(scratch, path.name)
            draft.touch(0o600)
            draft.write_text(text, encoding="utf-8")
            for name, value in values.items():
                set_key(draft, name, value)
            os.replace(draft, path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Fix that, or set DOCS_ASSISTANT_HOME.") from error


def _text_of(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Fix its permissions or remove it.") from error
