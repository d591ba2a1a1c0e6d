"""Copying one database into another. What the target holds is kept, so a team can pool its files, and what was
forgotten or deleted there does not come back."""

from dataclasses import dataclass, replace

from docs_assistant.database import adk
from docs_assistant.errors import InputError
from docs_assistant.memory import arrival, users
from docs_assistant.memory.counts import Counts
from docs_assistant.memory.store import Memory
from docs_assistant.notices import Progress, notice
from docs_assistant.text.strings import listed


@dataclass(frozen=True)
class Selection:
    """Whose data to copy, and under which name. By default it is everyone's, as they are named."""

    user: str | None = None
    as_user: str | None = None


async def select(source: Memory, target: Memory, user: str, *, is_named: bool) -> Selection:
    """A member of a team brings one user's data, which becomes their role's. That is `user` if it was named on purpose;
    otherwise the user who is called like the role comes first."""
    origin, destination = source.database.location, target.database.location
    if origin.is_missing_file:
        raise InputError(f"There is no database at {origin}. Name the one to copy with --db.")
    if origin.is_postgres or not destination.is_postgres:
        raise InputError("`copy` goes from SQLite to PostgreSQL. Give a file as --db, and a postgresql:// URL.")
    present = await source.read(users.everyone)
    if not (team := await target.access()) or team.is_owner:
        return Selection()
    wanted = [user] if is_named else list(dict.fromkeys([team.role, user]))
    if not (chosen := next((name for name in wanted if name in present), None)) and present:
        raise InputError(
            f"A member copies only their own data, and {origin} has none of {listed(wanted, 'or')}. "
            f"Set DOCS_ASSISTANT_USER to your name in it: {listed(present, 'or')}."
        )
    if others := [name for name in present if name != chosen]:
        notice(f"Left out the data of {listed(others)}: a member copies only their own.")
    return Selection(chosen or user, team.role)


async def copy(source: Memory, target: Memory, selection: Selection, progress: Progress) -> Counts:
    """Running it again adds only what is new. Returns how much the source holds."""
    await target.prepare()
    await adk.prepare(target.database)
    counts = Counts()
    for app, name in await source.read(users.in_each_app):
        if selection.user not in (None, name):
            continue
        own, user = await source.read(arrival.gather, app, name), selection.as_user or name
        if selection.as_user:
            own = replace(own, rows=adk.as_members(own.rows, user))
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
