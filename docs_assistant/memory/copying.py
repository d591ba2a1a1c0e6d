"""Copying one database into another. What the target holds is kept, so a team can pool its files, and what was
forgotten or deleted there does not come back."""

from docs_assistant.database import adk
from docs_assistant.errors import InputError
from docs_assistant.memory import arrival, scopes
from docs_assistant.memory.counts import Counts
from docs_assistant.memory.store import Memory
from docs_assistant.notices import Progress, notice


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
        own = await source.read(arrival.gather, app, user)
        before = [fact for _, fact in await target.facts_of(user, [app], history=True)]
        arrived, withheld = await target.write(arrival.bring, own, target.reader.is_everyday)
        await target.reconcile(app, user, arrived, before)
        if withheld:
            notice(f"Left out {withheld:,} of {user}'s facts and messages, as forgotten in the target.")
        await target.embed_all(app, user, progress)
        counts.sessions += len(own.rows.sessions)
        counts.events += len(own.rows.events)
        counts.facts += len(own.bundle.facts)
        counts.messages += len(own.bundle.episodes)
        counts.notes += len(own.notes)
    return counts
