"""Running the two front doors, and looking into what they stored."""

import asyncio
import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from docs_assistant.records.answer import Answer

ROOT = Path(__file__).resolve().parents[2]
EVERYDAY, LAB = "docs_assistant.cli.main", "session_client"
PROGRAMS = {
    EVERYDAY: [str(Path(sys.executable).with_name("docs-assistant"))],
    LAB: [sys.executable, str(ROOT / "session_client.py")],
}


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, status=2):
        """The one line of a failure."""
        errors = [line for line in self.err.splitlines() if line.startswith("error: ")]
        assert (self.status, self.out, len(errors)) == (status, "", 1), self
        assert "Traceback" not in self.err
        assert "Unexpected" not in self.err
        return errors[0]


class Turn(dict):
    def __getattr__(self, name):
        return self["state"].get(f"last_{name}")

    @property
    def calls(self):
        return [entry["name"] for entry in self["transcript"] if entry["type"] == "call"]

    @property
    def result(self):
        return [entry["response"] for entry in self["transcript"] if entry["type"] == "result"][-1]


def first_place(turn):
    return next(((each["page"], each["line"]) for each in turn.sources), None)


class Shell:
    def __call__(self, *arguments, stdin=None):
        return self.run(EVERYDAY, [str(each) for each in arguments], stdin)

    def lab(self, *arguments):
        return self.run(LAB, [str(each) for each in arguments], None)

    def json(self, *arguments, stdin=None):
        return self(*arguments, "--json", stdin=stdin).lines

    def ask(self, *arguments, stdin=None):
        return Turn(self.json("ask", *arguments, stdin=stdin)[0])

    def tool(self, *arguments):
        return Turn(self.json(*arguments)[0])

    def facts(self, *arguments):
        return [line["text"] for line in self.json("memory", "list", *arguments)]


class Processes(Shell):
    def start(self, *arguments, program=EVERYDAY, **options):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([*PROGRAMS[program], *arguments], encoding="utf-8", **streams | options)

    def run(self, program, arguments, stdin):
        return finish(self.start(*arguments, program=program, **({"stdin": subprocess.PIPE} if stdin else {})), stdin)


def finish(process, stdin=None):
    out, err = process.communicate(stdin, timeout=180)
    return Result(process.returncode, out, err)


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def as_url(db):
    return db.replace("postgresql:", "postgresql+asyncpg:") if "://" in db else f"sqlite+aiosqlite:///{db}"


def sql(db, statement):
    if "://" not in str(db):
        with closing(sqlite3.connect(db)) as connection, connection:
            return connection.execute(statement).fetchall()

    async def run():
        import asyncpg

        connection = await asyncpg.connect(db)
        try:
            is_query = statement.startswith("SELECT")
            return (
                [tuple(row) for row in await connection.fetch(statement)]
                if is_query
                else await connection.execute(statement)
            )
        finally:
            await connection.close()

    return asyncio.run(run())


def slow_commits(postgres, seconds, when="true"):
    """From now on, a transaction that adds such an event takes so long to commit."""
    sql(
        postgres,
        f"""CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_sleep({seconds}); RETURN NULL; END';
        CREATE CONSTRAINT TRIGGER dawdle AFTER INSERT ON events INITIALLY DEFERRED
            FOR EACH ROW WHEN ({when}) EXECUTE FUNCTION dawdle()""",
    )


def stored_answers(db):
    """Oldest first."""
    rows = sql(db, "SELECT CAST(event_data AS TEXT) FROM events ORDER BY timestamp")
    metadata = [json.loads(data).get("custom_metadata", {}) for (data,) in rows]
    return [Answer.model_validate(each["answer"]) for each in metadata if "answer" in each]


def everything_stored(db):
    """In lower case: every byte of a SQLite database's files or every row of a PostgreSQL one, and our own folders."""
    files = [path for path in Path(os.environ["DOCS_ASSISTANT_HOME"]).rglob("*") if path.is_file()]
    rows = []
    if "://" in str(db):
        tables = sql(db, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        rows = [sql(db, f"SELECT t::text FROM {name} t") for (name,) in tables]
    else:
        files += Path(db).parent.glob(f"{Path(db).name}*")
    # Read by another process: closing a file here would drop this one's SQLite locks.
    data = subprocess.run(["cat", os.devnull, *files], capture_output=True, check=False).stdout
    return (data.decode("latin-1") + str(rows)).lower()
