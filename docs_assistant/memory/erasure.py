"""Deleting sessions, or a whole user."""

from collections.abc import Sequence

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.database.core import run
from docs_assistant.memory import (
    blanking,
    clock,
    episodes,
    scopes,
    sources,
    summaries,
    tombstones,
    vectors,
    watching,
    wordindex,
)
from docs_assistant.memory.counts import Counts
from docs_assistant.memory.isolation import access
from docs_assistant.memory.schema import SCOPED_TABLES, SIGNED_TABLES
from docs_assistant.memory.tombstones import Phrases


def delete_sessions(
    connection: Connection, user: str, app: str, session_ids: Sequence[str], *, with_facts: bool
) -> Counts:
    """With their episodes and summaries, and the copies that other sessions recalled."""
    scope = scopes.claim(connection, app, user)
    doomed = {n: each for name in session_ids for n, each in episodes.of_session(connection, scope, name).items()}
    episodes.remove(connection, scope, doomed)
    fact_ids = sources.withdraw(connection, scope, session_ids) if with_facts else []
    ids = [each.id for each in doomed.values()]
    tombstones.bury(connection, scope, ids, Phrases(()), clock.now(connection, user))
    for name in session_ids:
        ids += [event.id for event in adk.read_events(connection, user, app, name)]  # as process memory names them
        summaries.remove(connection, scope, name)
        adk.delete_session(connection, user, app, name)
    blanking.blank_sessions(connection, user, app, blanking.Targets(Phrases(()), ids={*ids, *fact_ids}))
    return Counts(sessions=len(session_ids), messages=len(doomed), facts=len(fact_ids))


def erase(connection: Connection, user: str, apps: Sequence[str]) -> Counts:
    counts = Counts()
    watching.unmark(connection, user)
    for app in apps:
        # First, since its lock makes two erasures take turns. Each may edit rows that the other deletes.
        adk.edit_state(connection, adk.StateRow.of_app(app), lambda state: adk.unsigned(state, user))
        scope = scopes.claim(connection, app, user)
        wordindex.remove_all(connection, scope)
        vectors.remove_all(connection, scope)
        deleted = {
            table: run(connection, f"DELETE FROM {table} WHERE scope = :scope", scope=scope.id).rowcount
            for table in SCOPED_TABLES
        }
        run(connection, "DELETE FROM assistant_scopes WHERE id = :scope", scope=scope.id)
        counts.facts += deleted["assistant_facts"]
        counts.messages += deleted["assistant_episodes"]
        counts.notes += deleted["assistant_notes"]
        counts.sessions += adk.delete_user(connection, user, app)
        if access.is_member(connection):
            adk.sharing.unsign_as_member(connection, app)
        else:
            adk.unsign_events(connection, app, user)
    counts.answers, counts.shared_notes = (
        run(connection, f"UPDATE {table} SET author = '' WHERE author = :user", user=user).rowcount
        for table in SIGNED_TABLES
    )
    return counts
