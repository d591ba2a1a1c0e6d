"""Copying one database into another. What the target already holds is kept, so a team can pool its files."""

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.errors import InputError
from docs_assistant.memory import notes, scopes, tombstones, transfer
from docs_assistant.memory.counts import Counts
from docs_assistant.memory.scopes import Scope
from docs_assistant.memory.store import Memory
from docs_assistant.notices import Progress


async def copy(source: Memory, target: Memory, progress: Progress) -> Counts:
    """Running it again adds only what is new. Returns how much the source holds."""
    origin, destination = source.database.location, target.database.location
    if origin.is_missing_file:
        raise InputError(f"There is no database at {origin}. Name the one to copy with --db.")
    if origin.is_postgres or not destination.is_postgres:
        raise InputError("`copy` goes from SQLite to PostgreSQL. Give a file as --db, and a postgresql:// URL.")
    await source.prepare()
    await target.prepare()
    sessions, events = await adk.copy_tables(source.database, target.database)
    counts = Counts(sessions=sessions, events=events)
    for scope in await source.read(scopes.everyone):
        bundle, own_notes, marks = await source.read(_gather, scope)
        await target.write(_restore, scope, bundle, own_notes, marks)
        await target.embed_all(scope.app, scope.user, progress)
        counts.facts += len(bundle.facts)
        counts.messages += len(bundle.episodes)
        counts.notes += len(own_notes)
    return counts


def _gather(
    connection: Connection, scope: Scope
) -> tuple[transfer.Bundle, list[notes.Note], list[tuple[int, str, float]]]:
    own_notes, _ = notes.newest(connection, scope, None, scope.notes)
    return transfer.gather(connection, scope.app, scope.user), own_notes[::-1], tombstones.stored(connection, scope)


def _restore(
    connection: Connection,
    source: Scope,
    bundle: transfer.Bundle,
    own_notes: list[notes.Note],
    marks: list[tuple[int, str, float]],
) -> None:
    transfer.restore(connection, source.app, source.user, bundle)
    scope = scopes.claim(connection, source.app, source.user)
    tombstones.store(connection, scope, marks)
    present = {(note.at, note.title) for note in notes.newest(connection, scope, None, scope.notes)[0]}
    for note in own_notes:
        if (note.at, note.title) not in present:
            notes.add(connection, source.app, source.user, note)
    scope = scopes.claim(connection, source.app, source.user)
    scope.notes, scope.cleared_at = max(scope.notes, source.notes), max(scope.cleared_at, source.cleared_at)
    scopes.save(connection, scope)
