"""Journal notes that everyone on a database can read.

Each row holds its own search terms, since the word index belongs to one user at a time.
"""

import json
import re
import secrets
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection

from docs_assistant.database.core import is_postgres, run
from docs_assistant.errors import InputError
from docs_assistant.inference import ranking
from docs_assistant.memory import clock, notes, wordindex
from docs_assistant.memory.notes import Note
from docs_assistant.memory.scopes import Kind, Scope
from docs_assistant.text import words
from docs_assistant.text.masking import announce, mask
from docs_assistant.text.strings import one_line, repair

_ID = re.compile(r"s[0-9a-f]{10}")
_TAGS = TypeAdapter(list[str])
_MAX_TERMS = 3000
_ENOUGH_FOR_RARITY = 1000
"""Among fewer notes than this, a word that one of them has would seem common."""
_END_OF_HEADING = "|"
"""In `terms`, those of the title and the tags come before this."""


@dataclass(frozen=True)
class SharedNote:
    id: str
    """Random, so that it tells nothing of its author and stays the same in a copy of the database."""
    title: str
    content: str
    tags: list[str]
    author: str
    """Empty once that user was erased."""
    at: float


AnyNote = Note | SharedNote


@dataclass(frozen=True)
class Found:
    notes: list[AnyNote]
    """Best first."""
    holders: dict[str, int]
    """For each term of the query, how many notes have it."""
    total: int

    def covers(self, note: AnyNote) -> bool:
        """Whether the note has most of the query's terms, where a rare one counts for more. A single one is
        chance, unless there is no other."""
        total = max(self.total, _ENOUGH_FOR_RARITY)
        weights = {term: ranking.rarity(count, total) for term, count in self.holders.items()}
        held = weights.keys() & words.terms(" ".join([note.title, *note.tags, note.content]))
        return len(held) >= min(len(weights), 2) and sum(weights[term] for term in held) > sum(weights.values()) / 2


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


def add(connection: Connection, author: str, note: Note) -> SharedNote:
    """It is masked here too, since a note that was saved long ago may hold what masking missed then."""
    title, content, tags = mask(note.title), mask(note.content), [mask(each) for each in note.tags]
    announce(" ".join([note.title, note.content, *note.tags]), " ".join([title, content, *tags]))
    shared = SharedNote(f"s{secrets.token_hex(5)}", title, content, tags, author, clock.now(connection, author))
    terms = dict.fromkeys([*words.terms(" ".join([title, *tags])), _END_OF_HEADING, *words.terms(content)])
    stored = {"tags": json.dumps(tags, ensure_ascii=False), "terms": f" {' '.join(islice(terms, _MAX_TERMS))} "}
    insert = """INSERT INTO assistant_shared_notes (id, title, content, tags, terms, author, at, private_id)
        VALUES (:id, :title, :content, :tags, :terms, :author, :at, :private_id)"""
    run(connection, insert, **vars(shared) | stored, private_id=note.id if note.number else "")
    return shared


def remove(connection: Connection, user: str, note_id: str) -> list[str]:
    """Returns the ids by which the user's own sessions may know the note."""
    delete = """DELETE FROM assistant_shared_notes WHERE id = :id AND author IN (:user, '')
        RETURNING author, private_id"""
    if gone := run(connection, delete, id=note_id, user=user).first():
        return [note_id, gone.private_id] if gone.author and gone.private_id else [note_id]
    if authors(connection, [note_id]):
        raise InputError(f"Someone else shared the note {note_id}, and only they can delete it. Ask them to.")
    raise InputError(f"There is no shared note {note_id}. list_notes shows their ids.")


def with_ids(connection: Connection, ids: Sequence[str]) -> list[SharedNote]:
    """In that order. Members can write their rows with SQL too, so the text is repaired."""
    query = "SELECT id, title, content, tags, author, at FROM assistant_shared_notes WHERE id IN :ids"
    found = {
        name: SharedNote(repair(name), repair(title), repair(content), _tags(tags), _name(author), at)
        for name, title, content, tags, author, at in (run(connection, query, ids=list(ids)) if ids else ())
    }
    return [found[name] for name in ids if name in found]


def authors(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    rows = run(connection, "SELECT id, author FROM assistant_shared_notes WHERE id IN :ids", ids=list(ids))
    return {name: _name(author) for name, author in rows}


def newest(connection: Connection, tag: str | None, limit: int) -> tuple[list[SharedNote], int]:
    """The newest notes, and how many there are in all."""
    query = f"""SELECT id, tags FROM assistant_shared_notes WHERE {_position(connection, "tags", ":tag")} > 0
        ORDER BY at DESC, id"""
    rows = run(connection, query, tag=json.dumps(tag, ensure_ascii=False) if tag else "").all()
    ids = [name for name, tags in rows if not tag or tag in _tags(tags)]
    return with_ids(connection, ids[:limit]), len(ids)


def search(connection: Connection, query: str, limit: int, beside: Scope | None = None) -> Found:
    """Ranked together with the private notes of `beside`, by the rarity of the query's terms that each holds.

    Of equals, a private one comes first, then one that has the terms in its heading, then the newer.
    """
    place, heading_end = (_position(connection, "terms", each) for each in (":term", f"'{_END_OF_HEADING}'"))
    holding = f"SELECT id, at, {place} < {heading_end} FROM assistant_shared_notes WHERE {place} > 0"
    total = run(connection, "SELECT count(*) FROM assistant_shared_notes").scalar() + (beside.notes if beside else 0)
    scores: Counter[int | str] = Counter()  # a private note goes by its number
    in_heading: Counter[int | str] = Counter()
    times: dict[int | str, float] = {}
    holders = {}
    for term in notes.terms_of(query):
        own = wordindex.holders(connection, beside, Kind.NOTE, term).tolist() if beside else []
        shared = run(connection, holding, term=f" {term} ").all()
        holders[term] = len(own) + len(shared)
        rarity = ranking.rarity(holders[term], total)
        scores.update(dict.fromkeys([*own, *(name for name, _, _ in shared)], rarity))
        in_heading.update(name for name, _, is_in_heading in shared if is_in_heading)
        times |= {name: at for name, at, _ in shared}

    def rank(key: int | str) -> tuple[float, bool, int, float, int | str]:
        return scores[key], isinstance(key, int), in_heading[key], times.get(key, 0), key

    best = sorted(scores, key=rank, reverse=True)[:limit]
    private = notes.numbered(connection, beside, [key for key in best if isinstance(key, int)]) if beside else []
    found: dict[int | str, AnyNote] = {each.number: each for each in private}
    found |= {each.id: each for each in with_ids(connection, [key for key in best if isinstance(key, str)])}
    return Found([found[key] for key in best if key in found], holders, total)


def _position(connection: Connection, column: str, wanted: str) -> str:
    """SQL for where a text stands in a column, from 1."""
    return f"{'strpos' if is_postgres(connection) else 'instr'}({column}, {wanted})"


def _tags(stored: str) -> list[str]:
    try:
        return [repair(each) for each in _TAGS.validate_json(stored)]
    except ValidationError:  # one member's broken row must not stop everyone's search
        return []


def _name(author: str) -> str:
    return one_line(repair(author))
