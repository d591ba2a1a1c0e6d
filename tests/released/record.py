"""Writes this folder's files for a release. Run it once, in that release's checkout, and never again:

.ci/postgres .venv/bin/python -m tests.released.record PATH_OF_PG_DUMP
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from docs_assistant import __version__
from tests.released import history, surface
from tests.support.commands import Processes, sql
from tests.support.providers import Provider

FOLDER = Path(__file__).resolve().with_name(__version__)


def save(name, data):
    (FOLDER / f"{name}.gz").write_bytes(gzip.compress(data, mtime=0))


def record_history(name, db, shell, provider):
    os.environ["DOCS_ASSISTANT_DB"] = db
    shown = {"sessions": history.live(shell, provider), "views": history.views(shell)}
    save(f"{name}.json", json.dumps(shown, indent=1).encode())


def main(pg_dump):
    FOLDER.mkdir()
    shell, provider = Processes(), Provider()
    with tempfile.TemporaryDirectory() as home, chdir(home):
        chosen = {"HOME": home, "MODEL": "builtin", "WARM": "0", "USER": "dana"}
        os.environ.update({f"DOCS_ASSISTANT_{name}": value for name, value in chosen.items()}, TZ="UTC")
        os.environ.update(provider.environment)
        (FOLDER / "surface.txt").write_text("\n".join(sorted(surface.describe(shell, provider))) + "\n")

        os.mkdir("acme")
        for name, text in history.PAGES.items():
            Path("acme", name).write_text(text)
        os.environ["DOCS_ASSISTANT_PAGES"] = "acme"
        record_history("sqlite", "old.db", shell, provider)
        sql("old.db", "PRAGMA wal_checkpoint(TRUNCATE)")
        save("sqlite.db", Path("old.db").read_bytes())

        server = os.environ["DOCS_ASSISTANT_TEST_POSTGRES"]
        record_history("postgres", server, shell, provider)
        dump = subprocess.check_output([pg_dump, "--inserts", "--no-owner", "--no-privileges", server], text=True)
        for_psql = ("\\restrict", "\\unrestrict", "SET transaction_timeout")
        save("postgres.sql", "\n".join(line for line in dump.split("\n") if not line.startswith(for_psql)).encode())


if __name__ == "__main__":
    main(sys.argv[1])
