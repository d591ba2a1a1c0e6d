"""Reading a file within its format's size limit."""

from pathlib import Path

from docs_assistant.library.readers.document import UnreadableError


def read_bytes(path: Path, limit: int, what: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from error
    if len(data) > limit:
        raise UnreadableError(f"over the limit of {limit >> 20} MiB {what}; split it")
    return data
