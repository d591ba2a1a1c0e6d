"""`Memory`: the way in to everything that is kept about users."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from docs_assistant.database.core import Database
from docs_assistant.errors import InputError
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.memory import (
    clock,
    embedding,
    episodes,
    facts,
    forgetting,
    latest,
    matching,
    opening,
    periods,
    recall,
    results,
    revising,
    scopes,
    tombstones,
    watching,
    wordindex,
)
from docs_assistant.memory.counts import Counts
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.facts import Fact, Source
from docs_assistant.memory.isolation.access import Access
from docs_assistant.memory.matching import Match
from docs_assistant.memory.results import Found
from docs_assistant.memory.schema import ours
from docs_assistant.memory.scopes import Scope
from docs_assistant.notices import Progress, no_progress
from docs_assistant.records.statement import FactReader, Statement
from docs_assistant.text.masking import announce, mask, mask_data
from docs_assistant.text.strings import checked_message, repair

__all__ = ["Found", "Memory"]

P = ParamSpec("P")
T = TypeVar("T")

_CATCH_UP = 32  # episodes saved without a vector that each later save embeds
_IN_BATCH = 12  # earlier statements of the same save that each is compared with


class Memory:
    """With `allow_foreign_tables`, a database that holds only another program's tables is shared instead of refused."""

    def __init__(
        self,
        database: Database,
        embeddings: Embeddings,
        reader: FactReader,
        *,
        allow_foreign_tables: bool = False,
    ) -> None:
        self.reader = reader
        self.database = database
        self.embeddings = embeddings
        self._allow_foreign_tables = allow_foreign_tables
        self._opened: opening.Opened | None = None
        self._preparing = asyncio.Lock()
        self._embedder = embedding.Embedder(database, embeddings, self.prepare)

    async def prepare(self) -> set[str]:
        """Open the database, once. Returns the tables that it had then."""
        return (await self._open()).tables

    async def access(self) -> Access | None:
        """Who is connected, if this is a team's database."""
        return (await self._open()).access

    async def check_user(self, user: str) -> None:
        """A member's connection serves that member alone. The owner's may serve a program with users of its own."""
        if (team := await self.access()) and not team.is_owner and user != team.role:
            raise InputError(f"{team.refusal(user)} Give that as the user.")

    async def _open(self) -> opening.Opened:
        async with self._preparing:
            if self._opened is None:
                self._opened = await opening.prepare(self.database, allow_foreign_tables=self._allow_foreign_tables)
        return self._opened

    async def read(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        await self.prepare()
        return await self.database.read(work, *args, **kwargs)

    async def write(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        await self.prepare()
        return await self.database.write(work, *args, **kwargs)

    async def read_scope(self, app: str, user: str, work: Callable[[Connection, Scope], T], default: Any) -> T:
        """`default` is for a user of whom nothing is stored."""
        return await self.read(lambda db: work(db, scope) if (scope := scopes.find(db, app, user)) else default)

    async def now(self, user: str) -> float:
        return await self.read(clock.now, user)

    async def destroy(
        self, user: str, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Delete something of this user's, and then its bytes."""

        def delete(connection: Connection) -> T:
            watching.mark_deletion(connection, self.database, user)
            result = work(connection, *args, **kwargs)
            wordindex.purge(connection)
            return result

        result = await self.write(delete)
        if not (team := await self.access()) or team.is_owner:  # a member may not VACUUM
            await self.database.scrub(ours(await self.prepare()))
        return result

    async def known_episodes(self, app: str, user: str, ids: list[str]) -> set[str]:
        """Those that are remembered already, or were and have been forgotten."""
        return await self.read_scope(app, user, partial(episodes.known_ids, ids=ids), set())

    async def anticipate_episodes(self, app: str, user: str) -> None:
        """At the start of a turn that will be added: embed the last turn's reply meanwhile."""
        await self._embedder.anticipate(app, user)

    async def add_episodes(
        self, app: str, user: str, new: Sequence[tuple[Episode, Sequence[Statement]]], *, is_awaited: bool = False
    ) -> None:
        """Remember the episodes that are new, and learn the statements that come with those.

        `is_awaited` is for a turn whose user is waiting. Its reply then gets its vector at the next turn or search.
        """
        statements = {episode.id: stated for episode, stated in new}
        effects = await self._effects(app, user, [each for _, stated in new for each in stated])

        def add(connection: Connection) -> tuple[Scope, int]:
            scope = scopes.claim(connection, app, user)
            known = episodes.known_ids(connection, scope, list(statements))
            fresh = list({each.id: episodes.cleaned(each) for each, _ in new if each.id not in known}.values())
            fresh = tombstones.admitted(connection, scope, fresh)
            episodes.add(connection, scope, fresh)
            for each in fresh:
                source = Source(facts.HEARD, each.at, each.session_id, each.event_id)
                for statement in statements[each.id]:
                    revising.learn(connection, scope, statement, source, effects)
            return scope, len(fresh)

        if new:
            scope, added = await self.write(add)
            ends_in_reply = bool(added) and new[-1][0].author == app
            await self._embedder.embed(scope, added + _CATCH_UP, but_last=int(is_awaited and ends_in_reply))

    async def add_fact(self, app: str, user: str, text: str, source: Source, max_chars: int = facts.MAX_CHARS) -> Fact:
        typed = checked_message(text, "fact")
        text = mask(typed)
        announce(typed, text)
        if len(text) > max_chars:
            raise InputError(f"A fact holds at most {max_chars:,} characters. Shorten it, or split it into several.")

        statement = await asyncio.to_thread(self.reader.read_fact, text)
        effects = await self._effects(app, user, [statement])

        def add(connection: Connection) -> tuple[Scope, Fact | None]:
            scope = scopes.claim(connection, app, user)
            masked = replace(source, at=source.at or clock.now(connection, user), metadata=mask_data(source.metadata))
            return scope, revising.learn(connection, scope, statement, masked, effects)

        scope, fact = await self.write(add)
        await self._embedder.embed(scope, 0)
        assert fact is not None  # a statement with text is always stored or merged
        return fact

    async def reconcile(self, app: str, user: str, arrived: Sequence[Fact], present: Sequence[Fact]) -> None:
        """Of a fact from elsewhere and one that was here, the newer ends the older if it replaces it."""
        pairs = await asyncio.to_thread(revising.superseded, arrived, present, self.reader)

        def end(connection: Connection) -> None:
            scope = scopes.claim(connection, app, user)
            for older, newer in pairs:
                facts.end(connection, scope, older, newer.made_at, newer.topic or older.topic)

        if pairs:
            await self.write(end)

    async def _effects(self, app: str, user: str, statements: Sequence[Statement]) -> revising.Effects:
        """Worked out before the write, so that no lock is held while the model runs."""
        effects: revising.Effects = {}
        for at, each in enumerate(statements):
            nearest = await self._nearest_facts(app, user, each.text, each.topic)
            earlier = matching.compared_with(nearest) + [(one.text, one.text) for one in statements[:at][-_IN_BATCH:]]
            effects |= await asyncio.to_thread(revising.effects_on, earlier, each, self.reader)
        return effects

    async def facts_of(self, user: str, apps: Sequence[str], *, history: bool) -> list[tuple[str, Fact]]:
        """Each with its app. With `history`, also those that newer ones replaced."""
        read = partial(facts.every, history=history)
        return [(app, fact) for app in apps for fact in await self.read_scope(app, user, read, [])]

    async def ids_starting(self, user: str, apps: Sequence[str], prefix: str) -> list[str]:
        """Of facts and episodes. A whole id stands for itself alone."""

        def every_id(connection: Connection, scope: Scope) -> list[str]:
            known = [fact.id for fact in facts.every(connection, scope, history=True)]
            return known + [each.id for _, each in episodes.every(connection, scope)]

        ids = {each for app in apps for each in await self.read_scope(app, user, every_id, [])}
        return [prefix] if prefix in ids else [each for each in ids if prefix and each.startswith(prefix)]

    async def facts_for(self, app: str, user: str, question: str) -> list[Match]:
        """The facts to offer with a question. Those that bear on it count as used."""
        now = time.time()
        ranked = await self.matching_facts(app, user, question)
        offered = matching.within_budget([match for match in ranked if not match.fact.is_stale(now)])
        if used := [match.fact.id for match in offered if match.is_relevant]:
            await self.write(lambda db: facts.mark_used(db, app, user, used, clock.now(db, user)))
        return offered

    async def matching_facts(self, app: str, user: str, query: str) -> list[Match]:
        """All current facts, the most relevant first."""
        query = query[: results.MAX_QUERY_CHARS]
        nearest = await self._nearest_facts(app, user, query)
        return await asyncio.to_thread(matching.judged, nearest, query, self.reader) if nearest else []

    async def latest(self, app: str, user: str, most: int, period: periods.Period | None = None) -> list[Episode]:
        """The newest episodes, oldest first."""
        start, end = period[:2] if period else (0, math.inf)
        return await self.read_scope(app, user, partial(latest.episodes_between, start=start, end=end, most=most), [])

    async def _nearest_facts(self, app: str, user: str, query: str, kind: str | None = None) -> list[Match]:
        known = await self.read_scope(app, user, partial(facts.every, history=True), [])
        if not (current := [fact for fact in known if not fact.ended_at]):
            return []
        kind = (await asyncio.to_thread(self.reader.read_fact, query)).topic if kind is None else kind
        if not (encoder := await self.embeddings.load()):
            return matching.nearest(known, query, kind, {})
        vector = await asyncio.to_thread(encoder.embed_query, query)
        compare = partial(facts.similarities, model=encoder.identity, query=vector)
        similarities = await self.read_scope(app, user, compare, {})
        if any(fact.id not in similarities for fact in current) and (scope := await self.read(scopes.find, app, user)):
            await self._embedder.catch_up(scope, 0)
            similarities = await self.read_scope(app, user, compare, {})
        return matching.nearest(known, query, kind, similarities)

    async def search(self, app: str, user: str, query: str) -> list[Found]:
        """Facts and episodes, best first. Nothing for an unrelated query."""
        query, now = repair(query[: results.MAX_QUERY_CHARS]), time.time()
        found = await self._search_episodes(app, user, query, now)
        return results.led_by_facts(found, await self.matching_facts(app, user, query), now)

    async def _search_episodes(self, app: str, user: str, query: str, now: float) -> list[Found]:
        search = await self.read_scope(app, user, lambda db, scope: recall.prepare(db, scope, query, now), None)
        if not search:
            return []
        store, encoder = await self._embedder.store(), await self.embeddings.load()
        if store and (search.scope.model, search.scope.embedded) != (store.model, search.scope.episodes):
            await self._embedder.catch_up(search.scope, embedding.BATCH)
        meaning = None
        if store and encoder and search.subject:
            meaning = recall.Meaning(await asyncio.to_thread(encoder.read_query, search.text), store)

        def find(connection: Connection, scope: Scope) -> list[Found]:
            if scope.id != search.scope.id:  # the user was erased meanwhile, and that id may now be someone else's
                return []
            return results.of_episodes(connection, search, meaning)

        return await self.read_scope(app, user, find, [])

    async def forget(self, user: str, apps: Sequence[str], request: forgetting.Request) -> Counts:
        return await self.destroy(user, forgetting.forget, user, apps, request, self.reader.is_everyday)

    async def embed_all(self, app: str, user: str, progress: Progress = no_progress) -> None:
        if scope := await self.read(scopes.find, app, user):
            await self._embedder.embed(scope, scope.episodes, progress)
