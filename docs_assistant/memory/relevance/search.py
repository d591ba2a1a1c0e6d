"""Reading a query: its subject, and the time and the speakers that it names."""

import re
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from docs_assistant.memory import episodes, periods
from docs_assistant.memory.relevance.timeline import Flags, Timeline
from docs_assistant.memory.scopes import Scope
from docs_assistant.text import words
from docs_assistant.text.vocabulary import TALKING_TERMS

_MAX_TERMS = 24
_NEVER_THE_SUBJECT = frozenset(words.terms("ask tell told say said talk discuss mention remember remind earlier"))


@dataclass(frozen=True)
class Search:
    """A query, read against one user's episodes. Its `text` can now be embedded, outside any transaction."""

    scope: Scope
    timeline: Timeline
    query: str
    text: str
    """The query without the time and the speakers that it names."""
    subject: list[str]
    """The terms to look for. "What did we talk about yesterday?" has none."""
    period: periods.Period | None
    speakers: list[str]

    def in_period(self, line: Timeline) -> Flags:
        if not self.period:
            return np.zeros(line.size, bool)
        return np.asarray((line.traits["at"] >= self.period.start) & (line.traits["at"] < self.period.end))


def prepare(connection: Connection, scope: Scope, query: str, now: float) -> Search:
    line = Timeline.of(episodes.traits(connection, scope))
    period = periods.find(query, now, float(line.traits["at"].max()) if line.size else now)
    text = period.rest if period else query
    authors = set(np.unique(line.traits["author"]).tolist()) - {0}
    speakers = [word for word in words.content_words(text) if episodes.author_code(word) in authors]
    for name in speakers:
        text = re.sub(rf"(?i)\b{re.escape(name)}\b('s)?", "", text)
    terms = list(dict.fromkeys(words.terms(text)))[:_MAX_TERMS]
    subject = [] if set(terms) <= TALKING_TERMS else [term for term in terms if term not in _NEVER_THE_SUBJECT]
    return Search(scope, line, query, text, subject, period, speakers)


def spoken_by(line: Timeline, names: list[str]) -> Flags:
    return np.isin(line.traits["author"], [episodes.author_code(name) for name in names])
