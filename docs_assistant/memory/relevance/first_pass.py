"""Features that are cheap enough to compute for every episode: from the indexes and the stored traits."""

import re
from collections.abc import Callable

import numpy as np

from docs_assistant.memory.relevance.evidence import Evidence, rarities
from docs_assistant.memory.relevance.search import spoken_by
from docs_assistant.memory.relevance.timeline import REACH, Column, Features

Feature = Callable[[Evidence], Column]

ASKS_WHEN = re.compile(r"(?i)\W*(when|how long)\b")
_DAY = 86_400


def _conversation_words(found: Evidence) -> Column:
    """BM25, with each conversation as one text."""
    scores = rarities(found.mentions) * found.scale @ (found.mentions / (found.mentions + 1))
    return np.asarray(scores[found.line.conversation])


def _near_period(found: Evidence, days: int, *, after: bool) -> Column:
    """Falls off over so many days. Events are planned beforehand, and told of afterwards."""
    if not (period := found.search.period):
        return np.zeros(found.line.size, bool)
    distance = found.line.traits["at"] - period.end if after else period.start - found.line.traits["at"]
    return np.asarray((distance >= 0) / (1 + np.abs(distance) / (days * _DAY)))


_BY_WORDS: dict[str, Feature] = {
    "words": lambda found: found.words,
    "words_in_question_before": lambda found: found.line.question_before(found.words),
    "words_here_or_before": lambda found: found.weighed(found.holds | found.line.neighbour(found.holds, -1)),
    "words_nearby": lambda found: found.weighed(found.line.best_within(found.holds, REACH)),
    "words_in_conversation": _conversation_words,
    # Who and when
    "by_named_speaker": lambda found: spoken_by(found.line, found.search.speakers),
    "by_first_named_speaker": lambda found: spoken_by(found.line, found.search.speakers[:1]),
    "in_period": lambda found: found.search.in_period(found.line),
    "week_after_period": lambda found: _near_period(found, 7, after=True),
    "week_before_period": lambda found: _near_period(found, 7, after=False),
    "time_for_when": lambda found: found.line.traits["names_time"] & bool(ASKS_WHEN.match(found.search.query)),
    # Of the message
    "length": lambda found: found.line.log_length,
    "opens": lambda found: found.line.turns == 0,
    "ends_asking": lambda found: found.line.traits["ends_asking"],
    "follows_question": lambda found: found.line.neighbour(found.line.traits["asks"], -1),
    "names_time": lambda found: found.line.traits["names_time"],
}
_BY_MEANING: dict[str, Feature] = {
    "meaning": lambda found: found.similarity,
    "meaning_of_question_before": lambda found: found.line.question_before(found.similarity),
    "meaning_after": lambda found: found.line.neighbour(found.similarity, 1),
    "meaning_two_before": lambda found: found.line.neighbour(found.similarity, -2),
    "meaning_two_after": lambda found: found.line.neighbour(found.similarity, 2),
    "best_meaning_in_conversation": lambda found: found.line.best_in_conversation(found.similarity),
}


def features(found: Evidence) -> Features:
    return {name: feature(found) for name, feature in (_BY_WORDS | (_BY_MEANING if found.meaning else {})).items()}
