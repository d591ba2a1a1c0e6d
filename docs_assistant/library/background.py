"""The process that finishes a large index after the question that began it has been answered."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.library.library import Library


def main(folder: Path, cache: Path, model: str) -> None:
    def stop_if_unwanted(*_: object) -> None:
        if not cache.is_dir() or library.is_held("index"):  # the `index` command takes over
            sys.exit()

    os.nice(10)
    library = Library(folder, cache, Embeddings(model, cache), stop_if_unwanted)
    with suppress(Timeout), library.lock("worker").acquire(timeout=1):
        library.complete()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
