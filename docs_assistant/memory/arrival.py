"""What of one user's belongings `copy` may bring into a database: nothing twice, and nothing forgotten there."""

from dataclasses import dataclass

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.memory import blanking, ledger, notes, scopes, tombstones, transfer
from docs_assistant.memory.scopes import Scope
from docs_assistant.memory.tombstones import Mark, Marks, Phrases
from docs_assistant.memory.transfer import Bundle


@dataclass(frozen=True)
class Belongings:
    """All of one user's in one app of the source."""

    scope: Scope | None
    rows: adk.Rows
    bundle: Bundle
    notes: list[notes.Note]
    marks: list[Mark]


class Arrival:
    """The target's tombstones count beside the ledger, since release 1.0 kept no ledger, and since a new
    conversation may repeat something forgotten."""

    def __init__(self, connection: Connection, own: Belongings) -> None:
        self._connection, self._own, self._owner = connection, own, (own.rows.app, own.rows.user)
        self._scope = scope = scopes.find(connection, *self._owner)
        self._held = transfer.gather(connection, *self._owner)
        self._sessions = {each.id for each in adk.read_sessions(connection, own.rows.user, [own.rows.app])}

        in_source = {mark: at for _, mark, at in own.marks}
        marks = tombstones.stored(connection, scope) if scope else []
        marks = [(count, mark, at) for count, mark, at in marks if at > in_source.get(mark, 0)]
        self._buried = {mark: at for count, mark, at in marks if not count}
        self._marks = Marks(marks)
        said = [(each.at, each.text) for each in self._held.episodes + own.bundle.episodes if each.role == "user"]
        for at, text in said + [(each.made_at, each.text) for each in self._held.facts + own.bundle.facts]:
            self._marks.admits(text, at, is_users=True)

        is_cleared = scope and scope.cleared_at > (own.scope.cleared_at if own.scope else 0)
        self._cleared_at = scope.cleared_at if scope and is_cleared else 0
        self._deleted_at = {
            each.session_id: self._buried[each.id]
            for each in own.bundle.episodes
            if each.id in self._buried and each.session_id not in self._sessions
        }

    def new_rows(self) -> tuple[set[str], list[adk.StoredEvent], bool]:
        """The sessions, the events, and whether nothing of this source's has come before."""
        rows = self._own.rows
        sessions = self._entered("session", rows.sessions) - self._sessions - self._deleted_at.keys()
        unseen = self._entered("event", [each.id for each in rows.events])
        unseen -= {each.id for each in adk.read_rows(self._connection, *self._owner).events}
        events = [
            each for each in rows.events if each.id in unseen and each.at >= self._deleted_at.get(each.session, 0)
        ]
        return sessions, events, bool(sessions) and len(sessions) == len(rows.sessions)

    def new_memory(self) -> Bundle:
        own, held = self._own.bundle, {each.id for each in self._held.episodes}
        unseen = self._entered("episode", [f"{each.id} {each.at}" for each in own.episodes])
        unseen |= self._entered("fact", [f"{each.id} {each.made_at}" for each in own.facts])
        new_episodes = [
            each
            for each in own.episodes
            if f"{each.id} {each.at}" in unseen
            and each.id not in self._buried
            and self._is_welcome(each.session_id, each.at, each.text)
        ]
        new_facts = [
            each
            for each in own.facts
            if f"{each.id} {each.made_at}" in unseen and self._is_welcome(each.session_id, each.made_at, *each.wordings)
        ]
        held |= {each.id for each in new_episodes}
        touched = {each.session_id for each in own.episodes if each.id not in held}
        summaries = {name: text for name, text in own.summaries.items() if name not in touched}
        fresh = self._entered("summary", [f"{name} {text}" for name, text in summaries.items()])
        return Bundle(
            new_facts, new_episodes, {name: text for name, text in summaries.items() if f"{name} {text}" in fresh}
        )

    def new_notes(self) -> list[notes.Note]:
        scope, unseen = self._scope, self._entered("note", [f"{each.number} {each.at}" for each in self._own.notes])
        held = (
            {(each.at, each.title) for each in notes.newest(self._connection, scope, None, scope.notes)[0]}
            if scope
            else ()
        )
        return [
            each
            for each in self._own.notes
            if f"{each.number} {each.at}" in unseen and (each.at, each.title) not in held
        ]

    def blank(self, events: list[adk.StoredEvent], arriving: Bundle) -> None:
        """The new events, as if they had been here when the rest was forgotten."""
        own, app, user = self._own.bundle, *self._owner
        kept = self._held.ids | arriving.ids
        targets = blanking.Targets(
            Phrases(phrase for each in events for phrase in self._marks.found_in(each.every_text)),
            turns={each.invocation for each in events if each.at < self._cleared_at},
            ids=own.ids - kept,
            only={each.id for each in events},
        )
        if targets.phrases.tokens or targets.turns or targets.ids:
            blanking.blank_sessions(self._connection, user, app, targets)

    def _is_welcome(self, session: str, at: float, *texts: str) -> bool:
        is_later = at >= max(self._cleared_at, self._deleted_at.get(session, 0))
        return is_later and not any(map(self._marks.found_in, texts))

    def _entered(self, kind: str, ids: list[str]) -> set[str]:
        return ledger.enter(self._connection, self._owner, kind, ids)
