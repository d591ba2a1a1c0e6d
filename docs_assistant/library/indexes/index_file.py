"""The file of a docs index, which is a disposable SQLite cache. Raise `index.FORMAT` when its tables change."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from docs_assistant import sqlite_support
from docs_assistant.folders import private_file

_SCHEMA = """
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS pages (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, dependencies TEXT, title TEXT, problem TEXT, scope TEXT,
    address TEXT, reads_as_english INTEGER,
    -- The language is empty for the site's default. `original` is the id of the page that this one translates.
    language TEXT DEFAULT '', original INTEGER);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, page INTEGER, text INTEGER, scope TEXT, since TEXT, until TEXT,
    is_history INTEGER, name TEXT, lead_in TEXT, source TEXT, heading TEXT, blocks TEXT, unit_terms TEXT);
CREATE INDEX IF NOT EXISTS passages_of_source ON passages (source) WHERE source <> '';
CREATE INDEX IF NOT EXISTS passages_of_page ON passages (page);
CREATE INDEX IF NOT EXISTS passages_of_text ON passages (text);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(heading, body, labels, tokenize=ascii, detail=column);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(terms, row);
-- One row for each distinct text, so that a moved or repeated passage is not embedded again.
CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, digest TEXT UNIQUE, is_wanted INTEGER DEFAULT 1, tokens BLOB);
CREATE INDEX IF NOT EXISTS texts_to_embed ON texts (id) WHERE tokens IS NULL AND is_wanted;
-- The texts' own vectors, in order of id. Contiguous blocks load many times faster than a row for each.
CREATE TABLE IF NOT EXISTS vector_blocks (number INTEGER PRIMARY KEY, vectors BLOB);
"""

WANT_VECTORS = """
UPDATE texts SET is_wanted = NOT is_wanted WHERE tokens IS NULL AND is_wanted <> EXISTS (
    SELECT 1 FROM passages JOIN pages ON pages.id = page
    WHERE text = texts.id AND (original IS NULL OR language = 'en' OR language LIKE 'en-%'))
"""
"""The encoder reads English, so a text that stands only in translations into other languages gets no vectors."""


class IndexFile:
    """`get` and `set` are for the table `meta`."""

    def __init__(self, path: Path) -> None:
        sqlite_support.check()
        self.db = sqlite3.connect(private_file(path), timeout=60, isolation_level=None, check_same_thread=False)
        self.db.execute("PRAGMA synchronous=NORMAL")

    def is_new(self) -> bool:
        return not self.db.execute("PRAGMA user_version").fetchone()[0]

    def create(self) -> None:
        self.db.executescript(f"PRAGMA journal_mode=WAL; BEGIN IMMEDIATE; {_SCHEMA} PRAGMA user_version=1; COMMIT;")

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        with self.db:
            yield

    def get(self, key: str) -> Any:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def set(self, **values: object) -> None:
        self.db.executemany("REPLACE INTO meta VALUES (?, ?)", values.items())
