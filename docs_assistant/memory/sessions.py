"""Finding, listing and deleting a user's stored sessions."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.database.adk import StoredEvent, StoredSession
from docs_assistant.errors import InputError
from docs_assistant.memory import blanking, erasure, scopes, summaries
from docs_assistant.memory.counts import Counts
from docs_assistant.memory.store import Memory
from docs_assistant.memory.tombstones import Phrases
from docs_assistant.records import names, stored
from docs_assistant.records.answer import Answer
from docs_assistant.text import words
from docs_assistant.text.strings import checked_id, clip, counted

_SESSIONS_SEARCHED = 10


@dataclass(frozen=True)
class Overview:
    session: StoredSession
    first_message: str
    turns: int
    status: str | None
    summary: str


async def find(
    memory: Memory, user: str, apps: Sequence[str], prefix: str, way_out: str = "`sessions list` shows them."
) -> StoredSession:
    """By its id, or a prefix that no other has."""
    checked_id(prefix, "session")
    starting = [each for each in await memory.read(adk.read_sessions, user, apps) if each.id.startswith(prefix)]
    found = [each for each in starting if each.id == prefix] or starting
    if len(found) > 1:
        raise InputError(f"{counted(len(found), 'session')} start with {prefix}. Give more of the id.")
    if not found:
        raise InputError(f"{user} has no session {prefix}. {way_out}")
    return found[0]


async def latest(memory: Memory, user: str, apps: Sequence[str]) -> StoredSession | None:
    return next(iter(await memory.read(adk.read_sessions, user, apps, 1)), None)


async def last_cited(memory: Memory, user: str, session_id: str | None = None) -> Answer | None:
    """The docs agent's latest answer that has sources: in one session, or in the user's last few."""
    recent = [] if session_id else await memory.read(adk.read_sessions, user, [names.DOCS], _SESSIONS_SEARCHED)
    for each in [session_id] if session_id else [session.id for session in recent]:
        for event in reversed(await memory.read(adk.read_events, user, names.DOCS, each)):
            if (answer := stored.answer_of(event.metadata, event.state_delta)) and answer.sources:
                return answer
    return None


async def events(memory: Memory, user: str, apps: Sequence[str], prefix: str) -> list[StoredEvent]:
    session = await find(memory, user, apps, prefix)
    return await memory.read(adk.read_events, user, session.app, session.id)


async def delete(memory: Memory, user: str, apps: Sequence[str], prefix: str) -> tuple[StoredSession, Counts]:
    """With what was remembered from it."""
    session = await find(memory, user, apps, prefix)
    where = user, session.app, [session.id]
    return session, await memory.destroy(user, erasure.delete_sessions, *where, with_facts=True)


def overviews(connection: Connection, user: str, apps: Sequence[str], query: str, most: int | None) -> list[Overview]:
    """Newest first. With a query, only those that hold all its words."""
    owned = {app: scopes.find(connection, app, user) for app in apps}
    written = {app: summaries.of_scope(connection, scope) if scope else {} for app, scope in owned.items()}
    found: list[Overview] = []
    for session in adk.read_sessions(connection, user, apps):
        stored = adk.read_events(connection, user, session.app, session.id, users_only=not query)
        summary, _ = written[session.app].get(session.id, ("", False))
        if query and not _holds(query, [summary, *(clip(text, 20_000) for event in stored for text in event.texts)]):
            continue
        messages = [event.texts[0] for event in stored if event.is_user_message]
        state = adk.read_state(connection, adk.StateRow.of_session(session.app, user, session.id))
        found.append(Overview(session, "".join(messages[:1]), len(messages), state.get(names.STATUS), summary))
        if len(found) == most:
            break
    return found


def past_messages(connection: Connection, user: str, app: str, session_count: int) -> list[str]:
    """What the user typed in their latest sessions, oldest first, without what has been forgotten."""
    return [
        event.texts[0]
        for session in reversed(adk.read_sessions(connection, user, [app], session_count))
        for event in adk.read_events(connection, user, app, session.id, users_only=True)
        if event.is_user_message and names.BLANK not in event.texts[0]
    ]


def past_turns(
    connection: Connection, user: str, app: str, session_count: int = 2**31 - 1
) -> dict[str, tuple[str, float]]:
    """What the user typed in their latest sessions, and when its session was last used, by invocation."""
    return {
        event.invocation: (event.texts[0], session.updated_at)
        for session in adk.read_sessions(connection, user, [app], session_count)
        for event in adk.read_events(connection, user, app, session.id, users_only=True)
        if event.is_user_message
    }


def in_piped_text(connection: Connection, user: str, app: str, phrases: list[str]) -> list[str]:
    """Those of the phrases that stand in something that the user piped in."""
    text = "\n".join(
        blanking.piped_text(event)
        for session in adk.read_sessions(connection, user, [app])
        for event in adk.read_events(connection, user, app, session.id, users_only=True)
    )
    return [each for each in phrases if Phrases([each]).occur_in(text)]


def _holds(query: str, texts: list[str]) -> bool:
    said, wanted = " ".join(texts), set(words.terms(query))
    return query.lower() in said.lower() or bool(wanted and wanted <= set(words.terms(said)))
