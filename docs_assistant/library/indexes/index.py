"""The index of one docs folder: its pages, their passages and their terms. Every write is of whole pages."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from docs_assistant.inference import ranking
from docs_assistant.library import terms
from docs_assistant.library.indexes.index_file import WANT_VECTORS, IndexFile
from docs_assistant.library.indexes.vectors import Vectors, text_key
from docs_assistant.library.readers.document import Block
from docs_assistant.library.sites import languages
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.library.splitting.units import units_of

FORMAT = 8
"""Part of the file's name. Raise it when readers, passages or the tables change."""

_SPARE_TEXTS = 2000  # vectors of texts that are gone are kept this far, for switching between branches
_LAYOUT = np.dtype([(name, "<i4") for name in ("id", "page", "text", "is_history", "language", "original", "scope")])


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
    address: str = ""
    """Where it can be read in a browser."""
    omission: str = ""
    """As a `Document`'s. It is read back through `Index.omissions`."""
    is_translation: bool = False
    """Whether it translates another page. The index works that out."""


@dataclass(frozen=True)
class Layout:
    """What ranking needs of every passage, as columns in order of id."""

    rows: NDArray[np.void]
    scopes: list[str]
    """The distinct scopes; the `scope` column holds positions in this list."""
    has_notes: bool
    declared: list[str]
    """The versions that front matter names."""


class Index(IndexFile):
    def __init__(self, path: Path, docs: str = "") -> None:
        super().__init__(path)
        self.docs = docs
        self.vectors = Vectors(self)

    def pages(self) -> list[PageRecord]:
        query = "SELECT path, stamp, dependencies, title, problem, scope, original FROM pages ORDER BY path"
        return [
            PageRecord(path, stamp, json.loads(needs), title, problem, scope, is_translation=bool(original))
            for path, stamp, needs, title, problem, scope, original in self.db.execute(query)
        ]

    def address_of(self, page: str) -> str:
        row = self.db.execute("SELECT address FROM pages WHERE path = ?", (page,)).fetchone()
        return str(row[0]) if row else ""

    def slow_pages(self) -> dict[str, str]:
        """Those that a question has given up waiting for, with their stamps at the time."""
        return dict(json.loads(self.get("slow") or "{}"))

    def mark_slow(self, page: str, stamp: str) -> None:
        with self.transaction(write=True):
            self.set(slow=json.dumps(self.slow_pages() | {page: stamp}))

    def omissions(self) -> dict[str, str]:
        """What was left out of each page that was read only in part."""
        return dict(json.loads(self.get("omissions") or "{}"))

    def page_ids(self, paths: list[str]) -> list[int]:
        query = "SELECT id FROM pages WHERE path IN (SELECT value FROM json_each(?))"
        return [number for (number,) in self.db.execute(query, (json.dumps(paths),))]

    def replace_pages(self, records: Sequence[PageRecord], removed: Iterable[str] = ()) -> None:
        with self.transaction(write=True):
            self.db.execute("DELETE FROM meta WHERE key IN ('listing', 'layout')")
            omissions = self.omissions()
            for path in (*removed, *(record.path for record in records)):
                omissions.pop(path, None)
                for (page,) in self.db.execute("DELETE FROM pages WHERE path = ? RETURNING id", (path,)).fetchall():
                    gone = self.db.execute("DELETE FROM passages WHERE page = ? RETURNING id", (page,)).fetchall()
                    self.db.executemany("DELETE FROM terms WHERE rowid = ?", gone)
            for record in records:
                about = (json.dumps(record.dependencies), record.title, record.problem, record.scope, record.address)
                prose = (block.text for each in record.passages[:8] for block in each.blocks if block.kind == "text")
                row = (record.path, record.stamp, *about, languages.reads_as_english(" ".join(prose)))
                page = self.db.execute(f"INSERT INTO pages VALUES (NULL{', ?' * 8}, '', NULL)", row).lastrowid
                for passage in record.passages:
                    self._add_passage(page, passage)
            omissions |= {record.path: record.omission for record in records if record.omission}
            self.set(omissions=json.dumps(omissions))
            self._note_languages()

    def _note_languages(self) -> None:
        """Whether a page is a translation depends on which others there are. One without text is nobody's original."""
        query = (
            "SELECT path, id, reads_as_english FROM pages WHERE EXISTS (SELECT 1 FROM passages WHERE page = pages.id)"
        )
        rows = self.db.execute(query).fetchall()
        ids, in_english = {path: number for path, number, _ in rows}, {path for path, _, english in rows if english}
        default, others = languages.of_pages(ids, self.get("language") or "", in_english)
        self.db.execute("UPDATE pages SET language = '', original = NULL WHERE language <> ''")
        self.db.executemany(
            "UPDATE pages SET language = ?, original = nullif(?, id) WHERE id = ?",
            ((each.language, ids[each.original], ids[path]) for path, each in others.items()),
        )
        self.db.execute(WANT_VECTORS)
        self.set(languages=json.dumps([default, *sorted({each.language for each in others.values()})]))

    def languages(self) -> list[str]:
        """Those of its pages. The default is first, and is empty if nothing names it."""
        return list(json.loads(self.get("languages") or '[""]'))

    def _add_passage(self, page: int | None, passage: Passage) -> None:
        units, heading = units_of(passage), f"{passage.setting} {passage.name}"
        unit_terms = [" ".join(terms.of(unit.text)) for unit in units]
        text = self._text_id(text_key(passage))
        row = (page, text, passage.scope, passage.since, passage.until, passage.is_history, passage.name)
        place = (
            passage.lead_in,
            passage.blocks[0].source,
            passage.heading,
            json.dumps(passage.blocks),
            "\n".join(unit_terms),
        )
        added = self.db.execute(f"INSERT INTO passages VALUES (NULL{', ?' * 12})", (*row, *place))
        columns = (
            [*terms.of(heading), *terms.lesser(heading), *passage.labels.of_headings],
            [*unit_terms, *(term for unit in units for term in unit.lesser_terms)],
            passage.labels.others,
        )
        insert = "INSERT INTO terms (rowid, heading, body, labels) VALUES (?, ?, ?, ?)"
        self.db.execute(insert, (added.lastrowid, *map(" ".join, columns)))

    def _text_id(self, key: str) -> int:
        row = self.db.execute("SELECT id FROM texts WHERE digest = ?", (key,)).fetchone()
        reuse = "UPDATE texts SET digest = ? WHERE id = (SELECT min(id) FROM texts WHERE digest IS NULL) RETURNING id"
        row = row or self.db.execute(reuse, (key,)).fetchone()
        return int((row or self.db.execute("INSERT INTO texts (digest) VALUES (?) RETURNING id", (key,)).fetchone())[0])

    def mark_current(self, listing: str, stamps: dict[str, str]) -> None:
        """Record that the index matches the folder, unless another process has changed it meanwhile."""
        with self.transaction(write=True):
            pages = self.pages()
            if {page.path: page.stamp for page in pages} != stamps:
                return
            unused = "digest IS NOT NULL AND id NOT IN (SELECT text FROM passages)"
            if self.db.execute(f"SELECT count(*) FROM texts WHERE {unused}").fetchone()[0] > _SPARE_TEXTS:
                self.db.execute(f"UPDATE texts SET digest = NULL, tokens = NULL WHERE {unused}")
            self._note_languages()
            self.db.execute("DELETE FROM meta WHERE key = 'layout'")
            layout = self.layout()
            self.set(
                listing=listing,
                dependencies=json.dumps({path: at for page in pages for path, at in page.dependencies.items()}),
                layout=layout.rows.tobytes(),
                versions=json.dumps([layout.scopes, layout.has_notes, layout.declared]),
            )

    def layout(self) -> Layout:
        if (stored := self.get("layout")) is not None:
            return Layout(np.frombuffer(stored, _LAYOUT), *json.loads(self.get("versions")))
        query = """SELECT p.id, page, text, is_history, coalesce(known.key, 0), coalesce(original, 0), p.scope
            FROM passages p JOIN pages ON pages.id = page LEFT JOIN json_each(?) known ON known.value = language
            ORDER BY p.id"""
        rows = self.db.execute(query, (json.dumps(self.languages()),)).fetchall()
        scopes = {scope: number for number, scope in enumerate(dict.fromkeys(row[-1] for row in rows))}
        noted = self.db.execute("SELECT 1 FROM passages WHERE since || until <> '' LIMIT 1").fetchone()
        declared = self.db.execute("SELECT DISTINCT scope FROM pages WHERE scope <> ''")
        columns = np.array([(*row[:-1], scopes[row[-1]]) for row in rows], _LAYOUT)
        return Layout(columns, list(scopes), bool(noted), [each for (scope,) in declared for each in scope.split(",")])

    def holders(self, term: str, column: str = "") -> NDArray[np.int64]:
        """The ids of the passages that hold a term, in any column unless one is named."""
        phrase = f'{column}: "{term}"' if column else f'"{term}"'
        found = self.db.execute("SELECT group_concat(rowid) FROM terms WHERE terms MATCH ?", (phrase,))
        return ranking.id_list(found.fetchone()[0])

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """In how many passages each of the terms occurs, for those that do."""
        query = "SELECT term, doc FROM json_each(?) CROSS JOIN vocabulary ON term = value"
        return dict(self.db.execute(query, (json.dumps(list(terms)),)))

    def completions(self, prefix: str) -> list[str]:
        """The commonest terms that start like this, unless they are rare."""
        query = "SELECT term FROM vocabulary WHERE term > ?1 AND term < ?1 || '{' AND doc > 2 ORDER BY doc DESC"
        return [term for (term,) in self.db.execute(f"{query} LIMIT 8", (prefix,))]

    def passages(self, ids: Iterable[int]) -> dict[int, Passage]:
        return self._passages("p.id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))

    def passages_of(self, page: str, *, scoped_only: bool = False) -> dict[int, Passage]:
        return self._passages("path = ? AND p.scope <> ''" if scoped_only else "path = ?", page)

    def included_files(self) -> list[str]:
        return [name for (name,) in self.db.execute("SELECT DISTINCT source FROM passages WHERE source <> ''")]

    def passages_from(self, included_file: str) -> list[Passage]:
        """As the first page that includes the file has them."""
        first = "SELECT min(page) FROM passages WHERE source = ?1 AND source <> ''"
        return list(self._passages(f"source = ?1 AND p.page = ({first})", included_file).values())

    def passages_with(self, terms: Sequence[str], limit: int) -> list[Passage]:
        query = " ".join(f'"{term}"' for term in terms)
        condition = "p.id IN (SELECT rowid FROM terms WHERE terms MATCH ? LIMIT ?)"
        return list(self._passages(condition, query, limit).values()) if terms else []

    def _passages(self, condition: str, *values: object) -> dict[int, Passage]:
        rows = self.db.execute(
            "SELECT p.id, path, heading, blocks, p.scope, since, until, is_history, name, lead_in "
            f"FROM passages p JOIN pages ON pages.id = p.page WHERE {condition} ORDER BY p.id",
            values,
        )
        found = {}
        for number, path, heading, stored, scope, since, until, is_history, name, lead_in in rows:
            blocks = tuple(Block(*block)._replace(cells=(), columns=()) for block in json.loads(stored))
            found[number] = Passage(path, heading, blocks, scope, since, until, is_history, name, lead_in, self.docs)
        return found

    def contents(self, passage: int) -> tuple[list[list[str]], bytes]:
        """The terms of each of its units, and its packed tokens."""
        query = "SELECT unit_terms, tokens FROM passages p JOIN texts ON texts.id = p.text WHERE p.id = ?"
        terms, tokens = self.db.execute(query, (passage,)).fetchone()
        return [line.split() for line in terms.split("\n")], tokens or b""
