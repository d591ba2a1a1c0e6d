"""Deleting facts that have long gone unused, and old sessions."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.memory import erasure, facts, scopes
from docs_assistant.memory.facts import Fact
from docs_assistant.memory.store import Memory

_DAY = 86_400


@dataclass(frozen=True)
class Pruned:
    facts: list[tuple[str, Fact]]
    """Each with its app."""
    sessions: list[adk.StoredSession]


async def prune(
    memory: Memory, user: str, apps: Sequence[str], older_than_days: int | None, *, dry_run: bool
) -> Pruned:
    """Sessions go only if an age is given, and the facts that were learned in them stay."""
    now = await memory.now(user)
    stale = [(app, fact) for app, fact in await memory.facts_of(user, apps, history=True) if fact.is_stale(now)]
    old = []
    if older_than_days:
        sessions = await memory.read(adk.read_sessions, user, apps)
        old = [each for each in sessions if now - each.updated_at > older_than_days * _DAY]

    def delete(connection: Connection) -> None:
        for app in apps:
            scope = scopes.claim(connection, app, user)
            facts.remove(connection, scope, [fact.id for own, fact in stale if own == app])
            if doomed := [each.id for each in old if each.app == app]:
                erasure.delete_sessions(connection, user, app, doomed, with_facts=False)

    if (stale or old) and not dry_run:
        await memory.destroy(user, delete)
    return Pruned(stale, old)
