"""Learning a statement: it repeats a fact, replaces some, or stands beside them. In doubt, both are kept."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from sqlalchemy import Connection

from docs_assistant.memory import facts, sources
from docs_assistant.memory.facts import HEARD, Fact, Source, Telling
from docs_assistant.memory.scopes import Scope
from docs_assistant.records.statement import LIKELY, SURE, Comparison, FactReader, Statement
from docs_assistant.text import words

Effects = dict[tuple[str, str], Comparison]
"""By the texts of a fact and of a later statement. A pair that is not here has nothing to do with each other."""

_HEARD_CONFIDENCE = 0.7
_MOST_RIVALS = 3
_JUST_NOW_SECONDS = 3600


def effects_on(earlier: Sequence[tuple[str, str]], statement: Statement, reader: FactReader) -> Effects:
    """`earlier` holds each fact's own text, and one that says what it is about."""
    return {(own, statement.text): reader.compare(about, statement.text) for own, about in earlier}


def learn(connection: Connection, scope: Scope, statement: Statement, source: Source, effects: Effects) -> Fact | None:
    """Returns the fact that now holds the statement, unless that only ended others."""
    current = facts.every(connection, scope)
    effect = {fact.id: effects.get((fact.text, statement.text), Comparison()) for fact in current}
    if repeated := next((fact for fact in current if _repeats(statement, fact, effect[fact.id])), None):
        return _merge(connection, scope, repeated, statement, source)

    replaced, is_bare = _replaced(statement, source.at, current, effect), statement.topic == "last"
    name = source.id or "f" + secrets.token_hex(4)
    topic = next((fact.topic for fact in replaced if fact.topic), facts.new_topic(statement.topic, name))
    for fact in replaced:
        if fact.made_at <= source.at:
            facts.end(connection, scope, fact, source.at, topic)
    if statement.only_ends or (is_bare and not replaced and source.origin == HEARD):
        return None
    fact = Fact(
        id=name,
        text=statement.text,
        topic=topic,
        value=statement.value,
        confidence=_confidence(source),
        origin=source.origin,
        session_id=source.session_id,
        event_id=source.event_id,
        made_at=source.at,
        used_at=source.at,
        # An old conversation that is added late is history from the start.
        ended_at=min((each.made_at for each in replaced if each.made_at > source.at), default=None),
        metadata=source.metadata | ({facts.BARE_CORRECTION: True} if is_bare else {}),
    )
    facts.remove(connection, scope, [source.id] if source.id else [])
    facts.insert(connection, scope, fact)
    return fact


def superseded(arrived: Sequence[Fact], present: Sequence[Fact], reader: FactReader) -> list[tuple[Fact, Fact]]:
    """Pairs of an older fact and the newer that replaces it, one from each side."""

    @cache
    def kind(text: str) -> str:
        return reader.read_fact(text).topic

    known, found = {fact.id for fact in present}, []
    for new in (each for each in arrived if not each.ended_at and each.id not in known):
        rivals = [each for each in present if not each.ended_at and each.topic != new.topic]
        rivals.sort(key=lambda each: kind(each.text) == kind(new.text))
        for rival in rivals[-_MOST_RIVALS:]:
            older, newer = sorted((rival, new), key=lambda each: each.made_at)
            found += [(older, newer)] if reader.compare(older.text, newer.text).replaces >= SURE else []
    return found


def _replaced(statement: Statement, at: float, current: list[Fact], effect: dict[str, Comparison]) -> list[Fact]:
    """On less than certainty, only what is put as a change ends a fact, and only one."""
    ranked = sorted(current, key=lambda fact: -effect[fact.id].replaces)
    if statement.points_back and current:
        last = max(fact.used_at for fact in current)
        return [fact for fact in ranked if fact.used_at == last > at - _JUST_NOW_SECONDS][:1]
    sure = [fact for fact in ranked if effect[fact.id].replaces >= SURE]
    likely = [fact for fact in ranked if effect[fact.id].replaces >= LIKELY]
    if not statement.is_change:  # the same sentence with "never" for "always" needs no cue
        return sure or [fact for fact in likely if _contradict(fact.text, statement.text)][:1]
    named = [fact for fact in ranked if statement.ends and _wording(statement.ends) == _wording(fact.value)]
    subject = _subject(statement.text, statement.value)
    alike = [fact for fact in ranked if fact.kind == statement.topic and _subject(fact.text, fact.value) == subject]
    return sure or (named or likely or alike)[:1]


def _contradict(*texts: str) -> bool:
    first, second = (set(_wording(each)) for each in texts)
    return "never" in first ^ second and len(first ^ second) <= 2


def _subject(text: str, value: str) -> set[str]:
    return set(words.terms(text)) - set(words.terms(value)) - {"now"}


def _repeats(statement: Statement, fact: Fact, effect: Comparison) -> bool:
    if statement.only_ends:
        return False
    is_same_value = bool(fact.value) and _wording(statement.value) == _wording(fact.value)
    is_same_text = statement.text == fact.text or _wording(statement.text) in filter(None, map(_wording, fact.wordings))
    return is_same_text or (is_same_value and effect.repeats >= LIKELY)


def _merge(connection: Connection, scope: Scope, fact: Fact, statement: Statement, source: Source) -> Fact:
    merged = replace(
        sources.with_another(fact, Telling(source.session_id, source.event_id, statement.text)),
        confidence=max(_confidence(source), fact.confidence),
        origin=source.origin if _confidence(source) > fact.confidence else fact.origin,
        used_at=max(source.at, fact.used_at),
    )
    facts.remove(connection, scope, [fact.id])
    facts.insert(connection, scope, merged)
    return merged


def _confidence(source: Source) -> float:
    return _HEARD_CONFIDENCE if source.origin == HEARD else 1.0


def _wording(text: str) -> list[str]:
    """Whatever the case and the punctuation. C++ is not C#."""
    return re.findall(r"\w+[+#]*", text.casefold())
