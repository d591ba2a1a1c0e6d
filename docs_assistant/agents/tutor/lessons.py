"""Which passages teach a topic. A beginner gets them from the guides, where those cover it."""

import asyncio
import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from docs_assistant.agents.docs import offering
from docs_assistant.agents.turn import Turn
from docs_assistant.agents.tutor.learner import LEVELS, level_of
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.library.retrieval.candidates import Candidate
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.records.reasons import Reason
from docs_assistant.text import words

# What docs sites call their kinds of page, in a path or a title.
_INTERNALS = r"internals?|design|architecture|dev.guide|development|contributing|hacking|rfcs?"
# How many times as apt each other kind is for a beginner. The first that fits counts. The numbers are set by hand.
_KINDS = (
    (r"references?|api|specs?|specifications?|advanced|benchmarks?|deprecations?|migration|upgrading|faq", 1 / 8),
    (r"tutorials?|get(ting)?.started|quick.?starts?|intro(duction)?|basics?|first.steps", 8),
    (r"guides?|how.?tos?|usage", 3),
)
_CLOSE = 3  # in scores: a twentieth as likely as the best
_MOST = 8


@dataclass(frozen=True)
class Material:
    library: Library
    version: str | None
    candidates: list[Candidate]
    """The most apt first."""
    passages: list[Passage]
    """Those close to the best, then the rest of its page."""

    def offered(self, room: int, besides: Collection[Passage] = ()) -> list[dict[str, Any]]:
        """For a chat model."""
        others = [each for each in self.candidates if each.passage not in besides]
        return offering.offered(others, self.library, self.version, room)


async def docs_of(turn: Turn, topic: str = "") -> tuple[Library, str | None]:
    """The docs that the topic is of, and the version that the learner gave the docs agent."""
    docs, asker = turn.resources.docs, await turn.resources.asker(turn.user)
    await asyncio.to_thread(docs.refresh, topic)
    picks = await asyncio.to_thread(docs.choose, Question(topic), asker) if topic else docs.by_leanings(asker)
    return picks[0].library, asker.version_of(picks[0].library)


async def find(turn: Turn, topic: str) -> Material:
    is_for_beginner = level_of(turn.state) == LEVELS[0]
    return await asyncio.to_thread(_material, *await docs_of(turn, topic), topic, is_for_beginner=is_for_beginner)


def _material(library: Library, version: str | None, topic: str, *, is_for_beginner: bool) -> Material:
    """This blocks."""
    finding = library.consult(Question(topic), version, offering.CANDIDATES)
    if finding.reason is Reason.NO_MATCH or not finding.candidates:
        return Material(library, version, [], [])

    def aptness(candidate: Candidate) -> float:
        return candidate.score + (math.log(_for_beginners(candidate.passage)) if is_for_beginner else 0)

    ranked = sorted(finding.candidates, key=aptness, reverse=True)
    for_users = [each for each in ranked if not (each.passage.is_history or _is_of_kind(each.passage, _INTERNALS))]
    if is_for_beginner and any(_is_about(topic, each.passage) for each in for_users):
        ranked = for_users
    close = [each.passage for each in ranked if aptness(each) > aptness(ranked[0]) - _CLOSE]
    page = [each for each in library.passages_of(close[0].page) if library.versions.allows(each.scope, version)]
    nearby = sorted(page, key=lambda each: abs(each.line - close[0].line))
    return Material(library, version, ranked, list(dict.fromkeys(close + nearby))[:_MOST])


def _for_beginners(passage: Passage) -> float:
    return next((factor for names, factor in _KINDS if _is_of_kind(passage, names)), 1)


def _is_of_kind(passage: Passage, names: str) -> bool:
    place = f"{passage.host} {passage.heading.partition(' > ')[0]}".lower()
    return bool(re.search(rf"(?<![a-z])(?:{names})(?![a-z])", place))


def _is_about(topic: str, passage: Passage) -> bool:
    return set(words.terms(topic)) <= set(words.terms(f"{passage.heading} {passage.text}"))
