"""`Memory`: the way in to everything that is kept about users."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.database.core import Database
from docs_assistant.errors import AssistantError, InputError
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.memory import episodes, facts, forgetting, recall, schema, scopes, tombstones, wordindex
from docs_assistant.memory.counts import Counts
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.facts import Fact, Match, Source
from docs_assistant.memory.scopes import Scope
from docs_assistant.memory.vectors import VectorStore
from docs_assistant.notices import Progress, no_progress, notice_once
from docs_assistant.records.statement import Statement
from docs_assistant.text import words
from docs_assistant.text.masking import announce, mask, mask_data
from docs_assistant.text.strings import checked_message, clip, repair

P = ParamSpec("P")
T = TypeVar("T")

MAX_RESULTS = 10
_MAX_QUERY_CHARS = 2000
_MOST_FACTS_IN_RESULTS = 3
_CATCH_UP = 32  # episodes saved without a vector that each later save embeds
_EMBEDDING_BATCH = 256


@dataclass(frozen=True)
class Found:
    item: Episode | Fact
    outdated: Sequence[str] = ()
    """What the message says of the user that has since changed."""

    @property
    def at(self) -> float:
        return self.item.made_at if isinstance(self.item, Fact) else self.item.at


class Memory:
    """`read_fact` finds the topic of a fact that was given on purpose. With `allow_foreign_tables`, a database that
    holds only another program's tables is shared instead of refused."""

    def __init__(
        self,
        database: Database,
        embeddings: Embeddings,
        read_fact: Callable[[str], Statement],
        *,
        allow_foreign_tables: bool = False,
    ) -> None:
        self.read_fact = read_fact
        self.database = database
        self.embeddings = embeddings
        self._allow_foreign_tables = allow_foreign_tables
        self._tables: set[str] | None = None
        self._preparing = asyncio.Lock()

    async def prepare(self) -> set[str]:
        """Open the database, once. Returns the tables that it had then."""
        async with self._preparing:
            if self._tables is None:
                self._tables = await schema.prepare(self.database, allow_foreign_tables=self._allow_foreign_tables)
        return self._tables

    async def read(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        await self.prepare()
        return await self.database.read(work, *args, **kwargs)

    async def write(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        await self.prepare()
        return await self.database.write(work, *args, **kwargs)

    async def read_scope(self, app: str, user: str, work: Callable[[Connection, Scope], T], default: Any) -> T:
        """`default` is for a user of whom nothing is stored."""
        return await self.read(lambda db: work(db, scope) if (scope := scopes.find(db, app, user)) else default)

    async def destroy(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Delete something, and then its bytes."""

        def delete(connection: Connection) -> T:
            result = work(connection, *args, **kwargs)
            wordindex.purge(connection)
            return result

        result = await self.write(delete)
        tables = await self.prepare()
        await self.database.scrub([name for name in tables if name in adk.TABLES or name.startswith("assistant_")])
        return result

    async def add_episodes(self, app: str, user: str, new: Sequence[tuple[Episode, Sequence[Statement]]]) -> None:
        """Remember the episodes that are new, and learn the statements that come with those."""
        statements = {episode.id: stated for episode, stated in new}

        def add(connection: Connection) -> tuple[Scope, int]:
            scope = scopes.claim(connection, app, user)
            known = episodes.known_ids(connection, scope, list(statements))
            fresh = list({each.id: cleaned(each) for each, _ in new if each.id not in known}.values())
            fresh = tombstones.admitted(connection, scope, fresh)
            episodes.add(connection, scope, fresh)
            for each in fresh:
                source = Source("extracted", each.at, each.session_id, each.event_id)
                for statement in statements[each.id]:
                    facts.learn(connection, scope, statement, source)
            return scope, len(fresh)

        if new:
            scope, added = await self.write(add)
            await self._embed(scope, added + _CATCH_UP)

    async def add_fact(self, app: str, user: str, text: str, source: Source, max_chars: int = facts.MAX_CHARS) -> Fact:
        typed = checked_message(text, "fact")
        text = mask(typed)
        announce(typed, text)
        if len(text) > max_chars:
            raise InputError(f"A fact holds at most {max_chars:,} characters. Shorten it, or split it into several.")

        statement = await asyncio.to_thread(self.read_fact, text)

        def add(connection: Connection) -> tuple[Scope, Fact | None]:
            scope = scopes.claim(connection, app, user)
            masked = replace(source, metadata=mask_data(source.metadata))
            return scope, facts.learn(connection, scope, statement, masked)

        scope, fact = await self.write(add)
        await self._embed(scope, 0)
        assert fact is not None  # a statement with text is always stored or merged
        return fact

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
        offered = facts.within_budget([match for match in ranked if not match.fact.is_stale(now)])
        if used := [match.fact.id for match in offered if match.is_relevant]:
            await self.write(facts.mark_used, app, user, used, now)
        return offered

    async def matching_facts(self, app: str, user: str, query: str) -> list[Match]:
        """All current facts, the most relevant first."""
        query = query[:_MAX_QUERY_CHARS]
        current = await self.read_scope(app, user, facts.every, [])
        if not current or not (encoder := await self.embeddings.load()):
            return facts.matches(current, query, {})
        vector = await asyncio.to_thread(encoder.embed_query, query)
        compare = partial(facts.similarities, model=encoder.identity, query=vector)
        similarities = await self.read_scope(app, user, compare, {})
        if any(fact.id not in similarities for fact in current) and (scope := await self.read(scopes.find, app, user)):
            await self._catch_up(scope, 0)
            similarities = await self.read_scope(app, user, compare, {})
        return facts.matches(current, query, similarities)

    async def search(self, app: str, user: str, query: str) -> list[Found]:
        """Facts and episodes, best first. Nothing for an unrelated query."""
        query, now = repair(query[:_MAX_QUERY_CHARS]), time.time()
        found = await self._search_episodes(app, user, query, now)
        shown = {each.item.event_id for each in found[:_MOST_FACTS_IN_RESULTS]}
        relevant = [match.fact for match in await self.matching_facts(app, user, query) if match.is_relevant]
        first = [Found(fact) for fact in relevant if not fact.is_stale(now) and fact.event_id not in shown]
        return [*first[: max(_MOST_FACTS_IN_RESULTS, MAX_RESULTS - len(found))], *found][:MAX_RESULTS]

    async def _search_episodes(self, app: str, user: str, query: str, now: float) -> list[Found]:
        search = await self.read_scope(app, user, lambda db, scope: recall.prepare(db, scope, query, now), None)
        if not search:
            return []
        store, encoder = await self._vector_store(), await self.embeddings.load()
        if store and (search.scope.model, search.scope.embedded) != (store.model, search.scope.episodes):
            await self._catch_up(search.scope, _EMBEDDING_BATCH)
        meaning = None
        if store and encoder and search.subject:
            meaning = recall.Meaning(await asyncio.to_thread(encoder.read_query, search.text), store)

        def find(connection: Connection, scope: Scope) -> list[Found]:
            if scope.id != search.scope.id:  # the user was erased meanwhile, and that id may now be someone else's
                return []
            ended = [fact for fact in facts.every(connection, scope, history=True) if fact.ended_at]
            found = []
            for episode in recall.rank(connection, search, meaning, 2 * MAX_RESULTS):
                outdated = [fact.text for fact in ended if _says(episode, fact)]
                asks = words.has_question(episode.text[:_MAX_QUERY_CHARS])
                is_the_query = asks and words.words(episode.text) == words.words(query)
                if not is_the_query and (asks or not outdated):
                    found.append(Found(episode, outdated))
            return found

        return await self.read_scope(app, user, find, [])

    async def forget(self, user: str, apps: Sequence[str], request: forgetting.Request) -> Counts:
        return await self.destroy(forgetting.forget, user, apps, request, time.time())

    async def embed_all(self, app: str, user: str, progress: Progress = no_progress) -> None:
        if scope := await self.read(scopes.find, app, user):
            await self._embed(scope, scope.episodes, progress)

    async def _catch_up(self, scope: Scope, most: int) -> None:
        """Before a search: what was saved under another encoder, or none, is embedded again."""
        try:
            await self._embed(scope, most)
        except AssistantError as error:  # a database that cannot be written is still searched by its words
            notice_once(f"Some memories are found by keyword only. {error}")

    async def _embed(self, scope: Scope, most: int, progress: Progress = no_progress) -> None:
        """Give vectors to the scope's facts and to so many episodes. No lock is held while the model runs."""
        store, encoder = await self._vector_store(), await self.embeddings.load()
        if not store or not encoder:
            return
        if texts := await self.read(facts.unembedded, scope, store.identity):
            vectors = await asyncio.to_thread(encoder.embed, list(texts.values()))
            await self.write(facts.store_vectors, scope, store.identity, list(texts), vectors)
        while most > 0 and (scope.model != store.model or scope.embedded < scope.episodes):
            pending, done = await self.read(store.pending, scope, min(most, _EMBEDDING_BATCH))
            vectors = await asyncio.to_thread(encoder.embed, list(pending.values()))
            await self.write(store.store, scope, list(pending), vectors, done)
            scope.model, scope.embedded, most = store.model, done, most - _EMBEDDING_BATCH
            progress("Embedding memories", done, scope.episodes)

    async def _vector_store(self) -> VectorStore | None:
        tables, encoder = await self.prepare(), await self.embeddings.load()
        if encoder and self.database.location.is_postgres and schema.PGVECTOR_TABLE not in tables:
            notice_once(
                "This PostgreSQL database has no pgvector, so memory is searched by meaning on this machine instead. "
                "Have its owner run CREATE EXTENSION vector."
            )
        return VectorStore(encoder.identity, encoder.dimensions, schema.PGVECTOR_TABLE in tables) if encoder else None


def cleaned(episode: Episode) -> Episode:
    text = clip(mask(repair(episode.text)), episodes.MAX_CHARS)
    metadata: Any = mask_data(episode.metadata)
    return replace(episode, text=text, author=repair(episode.author), metadata=metadata)


def _says(episode: Episode, fact: Fact) -> bool:
    return episode.at <= (fact.ended_at or 0) and (
        episode.event_id == fact.event_id or fact.text.lower() in episode.text.lower()
    )
