"""Taking one user's memory out of a database and putting it into one, with nothing lost on the way."""

from dataclasses import dataclass, field

from sqlalchemy import Connection

from docs_assistant.memory import episodes, facts, scopes, summaries
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.facts import Fact
from docs_assistant.text.masking import mask


@dataclass
class Bundle:
    """What one app remembers of one user."""

    facts: list[Fact] = field(default_factory=list)
    episodes: list[Episode] = field(default_factory=list)
    summaries: dict[str, str] = field(default_factory=dict)
    """Those that a chat model wrote, by session. The others are extracted again."""

    @property
    def ids(self) -> set[str]:
        return {each.id for each in self.facts} | {each.id for each in self.episodes}


def gather(connection: Connection, app: str, user: str) -> Bundle:
    if not (scope := scopes.find(connection, app, user)):
        return Bundle()
    written = {name: text for name, (text, by_model) in summaries.of_scope(connection, scope).items() if by_model}
    return Bundle(
        facts.every(connection, scope, history=True), [each for _, each in episodes.every(connection, scope)], written
    )


def restore(connection: Connection, app: str, user: str, bundle: Bundle) -> int:
    """Add what is not there yet. Importing is deliberate, so it also brings back what was forgotten."""
    scope = scopes.claim(connection, app, user)
    present = {each.id for _, each in episodes.every(connection, scope)}
    fresh = list({each.id: episodes.cleaned(each) for each in bundle.episodes if each.id not in present}.values())
    episodes.add(connection, scope, fresh)
    for session_id, summary in bundle.summaries.items():
        summaries.store(connection, scope, session_id, mask(summary), by_model=True)
    added = sum(facts.insert(connection, scope, fact) for fact in bundle.facts)
    facts.end_superseded(connection, scope)
    return len(fresh) + added
