"""Forgetting: out of facts, episodes and summaries, out of stored sessions, and never let back in."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from docs_assistant.memory import blanking, clock, episodes, facts, scopes, summaries, tombstones
from docs_assistant.memory.counts import Counts
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.facts import Fact
from docs_assistant.memory.scopes import Scope
from docs_assistant.memory.tombstones import Phrases
from docs_assistant.text import words

_LEAST_SENTENCE_WORDS = 4

IsEveryday = Callable[[str], bool]


@dataclass(frozen=True)
class Request:
    ids: Sequence[str] = ()
    """Facts, episodes or notes."""
    phrases: Sequence[str] = ()
    turns: Sequence[str] = ()
    """Invocations to blank as well, such as the one that asks to forget."""
    piped: Sequence[str] = ()
    """Words that go from piped text, and from the rest of its session."""
    everything: bool = False
    with_history: bool = True
    """Whether a fact takes those along that it replaced."""


def forget(connection: Connection, user: str, apps: Sequence[str], request: Request, is_everyday: IsEveryday) -> Counts:
    counts, now = Counts(), clock.now(connection, user)
    for app in apps:
        _forget_in(connection, scopes.claim(connection, app, user), request, is_everyday, now, counts)
    return counts


def _forget_in(
    connection: Connection, scope: Scope, request: Request, is_everyday: IsEveryday, now: float, counts: Counts
) -> None:
    remembered = dict(episodes.every(connection, scope))
    named = [each for each in remembered.values() if request.everything or each.id in request.ids]
    doomed_facts = _doomed_facts(facts.every(connection, scope, history=True), named, request)

    docs = blanking.quoted_docs(connection, scope.user, scope.app) if doomed_facts else ""
    echoes = [phrase for fact in doomed_facts for phrase in _echoes_of_fact(fact, docs, is_everyday)]
    echoes += [phrase for each in named if not request.everything for phrase in _echoes_of_message(each)]
    phrases = Phrases([*request.phrases, *echoes])
    turns = {*request.turns, *(each.invocation_id for each in named)} - {""}
    events = {each.event_id for fact in doomed_facts for each in fact.tellings} - {""}
    doomed = {
        number: each
        for number, each in remembered.items()
        if request.everything
        or each.event_id in events
        or each.id in request.ids
        or each.invocation_id in turns
        or phrases.occur_in(f"{each.text} {json.dumps(each.metadata, ensure_ascii=False)}")
    }

    fact_ids = [fact.id for fact in doomed_facts]
    ids = {*request.ids, *fact_ids, *(each.id for each in doomed.values())}
    targets = blanking.Targets(phrases, turns, ids, everything=request.everything)
    targets.sources, targets.piped = events, Phrases([each for each in request.piped if not is_everyday(each)])
    targets.values = Phrases([*request.phrases, *echoes, *(fact.value for fact in doomed_facts)])
    changed_sessions, echoing = blanking.blank_sessions(connection, scope.user, scope.app, targets)
    doomed |= {
        number: each
        for number, each in remembered.items()
        if each.invocation_id in targets.turns
        or (each.invocation_id in echoing and each.role != "user")
        or (each.invocation_id in targets.piped_turns and targets.piped.occur_in(each.text))
    }

    episodes.remove(connection, scope, doomed)
    facts.remove(connection, scope, fact_ids)
    for session_id, (summary, _) in summaries.of_scope(connection, scope).items():
        if phrases.occur_in(summary):
            summaries.extract(connection, scope, session_id, even_if_by_model=True)
    tombstones.bury(connection, scope, [each.id for each in doomed.values()], phrases, now)
    if request.everything:
        scope.cleared_at = now
        scopes.save(connection, scope)
    counts.facts += len(fact_ids)
    counts.messages += len(doomed)
    counts.sessions += changed_sessions


def _doomed_facts(known: list[Fact], named: list[Episode], request: Request) -> list[Fact]:
    """Those that are named, hold a phrase or were learned from a named message, and a named one's earlier values.

    An import or a copy can make twins, which go together.
    """
    phrases, events = Phrases(request.phrases), {each.event_id for each in named} - {""}
    topics = {fact.topic for fact in known if request.with_history and fact.id in request.ids and not fact.ended_at} - {
        ""
    }
    twins = {fact.text.casefold() for fact in known if fact.id in request.ids and not fact.ended_at}
    return [
        fact
        for fact in known
        if request.everything
        or fact.id in request.ids
        or (not fact.ended_at and fact.text.casefold() in twins)
        or any(each.event_id in events for each in fact.tellings)
        or any(map(phrases.occur_in, fact.wordings))
        or (fact.ended_at and fact.topic in topics)
    ]


def _echoes_of_fact(fact: Fact, docs: str, is_everyday: IsEveryday) -> list[str]:
    """Its value too, unless that is an everyday word, like "Go", or one of the docs' own, like "production". Those are
    echoes only in the turns that stated or used the fact."""
    is_telling = not (is_everyday(fact.value) or fact.value.isdecimal() or Phrases([fact.value]).occur_in(docs))
    sentences = [each for each in fact.wordings if len(words.words(each)) > 1 or not is_everyday(each)]
    return [*sentences, fact.value] if is_telling else sentences


def _echoes_of_message(episode: Episode) -> list[str]:
    """The user's own sentences. A reply's are the docs', which other answers may quote in their own right."""
    sentences = words.sentences(episode.text)[:50] if episode.role == "user" else []
    return [sentence[:1000] for sentence in sentences if len(words.words(sentence)) >= _LEAST_SENTENCE_WORDS]
