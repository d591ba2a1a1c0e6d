"""Forgetting: out of facts, episodes and summaries, out of stored sessions, and never let back in."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from docs_assistant.memory import blanking, episodes, facts, scopes, summaries, tombstones
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.facts import Fact
from docs_assistant.memory.tombstones import Phrases
from docs_assistant.text import words

_LEAST_SENTENCE_WORDS = 4


@dataclass(frozen=True)
class Request:
    ids: Sequence[str] = ()
    """Facts, episodes or notes."""
    phrases: Sequence[str] = ()
    turns: Sequence[str] = ()
    """Invocations to blank as well, such as the one that asks to forget."""
    everything: bool = False


def forget(connection: Connection, user: str, apps: Sequence[str], request: Request, now: float) -> Counter[str]:
    """Returns how many facts, messages and sessions it touched."""
    owned = [scopes.claim(connection, app, user) for app in apps]
    asked = Phrases(request.phrases)
    doomed_facts, doomed_turns, phrases = {}, set(request.turns), {}
    for scope in owned:
        chosen = [each for _, each in episodes.every(connection, scope) if request.everything or each.id in request.ids]
        doomed_turns |= {each.invocation_id for each in chosen} - {""}
        known = facts.every(connection, scope, history=True)
        topics = {fact.topic for fact in known if fact.id in request.ids and not fact.ended_at} - {""}
        sources = {each.event_id for each in chosen}
        doomed_facts[scope.id] = [
            fact
            for fact in known
            if request.everything or fact.id in request.ids or fact.event_id in sources or asked.occur_in(fact.text)
            or (fact.ended_at and fact.topic in topics)
        ]  # fmt: skip
        docs = blanking.quoted_docs(connection, user, scope.app) if doomed_facts[scope.id] else ""
        echoes = [phrase for fact in doomed_facts[scope.id] for phrase in _echoes_of_fact(fact, docs)]
        echoes += [phrase for each in chosen if not request.everything for phrase in _echoes_of_message(each)]
        phrases[scope.id] = Phrases([*request.phrases, *echoes])
    counts: Counter[str] = Counter()
    for scope in owned:
        found = phrases[scope.id]
        doomed = {
            number: each
            for number, each in episodes.every(connection, scope)
            if request.everything or each.id in request.ids or each.invocation_id in doomed_turns
            or found.occur_in(f"{each.text} {json.dumps(each.metadata, ensure_ascii=False)}")
        }  # fmt: skip
        fact_ids = [fact.id for fact in doomed_facts[scope.id]]
        ids = {*request.ids, *fact_ids, *(each.id for each in doomed.values())}
        targets = blanking.Targets(found, doomed_turns, ids, every_recall=request.everything)
        sessions, echoing = blanking.blank_sessions(connection, user, scope.app, targets)
        doomed |= {
            n: each
            for n, each in episodes.every(connection, scope)
            if each.invocation_id in targets.turns or (each.invocation_id in echoing and each.role != "user")
        }
        episodes.remove(connection, scope, doomed)
        facts.remove(connection, scope, fact_ids)
        for session_id, (summary, _) in summaries.of_scope(connection, scope).items():
            if found.occur_in(summary):
                summaries.extract(connection, scope, session_id, even_if_by_model=True)
        tombstones.bury(connection, scope, [each.id for each in doomed.values()], found, now)
        if request.everything:
            scope.cleared_at = now
            scopes.save(connection, scope)
        counts.update(facts=len(fact_ids), messages=len(doomed), sessions=sessions)
    return counts


def _echoes_of_fact(fact: Fact, docs: str) -> list[str]:
    """Its value too, unless that is one of the docs' own words, like "production", which is no echo."""
    is_telling = words.content_words(fact.value) and not fact.value.isdecimal()
    return [fact.text, fact.value] if is_telling and not Phrases([fact.value]).occur_in(docs) else [fact.text]


def _echoes_of_message(episode: Episode) -> list[str]:
    """The user's own sentences. A reply's are the docs', which other answers may quote in their own right."""
    sentences = words.sentences(episode.text)[:50] if episode.role == "user" else []
    return [sentence[:1000] for sentence in sentences if len(words.words(sentence)) >= _LEAST_SENTENCE_WORDS]
