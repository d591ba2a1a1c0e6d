"""The journal's tools. Each item of state has a key of its own, so that writers at the same moment lose nothing."""

import re
import time
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

from docs_assistant.agents.toolbox import Result, checked
from docs_assistant.agents.turn import ToolContext, Turn
from docs_assistant.errors import InputError
from docs_assistant.memory import forgetting, notes, scopes
from docs_assistant.memory.erasure import AUTHOR_FIELD
from docs_assistant.memory.notes import Note
from docs_assistant.records import names
from docs_assistant.text.strings import clip, digest, stamp

MAX_NOTE_CHARS = 100_000
MAX_OPERATIONS, MAX_PREFERENCES, MAX_BOOKMARKS = 500, 100, 200
_OPERATION, _PREFERENCE, _BOOKMARK = "operation_", "user:preference_", "app:bookmark_"
_LISTED, _FOUND = 20, 5


def log_operation(operation: str, details: str = "", *, tool_context: ToolContext) -> Result:
    """Add what you just did to this session's log."""
    entry = {"at": stamp(time.time()), "operation": checked(operation, "operation", 300)}
    entry["details"] = checked(details, "details", 2000) if details.strip() else ""
    logged = _items(tool_context, _OPERATION)
    if len(logged) >= MAX_OPERATIONS:
        raise InputError(f"A session's log holds {MAX_OPERATIONS} operations. Start a new session, without -c.")
    number = max((int(key.removeprefix(_OPERATION)) for key in logged), default=0) + 1
    tool_context.state[f"{_OPERATION}{number:03}"] = entry
    return {"logged": entry, "count": len(logged) + 1}


def get_session_summary(*, tool_context: ToolContext) -> Result:
    """Show this session's log, as Markdown for a hand-over."""
    logged = [entry for _, entry in sorted(_items(tool_context, _OPERATION).items())]
    return {"operations": logged, "count": len(logged)}


async def save_note(title: str, content: str, tags: list[str] | None = None, *, tool_context: ToolContext) -> Result:
    """Keep a note across sessions."""
    labels = list(dict.fromkeys(_tag(tag) for tag in tags or ()))
    if len(labels) > 20:
        raise InputError("A note has at most 20 tags. Give fewer.")
    note = Note(0, checked(title, "title", 200), checked(content, "content", MAX_NOTE_CHARS), labels, time.time())
    note = await Turn.of(tool_context).resources.memory.write(notes.add, names.JOURNAL, tool_context.user_id, note)
    return {"id": note.id, "note_id": note.id, "title": note.title}


async def list_notes(tag: str | None = None, *, tool_context: ToolContext) -> Result:
    """List your newest notes, or those with a tag."""
    label = _tag(tag) if tag else None
    found, total = await Turn.of(tool_context).resources.memory.read_scope(
        names.JOURNAL, tool_context.user_id, lambda db, scope: notes.newest(db, scope, label, _LISTED), ([], 0)
    )
    return {"notes": [_described(note, 150) for note in found], "count": total}


async def search_notes(query: str, *, tool_context: ToolContext) -> Result:
    """Find notes by the words of their title, content or tags, or by their id."""
    query = checked(query, "query", 2000)
    number = _note_number(query) if query.startswith("n") else None
    found = await Turn.of(tool_context).resources.memory.read_scope(
        names.JOURNAL,
        tool_context.user_id,
        lambda db, scope: (
            notes.numbered(db, scope, [number] if number else []) or notes.search(db, scope, query, _FOUND)
        ),
        [],
    )
    return {"notes": [_described(note, 8000 // len(found)) for note in found], "count": len(found)}


async def delete_note(note_id: str, *, tool_context: ToolContext) -> Result:
    """Delete a note, and its copies in memory and stored sessions."""
    user, number = tool_context.user_id, _note_number(note_id)
    memory = Turn.of(tool_context).resources.memory

    def delete(connection: Connection) -> str:
        scope = scopes.claim(connection, names.JOURNAL, user)
        if not number or not (found := notes.numbered(connection, scope, [number])):
            raise InputError(f"You have no note {note_id[:40]!r}. list_notes shows their ids.")
        notes.remove(connection, scope, number)
        request = forgetting.Request(ids=[found[0].id])
        forgetting.forget(connection, user, [names.JOURNAL, names.DOCS], request, memory.reader.is_everyday)
        return found[0].id

    return {"deleted": await memory.destroy(user, delete)}


def set_preference(key: str, value: str, *, tool_context: ToolContext) -> Result:
    """Keep a preference across sessions."""
    name, value = checked(key, "key", 60), checked(value, "value", 500)
    _put(tool_context, _PREFERENCE, name, value, MAX_PREFERENCES)
    return {"key": name, "value": value}


def get_preferences(*, tool_context: ToolContext) -> Result:
    """Show your preferences."""
    return {"preferences": preferences(tool_context.state.to_dict())}


def add_team_bookmark(name: str, url: str, *, tool_context: ToolContext) -> Result:
    """Share a link with everyone who uses this database."""
    bookmark = {"name": checked(name, "name", 100), "url": checked(url, "URL", 1000)}
    if not re.fullmatch(r"(?i)[a-z][a-z0-9+.-]*://\S+", re.sub(r"\[masked [\w ]+\]", "x", bookmark["url"])):
        raise InputError(f"{url[:60]!r} is not a URL. Give it whole, such as https://status.example.com.")
    key = digest(bookmark["name"].casefold(), length=10)
    _put(tool_context, _BOOKMARK, key, bookmark | {AUTHOR_FIELD: tool_context.user_id}, MAX_BOOKMARKS)
    return {"bookmark": bookmark}


def list_team_bookmarks(*, tool_context: ToolContext) -> Result:
    """Show the team's links."""
    # Without who added them: a name copied into other people's sessions and replies could not be erased.
    found = [{"name": each["name"], "url": each["url"]} for each in _items(tool_context, _BOOKMARK).values()]
    return {"bookmarks": sorted(found, key=lambda each: each["name"].casefold()), "count": len(found)}


def preferences(state: Mapping[str, Any]) -> dict[str, str]:
    return {key.removeprefix(_PREFERENCE): value for key, value in sorted(state.items()) if key.startswith(_PREFERENCE)}


def _items(context: ToolContext, prefix: str) -> dict[str, Any]:
    return {key: value for key, value in context.state.to_dict().items() if key.startswith(prefix)}


def _put(context: ToolContext, prefix: str, name: str, value: object, most: int) -> None:
    if prefix + name not in context.state and len(_items(context, prefix)) >= most:
        raise InputError(f"There are {most} of these already, which is the limit. Remove one with `state unset`.")
    context.state[prefix + name] = value


def _tag(tag: str) -> str:
    return checked(tag.lstrip("#"), "tag", 40).casefold()


def _note_number(text: str) -> int | None:
    match = re.fullmatch(r"[nN#]?(\d{1,8})", text.strip())
    return int(match[1]) if match else None


def _described(note: Note, chars: int) -> Result:
    return {
        "id": note.id,
        "title": note.title,
        "content": clip(note.content, chars),
        "tags": note.tags,
        "at": stamp(note.at),
    }
