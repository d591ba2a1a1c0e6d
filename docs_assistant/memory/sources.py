"""Where a fact was stated. It lasts as long as one of those places does, and in the words of those that are left."""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import Connection

from docs_assistant.memory import episodes, facts
from docs_assistant.memory.facts import Fact, Telling
from docs_assistant.memory.scopes import Scope
from docs_assistant.memory.tombstones import Phrases

_MOST_KEPT = 50
_REPEATED = "repeated"
"""All that release 1.0 noted of a fact that was also stated outside its own session."""


def with_another(fact: Fact, telling: Telling) -> Fact:
    if (telling.session_id, telling.text) in [(each.session_id, each.text) for each in fact.tellings]:
        return fact
    by_worth = sorted([*fact.tellings[1:], telling], key=lambda each: not each.session_id)  # an added one stays
    return replace(fact, metadata=fact.metadata | {facts.ALSO_TOLD: [list(each) for each in by_worth[-_MOST_KEPT:]]})


def told_only(fact: Fact, tellings: list[Telling]) -> Fact:
    metadata = {key: value for key, value in fact.metadata.items() if key not in (_REPEATED, facts.ALSO_TOLD)}
    metadata |= {facts.ALSO_TOLD: [list(each) for each in tellings[1:]]} if tellings[1:] else {}
    return replace(fact, **tellings[0]._asdict(), metadata=metadata)


def withdraw(connection: Connection, scope: Scope, session_ids: Collection[str]) -> list[str]:
    """These sessions, whose episodes are gone, state nothing any more. Returns the facts that went with them."""
    gone = []
    for fact in facts.every(connection, scope, history=True):
        tellings = [*fact.tellings, *(_untraced(connection, scope, fact) if _REPEATED in fact.metadata else ())]
        left = [each for each in tellings if each.session_id not in session_ids]
        if left == tellings:
            continue
        facts.remove(connection, scope, [fact.id])
        if left:
            facts.insert(connection, scope, told_only(fact, left))
        else:
            gone.append(fact.id)
    return gone


def _untraced(connection: Connection, scope: Scope, fact: Fact) -> list[Telling]:
    wording = Phrases([fact.value or fact.text])
    found = [
        Telling(each.session_id, each.event_id, fact.text)
        for _, each in episodes.every(connection, scope)
        if each.role == "user" and each.session_id != fact.session_id and wording.occur_in(each.text)
    ]
    is_added = fact.origin != facts.HEARD and (fact.origin != "remember" or not found)
    return [*found[-_MOST_KEPT:], *([Telling("", "", fact.text)] if is_added else [])]
