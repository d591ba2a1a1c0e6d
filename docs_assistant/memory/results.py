"""What a search of memory returns: the facts that bear on the query, and then the episodes that are still true."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from docs_assistant.memory import facts, recall
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.facts import Fact
from docs_assistant.memory.matching import Match
from docs_assistant.text import words

MAX_QUERY_CHARS = 2000
MAX_RESULTS = 10
_MOST_FACTS_IN_RESULTS = 3


@dataclass(frozen=True)
class Found:
    item: Episode | Fact
    outdated: Sequence[str] = ()
    """What the message says of the user that has since changed."""

    @property
    def at(self) -> float:
        return self.item.made_at if isinstance(self.item, Fact) else self.item.at


def of_episodes(connection: Connection, search: recall.Search, meaning: recall.Meaning | None) -> list[Found]:
    """Best first, without an earlier asking of the query itself, or a statement that has since been replaced."""
    ended = [fact for fact in facts.every(connection, search.scope, history=True) if fact.ended_at]
    found = []
    for episode in recall.rank(connection, search, meaning, 2 * MAX_RESULTS):
        outdated = [fact.text for fact in ended if _says(episode, fact)]
        asks = words.has_question(episode.text[:MAX_QUERY_CHARS])
        is_the_query = asks and words.words(episode.text) == words.words(search.query)
        if not is_the_query and (asks or not outdated):
            found.append(Found(episode, outdated))
    return found


def led_by_facts(found: list[Found], matches: Sequence[Match], now: float) -> list[Found]:
    """A few facts, or more where the episodes leave room. One whose own message is near the top is not repeated."""
    shown = {each.item.event_id for each in found[:_MOST_FACTS_IN_RESULTS]}
    relevant = [match.fact for match in matches if match.is_relevant]
    first = [Found(fact) for fact in relevant if not fact.is_stale(now) and fact.event_id not in shown]
    return [*first[: max(_MOST_FACTS_IN_RESULTS, MAX_RESULTS - len(found))], *found][:MAX_RESULTS]


def _says(episode: Episode, fact: Fact) -> bool:
    return episode.at <= (fact.ended_at or 0) and (
        episode.event_id == fact.event_id or fact.text.lower() in episode.text.lower()
    )
