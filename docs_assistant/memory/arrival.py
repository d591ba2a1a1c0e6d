"""Bringing one user's belongings into a database: nothing twice, and nothing that was forgotten there."""

from dataclasses import dataclass, replace
from functools import reduce

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.memory import blanking, facts, ledger, notes, scopes, sources, tombstones, transfer, watching
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.facts import Fact
from docs_assistant.memory.forgetting import IsEveryday
from docs_assistant.memory.tombstones import ForgottenPhrases, Phrases, Tombstone
from docs_assistant.memory.transfer import Bundle
from docs_assistant.records.names import BLANK
from docs_assistant.text import words

_MOST_CARRIED = 2000


@dataclass(frozen=True)
class Belongings:
    """All of one user's in one app."""

    rows: adk.Rows
    bundle: Bundle
    notes: list[notes.Note]
    last_note: int
    forgotten: list[Tombstone]
    cleared_at: float


def gather(connection: Connection, app: str, user: str) -> Belongings:
    rows, bundle = adk.read_rows(connection, app, user), transfer.gather(connection, app, user)
    if not (scope := scopes.find(connection, app, user)):
        return Belongings(rows, bundle, [], 0, [], 0)
    own_notes = notes.newest(connection, scope, None, scope.notes)[0][::-1]
    return Belongings(rows, bundle, own_notes, scope.notes, tombstones.stored(connection, scope), scope.cleared_at)


def bring(connection: Connection, own: Belongings, is_everyday: IsEveryday) -> tuple[list[Fact], int]:
    """Returns the facts that arrived, and how many new facts and messages were left out as forgotten."""
    watching.lock(connection, own.rows.user)
    arrival = _Arrival(connection, own, is_everyday)
    return arrival.store(), arrival.withheld


class _Arrival:
    """The target's tombstones count beside the ledger, since release 1.0 kept no ledger, and since a new conversation
    may repeat something forgotten."""

    def __init__(self, connection: Connection, own: Belongings, is_everyday: IsEveryday) -> None:
        self._connection, self._own, self._owner = connection, own, (own.rows.app, own.rows.user)
        self._is_everyday = is_everyday
        self._held = held = gather(connection, *self._owner)
        self.withheld = 0

        in_source = {each.digest: each.at for each in own.forgotten}
        only_here = [each for each in held.forgotten if each.at > in_source.get(each.digest, 0)]
        self._buried = {each.digest: each.at for each in only_here if not each.tokens}
        self._forgotten = ForgottenPhrases(only_here)
        said = [(each.at, each.text) for each in held.bundle.episodes + own.bundle.episodes if each.role == "user"]
        for at, text in said + [(each.made_at, each.text) for each in held.bundle.facts + own.bundle.facts]:
            self._forgotten.admits(text, at, is_users=True)  # a phrase that was said again is no longer forgotten

        present = set(held.rows.sessions)
        self._deleted_at = {
            each.session_id: self._buried[each.id]
            for each in own.bundle.episodes
            if each.id in self._buried and each.session_id not in present
        }
        self._sessions = self._entered("session", own.rows.sessions) - present - self._deleted_at.keys()
        self._is_first = len(self._sessions) == len(own.rows.sessions)
        # Forgetting everything there was about what the target knew, which a file that is new to it was no part of.
        is_known = not self._is_first or not own.bundle.ids.isdisjoint(self._buried)
        self._cleared_at = held.cleared_at if is_known and held.cleared_at > own.cleared_at else 0

    def store(self) -> list[Fact]:
        connection, own, owner = self._connection, self._own, self._owner
        events = self._new_events()
        adk.add_rows(connection, own.rows, self._sessions, events, is_first=self._is_first and bool(self._sessions))
        carried = self._carried(events)
        new_episodes, (new_facts, revised), new_notes = self._new_episodes(carried), self._facts(), self._new_notes()
        bundle = Bundle(new_facts, new_episodes, self._new_summaries(new_episodes))
        self._blank(events, carried, own.bundle.ids - self._held.bundle.ids - bundle.ids)
        if events or new_notes or revised or bundle != Bundle():  # otherwise an erased user would get a row again
            facts.remove(connection, scopes.claim(connection, *owner), [each.id for each in revised])
            transfer.restore(connection, *owner, replace(bundle, facts=new_facts + revised))
            for note in new_notes:
                notes.add(connection, *owner, note)
            scope = scopes.claim(connection, *owner)
            tombstones.store(connection, scope, own.forgotten)
            scopes.save(connection, replace(scope, notes=max(scope.notes, own.last_note)))
        return new_facts

    def _new_events(self) -> list[adk.StoredEvent]:
        events = self._own.rows.events
        unseen = self._entered("event", [each.id for each in events]) - {each.id for each in self._held.rows.events}
        return [each for each in events if each.id in unseen and each.at >= self._deleted_at.get(each.session, 0)]

    def _carried(self, new: list[adk.StoredEvent]) -> dict[str, Phrases]:
        """For each session that has gone on, what its earlier messages have lost in the target. A follow-up carries
        such text along."""
        new_ids, there = {each.id for each in new}, {each.id: each.texts for each in self._held.rows.events}
        lost: dict[str, list[str]] = {each.session: [] for each in new}
        kept = dict.fromkeys(lost, "")
        for event in (each for each in self._own.rows.events if each.is_user_message and each.session in lost):
            texts = event.texts if event.id in new_ids else there.get(event.id, [])
            kept[event.session] += "\n".join(["", *texts])
            if texts != event.texts:
                lost[event.session] += [line for text in event.texts for line in text.split("\n") if BLANK not in line]
        if not any(lost.values()):
            return {}
        docs = set(words.words(blanking.quoted_docs(self._connection, self._own.rows.user, self._own.rows.app)))
        carried = {}
        for session, lines in lost.items():
            harmless = docs | set(words.words(kept[session]))
            rare = {word for line in lines for word in words.words(line) if word not in harmless}
            whole = [line for line in lines if " " in line and line not in kept[session]][:_MOST_CARRIED]
            telling = sorted(word for word in rare if len(word) > 2 and not self._is_everyday(word))
            carried[session] = Phrases(whole + telling[:_MOST_CARRIED])
        return carried

    def _new_episodes(self, carried: dict[str, Phrases]) -> list[Episode]:
        named = {f"{each.id} {each.at}": each for each in self._own.bundle.episodes}
        unseen, known = self._entered("episode", list(named)), self._held.bundle.ids | self._buried.keys()
        new = [each for name, each in named.items() if name in unseen and each.id not in known]
        welcome = [
            each
            for each in new
            if self._is_welcome(each.session_id, each.at, each.text)
            and not (each.session_id in carried and carried[each.session_id].occur_in(f"{each.text} {each.metadata}"))
        ]
        self.withheld += len(new) - len(welcome)
        return welcome

    def _facts(self) -> tuple[list[Fact], list[Fact]]:
        """Those that the target lacks, and those of its own that have since been stated again or ended."""
        own, held = self._own.bundle, {each.id: each for each in self._held.bundle.facts}
        said_at = {each.event_id: each.at for each in own.episodes if each.event_id}
        names = {(fact.id, each): str((fact.id, fact.made_at, *each)) for fact in own.facts for each in fact.tellings}
        unseen = self._entered("fact", list(names.values()))
        new, revised = [], []
        for fact in own.facts:
            told = [each for each in fact.tellings if names[fact.id, each] in unseen]
            welcome = [
                each
                for each in told
                if self._is_welcome(each.session_id, said_at.get(each.event_id, fact.made_at), each.text)
            ]
            if there := held.get(fact.id):
                merged = reduce(sources.with_another, welcome, there)
                if fact.ended_at and not there.ended_at:
                    merged = replace(merged, ended_at=fact.ended_at, topic=fact.topic)
                revised += [merged] if merged != there else []
            elif welcome:
                new.append(fact if welcome == fact.tellings else sources.told_only(fact, welcome))
            else:
                self.withheld += bool(told)
        return new, revised

    def _new_summaries(self, arriving: list[Episode]) -> dict[str, str]:
        """Only of sessions whose messages are all there."""
        there = self._held.bundle.ids | {each.id for each in arriving}
        touched = {each.session_id for each in self._own.bundle.episodes if each.id not in there}
        whole = {f"{name} {text}": (name, text) for name, text in self._own.bundle.summaries.items()}
        whole = {key: pair for key, pair in whole.items() if pair[0] not in touched}
        return dict(whole[key] for key in self._entered("summary", list(whole)))

    def _new_notes(self) -> list[notes.Note]:
        named = {f"{each.number} {each.at}": each for each in self._own.notes}
        unseen, held = self._entered("note", list(named)), {(each.at, each.title) for each in self._held.notes}
        return [each for name, each in named.items() if name in unseen and (each.at, each.title) not in held]

    def _blank(self, events: list[adk.StoredEvent], carried: dict[str, Phrases], gone: set[str]) -> None:
        """The new events, as if they had been there when the rest was forgotten."""
        app, user = self._owner
        phrases = Phrases(phrase for each in events for phrase in self._forgotten.found_in(each.every_text))
        turns = {each.invocation for each in events if each.at < self._cleared_at}
        if phrases.tokens or turns or gone:
            targets = blanking.Targets(phrases, turns, gone, only={each.id for each in events})
            blanking.blank_sessions(self._connection, user, app, targets)
        for session, lost in carried.items():
            only = {each.id for each in events if each.session == session}
            if lost.tokens:
                blanking.blank_sessions(self._connection, user, app, blanking.Targets(lost, only=only))

    def _is_welcome(self, session: str, at: float, text: str) -> bool:
        return at >= max(self._cleared_at, self._deleted_at.get(session, 0)) and not self._forgotten.found_in(text)

    def _entered(self, kind: str, ids: list[str]) -> set[str]:
        return ledger.enter(self._connection, self._owner, kind, ids)
