"""Opening a file whose format has a size limit of its own."""

from pathlib import Path

from docs_assistant.library.readers.document import UnreadableError


def read_bytes(path: Path, limit: int, what: str) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise UnreadableError(f"over the limit of {limit >> 20} MiB for {what}; split it")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from error
