"""The journal's tools for notes: the user's private ones, and those that the team shares."""

import re
import time
from collections.abc import Sequence

from sqlalchemy import Connection

from docs_assistant.agents import authors
from docs_assistant.agents.journal import caution
from docs_assistant.agents.toolbox import Result, checked
from docs_assistant.agents.turn import ToolContext, Turn
from docs_assistant.errors import InputError
from docs_assistant.memory import forgetting, notes, scopes
from docs_assistant.memory.notes import Note
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.team import notes as shared_notes
from docs_assistant.team.notes import AnyNote, SharedNote
from docs_assistant.text.strings import clip, stamp

MAX_NOTE_CHARS = 100_000
READERS = "Everyone who uses this database can read it."
_LISTED, _FOUND = 20, 5


async def save_note(
    title: str, content: str, tags: list[str] | None = None, shared: bool = False, *, tool_context: ToolContext
) -> Result:
    """Keep a note across sessions. It is private, unless it is shared with the team.

    Args:
        shared: True only if the user asks that the team can read it.
    """
    labels = list(dict.fromkeys(_tag(tag) for tag in tags or ()))
    if len(labels) > 20:
        raise InputError("A note has at most 20 tags. Give fewer.")
    note = Note(0, checked(title, "title", 200), checked(content, "content", MAX_NOTE_CHARS), labels, time.time())
    memory, user = Turn.of(tool_context).resources.memory, tool_context.user_id
    if not shared:
        return _saved(await memory.write(notes.add, names.JOURNAL, user, note), tool_context)
    caution.require_users_word(tool_context)
    return _saved(await memory.write(shared_notes.add, user, note), tool_context)


async def share_note(note_id: str, *, tool_context: ToolContext) -> Result:
    """Let the team read one of your private notes. It gets a new id."""
    user, note_id = tool_context.user_id, checked(note_id, "note id", 200).lower()
    caution.require_users_word(tool_context, note_id)

    def share(connection: Connection) -> SharedNote:
        if shared_notes.with_ids(connection, [note_id]):
            raise InputError(f"The note {note_id} is shared already. Give a private note's id, such as n1.")
        return shared_notes.add(connection, user, _take(connection, user, note_id))

    return _saved(await Turn.of(tool_context).resources.memory.write(share), tool_context)


async def list_notes(tag: str | None = None, shared: bool | None = None, *, tool_context: ToolContext) -> Result:
    """List the newest of your notes and the team's, or those with a tag.

    Args:
        shared: True for the team's alone, false for the private ones alone.
    """
    label = _tag(tag) if tag else None

    def newest(connection: Connection) -> tuple[list[AnyNote], int]:
        scope = None if shared else scopes.find(connection, names.JOURNAL, tool_context.user_id)
        own, own_count = notes.newest(connection, scope, label, _LISTED) if scope else ([], 0)
        teams, teams_count = ([], 0) if shared is False else shared_notes.newest(connection, label, _LISTED)
        both: list[AnyNote] = [*own, *teams]
        return sorted(both, key=lambda each: -each.at) if teams else both, own_count + teams_count

    found, total = await Turn.of(tool_context).resources.memory.read(newest)
    return {"notes": _described(found[:_LISTED], 150, tool_context), "count": total}


async def search_notes(query: str, *, tool_context: ToolContext) -> Result:
    """Find your notes and the team's by the words of their title, content or tags, or by their id."""
    query = checked(query, "query", 2000)
    number = _note_number(query) if query.startswith("n") else None

    def search(connection: Connection) -> Sequence[AnyNote]:
        scope = scopes.find(connection, names.JOURNAL, tool_context.user_id)
        return (
            (notes.numbered(connection, scope, [number]) if scope and number else [])
            or shared_notes.with_ids(connection, [query.lower()])
            or shared_notes.search(connection, query, _FOUND, beside=scope).notes
        )

    found = await Turn.of(tool_context).resources.memory.read(search)
    return {"notes": _described(found, 8000 // max(len(found), 1), tool_context), "count": len(found)}


async def delete_note(note_id: str, *, tool_context: ToolContext) -> Result:
    """Delete a note of yours, and its copies in your memory and stored sessions."""
    user, note_id = tool_context.user_id, checked(note_id, "note id", 200).lower()
    memory, is_shared = Turn.of(tool_context).resources.memory, shared_notes.is_id(note_id)
    caution.require_users_word(tool_context, note_id)

    def delete(connection: Connection) -> str:
        ids = shared_notes.remove(connection, user, note_id) if is_shared else [_take(connection, user, note_id).id]
        request = forgetting.Request(ids=ids)
        forgetting.forget(connection, user, [names.JOURNAL, names.DOCS], request, memory.reader.is_everyday)
        return ids[0]

    return {"deleted": await memory.destroy(user, delete), "shared": is_shared}


def _take(connection: Connection, user: str, note_id: str) -> Note:
    """Out of the user's private notes."""
    scope, number = scopes.claim(connection, names.JOURNAL, user), _note_number(note_id)
    if not number or not (found := notes.numbered(connection, scope, [number])):
        raise InputError(f"You have no note {note_id[:40]!r}. list_notes shows their ids.")
    notes.remove(connection, scope, number)
    return found[0]


def _tag(tag: str) -> str:
    return checked(tag.lstrip("#"), "tag", 40).casefold()


def _note_number(text: str) -> int | None:
    match = re.fullmatch(r"[nN#]?(\d{1,8})", text.strip())
    return int(match[1]) if match else None


def _saved(note: AnyNote, context: ToolContext) -> Result:
    is_shared = isinstance(note, SharedNote)
    if is_shared and Turn.of(context).asking:  # a chat model might not say so
        notice(f"Shared the note `{note.id}`. {READERS}")
    return {"id": note.id, "note_id": note.id, "title": note.title, "shared": is_shared}


def _described(found: Sequence[AnyNote], chars: int, context: ToolContext) -> list[Result]:
    """Without a shared note's author: see `authors`."""
    shared = [each for each in found if isinstance(each, SharedNote)]
    if Turn.of(context).asking:
        caution.record_reading(context, shared)
        authors.announce(shared)
    return [
        {
            "id": note.id,
            "title": note.title,
            "content": clip(note.content, chars),
            "tags": note.tags,
            "at": stamp(note.at),
            "shared": isinstance(note, SharedNote),
        }
        | ({"is_yours": note.author == context.user_id} if isinstance(note, SharedNote) else {})
        for note in found
    ]
