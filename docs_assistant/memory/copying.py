"""Copying one database into another. What the target holds is kept, so a team can pool its files, and what was
forgotten or deleted there does not come back."""

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.errors import InputError
from docs_assistant.memory import notes, scopes, tombstones, transfer, watching
from docs_assistant.memory.arrival import Arrival, Belongings
from docs_assistant.memory.counts import Counts
from docs_assistant.memory.store import Memory
from docs_assistant.memory.transfer import Bundle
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
    await adk.prepare(target.database)
    counts = Counts()
    remembered = [(scope.app, scope.user) for scope in await source.read(scopes.everyone)]
    for app, user in dict.fromkeys([*remembered, *await source.read(adk.owners)]):
        own = await source.read(_gather, app, user)
        await target.write(_bring, own)
        await target.embed_all(app, user, progress)
        counts.sessions += len(own.rows.sessions)
        counts.events += len(own.rows.events)
        counts.facts += len(own.bundle.facts)
        counts.messages += len(own.bundle.episodes)
        counts.notes += len(own.notes)
    return counts


def _gather(connection: Connection, app: str, user: str) -> Belongings:
    scope = scopes.find(connection, app, user)
    own_notes = notes.newest(connection, scope, None, scope.notes)[0][::-1] if scope else []
    marks = tombstones.stored(connection, scope) if scope else []
    return Belongings(
        scope, adk.read_rows(connection, app, user), transfer.gather(connection, app, user), own_notes, marks
    )


def _bring(connection: Connection, own: Belongings) -> None:
    watching.lock(connection, own.rows.user)
    arrival = Arrival(connection, own)
    sessions, events, is_first = arrival.new_rows()
    bundle, new_notes = arrival.new_memory(), arrival.new_notes()
    if not (sessions or events or is_first or bundle != Bundle() or new_notes):
        return
    owner = own.rows.app, own.rows.user
    adk.add_rows(connection, own.rows, sessions, events, is_first=is_first)
    arrival.blank(events, bundle)
    transfer.restore(connection, *owner, bundle)
    for note in new_notes:
        notes.add(connection, *owner, note)
    if own.scope:
        scope = scopes.claim(connection, *owner)
        tombstones.store(connection, scope, own.marks)
        scope.notes, scope.cleared_at = max(scope.notes, own.scope.notes), max(scope.cleared_at, own.scope.cleared_at)
        scopes.save(connection, scope)
