"""The index of one docs folder: a disposable SQLite cache. Every write is a whole page or a whole batch of vectors."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from docs_assistant import sqlite_support
from docs_assistant.folders import private_file
from docs_assistant.inference import ranking
from docs_assistant.library.passages import Passage
from docs_assistant.library.readers.document import Block
from docs_assistant.library.units import units_of
from docs_assistant.text import words
from docs_assistant.text.strings import digest

FORMAT = 6
"""Part of the file's name. Raise it when readers, passages or these tables change."""

_SCHEMA = """
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS pages (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, dependencies TEXT, title TEXT, problem TEXT, scope TEXT);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, page INTEGER, text INTEGER, scope TEXT, since TEXT, until TEXT,
    is_history INTEGER, name TEXT, lead_in TEXT, source TEXT, heading TEXT, blocks TEXT, unit_terms TEXT);
CREATE INDEX IF NOT EXISTS passages_of_source ON passages (source) WHERE source <> '';
CREATE INDEX IF NOT EXISTS passages_of_page ON passages (page);
CREATE INDEX IF NOT EXISTS passages_of_text ON passages (text);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(heading, body, tokenize=ascii, detail=column);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(terms, row);
-- One row for each distinct text, so that a moved or repeated passage is not embedded again.
CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, digest TEXT UNIQUE, tokens BLOB);
CREATE INDEX IF NOT EXISTS texts_to_embed ON texts (id) WHERE tokens IS NULL;
-- The texts' own vectors, in order of id. Contiguous blocks load many times faster than a row for each.
CREATE TABLE IF NOT EXISTS vector_blocks (number INTEGER PRIMARY KEY, vectors BLOB);
"""
_BLOCK_ROWS = 256
_SPARE_TEXTS = 2000  # vectors of texts that are gone are kept this far, for switching between branches
_LAYOUT = np.dtype([(name, "<i4") for name in ("id", "page", "text", "is_history", "scope")])


@dataclass
class PageRecord:
    path: str
    stamp: str
    dependencies: dict[str, str] = field(default_factory=dict)
    title: str = ""
    problem: str = ""
    scope: str = ""
    """The versions that its front matter names."""
    passages: Sequence[Passage] = ()


@dataclass(frozen=True)
class Layout:
    """What ranking needs of every passage, as columns in order of id."""

    rows: NDArray[np.void]
    scopes: list[str]
    """The distinct scopes; the `scope` column holds positions in this list."""
    has_notes: bool
    declared: list[str]
    """The versions that front matter names."""


class Index:
    def __init__(self, path: Path) -> None:
        sqlite_support.check()
        self.path = path
        self._db = sqlite3.connect(private_file(path), timeout=60, isolation_level=None, check_same_thread=False)
        self._db.execute("PRAGMA synchronous=NORMAL")

    def is_new(self) -> bool:
        return not self._db.execute("PRAGMA user_version").fetchone()[0]

    def create(self) -> None:
        self._db.executescript(f"PRAGMA journal_mode=WAL; BEGIN IMMEDIATE; {_SCHEMA} PRAGMA user_version=1; COMMIT;")

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        with self._db:
            yield

    def get(self, key: str) -> Any:
        row = self._db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def _set(self, **values: object) -> None:
        self._db.executemany("REPLACE INTO meta VALUES (?, ?)", values.items())

    def pages(self) -> list[PageRecord]:
        rows = self._db.execute("SELECT path, stamp, dependencies, title, problem, scope FROM pages ORDER BY path")
        return [PageRecord(path, stamp, json.loads(needs), *rest) for path, stamp, needs, *rest in rows]

    def slow_pages(self) -> dict[str, str]:
        """Those that a question has given up waiting for, with their stamps at the time."""
        return dict(json.loads(self.get("slow") or "{}"))

    def mark_slow(self, page: str, stamp: str) -> None:
        with self.transaction(write=True):
            self._set(slow=json.dumps(self.slow_pages() | {page: stamp}))

    def page_ids(self, paths: list[str]) -> list[int]:
        query = "SELECT id FROM pages WHERE path IN (SELECT value FROM json_each(?))"
        return [number for (number,) in self._db.execute(query, (json.dumps(paths),))]

    def replace_pages(self, records: Sequence[PageRecord], removed: Iterable[str] = ()) -> None:
        with self.transaction(write=True):
            self._db.execute("DELETE FROM meta WHERE key IN ('listing', 'layout')")
            for path in (*removed, *(record.path for record in records)):
                for (page,) in self._db.execute("DELETE FROM pages WHERE path = ? RETURNING id", (path,)).fetchall():
                    gone = self._db.execute("DELETE FROM passages WHERE page = ? RETURNING id", (page,)).fetchall()
                    self._db.executemany("DELETE FROM terms WHERE rowid = ?", gone)
            for record in records:
                about = (json.dumps(record.dependencies), record.title, record.problem, record.scope)
                insert = "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?)"
                page = self._db.execute(insert, (record.path, record.stamp, *about)).lastrowid
                for passage in record.passages:
                    self._add_passage(page, passage)

    def _add_passage(self, page: int | None, passage: Passage) -> None:
        unit_terms = [" ".join(words.terms(unit.text)) for unit in units_of(passage)]
        terms = " ".join(unit_terms).split()
        text = self._text_id(digest(passage.heading, passage.text))
        row = (page, text, passage.scope, passage.since, passage.until, passage.is_history, passage.name)
        place = (
            passage.lead_in,
            passage.blocks[0].source,
            passage.heading,
            json.dumps(passage.blocks),
            "\n".join(unit_terms),
        )
        added = self._db.execute(f"INSERT INTO passages VALUES (NULL{', ?' * 12})", (*row, *place))
        self._db.execute(
            "INSERT INTO terms (rowid, heading, body) VALUES (?, ?, ?)",
            (
                added.lastrowid,
                " ".join(words.terms(f"{passage.setting} {passage.name}")),
                " ".join(dict.fromkeys(terms)),
            ),
        )

    def _text_id(self, key: str) -> int:
        row = self._db.execute("SELECT id FROM texts WHERE digest = ?", (key,)).fetchone()
        reuse = "UPDATE texts SET digest = ? WHERE id = (SELECT min(id) FROM texts WHERE digest IS NULL) RETURNING id"
        row = row or self._db.execute(reuse, (key,)).fetchone()
        return int(
            (row or self._db.execute("INSERT INTO texts (digest) VALUES (?) RETURNING id", (key,)).fetchone())[0]
        )

    def mark_current(self, listing: str, stamps: dict[str, str]) -> None:
        """Record that the index matches the folder, unless another process has changed it meanwhile."""
        with self.transaction(write=True):
            pages = self.pages()
            if {page.path: page.stamp for page in pages} != stamps:
                return
            unused = "digest IS NOT NULL AND id NOT IN (SELECT text FROM passages)"
            if self._db.execute(f"SELECT count(*) FROM texts WHERE {unused}").fetchone()[0] > _SPARE_TEXTS:
                self._db.execute(f"UPDATE texts SET digest = NULL, tokens = NULL WHERE {unused}")
            layout = self.layout()
            self._set(
                listing=listing,
                dependencies=json.dumps({path: at for page in pages for path, at in page.dependencies.items()}),
                layout=layout.rows.tobytes(),
                versions=json.dumps([layout.scopes, layout.has_notes, layout.declared]),
            )

    def layout(self) -> Layout:
        if (stored := self.get("layout")) is not None:
            return Layout(np.frombuffer(stored, _LAYOUT), *json.loads(self.get("versions")))
        rows = self._db.execute(f"SELECT {', '.join(_LAYOUT.names or ())} FROM passages ORDER BY id").fetchall()
        scopes = {scope: number for number, scope in enumerate(dict.fromkeys(row[-1] for row in rows))}
        noted = self._db.execute("SELECT 1 FROM passages WHERE since || until <> '' LIMIT 1").fetchone()
        declared = self._db.execute("SELECT DISTINCT scope FROM pages WHERE scope <> ''")
        columns = np.array([(*row[:-1], scopes[row[-1]]) for row in rows], _LAYOUT)
        return Layout(columns, list(scopes), bool(noted), [each for (scope,) in declared for each in scope.split(",")])

    def holders(self, term: str, column: str = "{heading body}") -> NDArray[np.int64]:
        """The ids of the passages that hold a term."""
        found = self._db.execute("SELECT group_concat(rowid) FROM terms WHERE terms MATCH ?", (f'{column}: "{term}"',))
        return ranking.id_list(found.fetchone()[0])

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """In how many passages each of the terms occurs, for those that do."""
        query = "SELECT term, doc FROM json_each(?) CROSS JOIN vocabulary ON term = value"
        return dict(self._db.execute(query, (json.dumps(list(terms)),)))

    def completion(self, prefix: str) -> str | None:
        """The commonest term that starts like this, unless it is rare."""
        query = "SELECT term FROM vocabulary WHERE term > ?1 AND term < ?1 || '{' AND doc > 2 ORDER BY doc DESC"
        row = self._db.execute(query, (prefix,)).fetchone()
        return str(row[0]) if row else None

    def passages(self, ids: Iterable[int]) -> dict[int, Passage]:
        return self._passages("p.id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))

    def passages_of(self, page: str, *, scoped_only: bool = False) -> dict[int, Passage]:
        return self._passages("path = ? AND p.scope <> ''" if scoped_only else "path = ?", page)

    def included_files(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT DISTINCT source FROM passages WHERE source <> ''")]

    def passages_from(self, included_file: str) -> list[Passage]:
        """As the first page that includes the file has them."""
        first = "SELECT min(page) FROM passages WHERE source = ?1 AND source <> ''"
        return list(self._passages(f"source = ?1 AND p.page = ({first})", included_file).values())

    def passages_with(self, terms: Sequence[str], limit: int) -> list[Passage]:
        query = " ".join(f'"{term}"' for term in terms)
        condition = "p.id IN (SELECT rowid FROM terms WHERE terms MATCH ? LIMIT ?)"
        return list(self._passages(condition, query, limit).values()) if terms else []

    def _passages(self, condition: str, *values: object) -> dict[int, Passage]:
        rows = self._db.execute(
            "SELECT p.id, path, heading, blocks, p.scope, since, until, is_history, name, lead_in "
            f"FROM passages p JOIN pages ON pages.id = p.page WHERE {condition} ORDER BY p.id",
            values,
        )
        return {
            number: Passage(
                path,
                heading,
                tuple(Block(*block)._replace(cells=(), columns=()) for block in json.loads(blocks)),
                *rest,
            )
            for number, path, heading, blocks, *rest in rows
        }

    def use_model(self, identity: str) -> None:
        if self.get("model") != identity:
            with self.transaction(write=True):
                self._db.execute("UPDATE texts SET tokens = NULL")
                self._db.execute("DELETE FROM vector_blocks")
                self._set(model=identity)

    def unembedded(self, limit: int = -1) -> dict[int, int]:
        """For each text without vectors, a passage that has it."""
        query = """SELECT texts.id, min(p.id) FROM texts INDEXED BY texts_to_embed CROSS JOIN passages p
            ON p.text = texts.id WHERE tokens IS NULL GROUP BY texts.id LIMIT ?"""
        return dict(self._db.execute(query, (limit,)))

    def store_vectors(self, identity: str, embedded: Iterable[tuple[Passage, ranking.Bytes, bytes]]) -> None:
        """Each passage comes with its vector and its packed tokens."""
        blocks: dict[int, ranking.Bytes] = {}
        with self.transaction(write=True):
            for passage, vector, tokens in embedded if self.get("model") == identity else ():
                update = "UPDATE texts SET tokens = ? WHERE digest = ? RETURNING id"
                key = digest(passage.heading, passage.text)
                for (text,) in self._db.execute(update, (tokens, key)).fetchall():
                    number, row = divmod(text, _BLOCK_ROWS)
                    if number not in blocks:
                        blocks[number] = self._block(number, len(vector))
                    blocks[number][row] = vector
            self._db.executemany(
                "REPLACE INTO vector_blocks VALUES (?, ?)", ((n, b.tobytes()) for n, b in blocks.items())
            )

    def _block(self, number: int, dimensions: int) -> ranking.Bytes:
        row = self._db.execute("SELECT vectors FROM vector_blocks WHERE number = ?", (number,)).fetchone()
        return np.frombuffer(bytearray(row[0] if row else _BLOCK_ROWS * dimensions), np.int8).reshape(-1, dimensions)

    def text_similarities(self, queries: ranking.Floats) -> ranking.Floats:
        """A row for every text, by its id, and in it the text's similarity to each of the queries."""
        last = self._db.execute("SELECT coalesce(max(id), 0) FROM texts").fetchone()[0]
        result = np.zeros((last // _BLOCK_ROWS + 1, _BLOCK_ROWS, len(queries)), np.float32)
        for number, vectors in self._db.execute("SELECT number, vectors FROM vector_blocks"):
            result[number] = ranking.similarities(np.frombuffer(vectors, np.int8).reshape(_BLOCK_ROWS, -1), queries.T)
        return result.reshape(-1, len(queries))

    def contents(self, passage: int) -> tuple[list[list[str]], bytes]:
        """The terms of each of its units, and its packed tokens."""
        query = "SELECT unit_terms, tokens FROM passages p JOIN texts ON texts.id = p.text WHERE p.id = ?"
        terms, tokens = self._db.execute(query, (passage,)).fetchone()
        return [line.split() for line in terms.split("\n")], tokens or b""
