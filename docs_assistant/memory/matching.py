"""Which facts bear on a text. Words and vectors pick a few, and the fitted network compares each with the text."""

from dataclasses import dataclass, replace

from docs_assistant.memory.facts import Fact
from docs_assistant.records.statement import LIKELY, FactReader
from docs_assistant.text import words
from docs_assistant.text.vocabulary import TALKING_TERMS

MAX_OFFERED = 20
OFFERED_CHARS = 1600
_COMPARED = 8  # each costs a run of the encoder
_PREDECESSORS = 2


@dataclass(frozen=True)
class Match:
    fact: Fact
    texts: tuple[str, ...]
    """Its own, then those of the facts that it replaced. "No wait, it's Ibis" is about whatever they were about."""
    coverage: float
    """The share of the query's words that those account for."""
    relevance: float = 0.0
    """The chance that the query asks for this fact."""
    nearness: float = 0.0
    """The chance that it asks for something like it instead."""

    @property
    def is_relevant(self) -> bool:
        return self.relevance >= LIKELY or self.coverage == 1


def nearest(known: list[Fact], query: str, kind: str, similarity: dict[str, float]) -> list[Match]:
    """The current facts among those `known`, in the order in which they are worth comparing."""
    asked = set(words.terms(query)) - TALKING_TERMS
    history: dict[str, list[str]] = {}
    for fact in reversed(known):
        if fact.ended_at and fact.topic:
            history.setdefault(fact.topic, []).append(fact.text)
    found = []
    for fact in known:
        if not fact.ended_at:
            earlier = history.get(fact.topic, [])
            texts = fact.text, *earlier[: _PREDECESSORS - 1], *earlier[_PREDECESSORS - 1 :][-1:]
            found.append(Match(fact, texts, len(asked & set(words.terms(" ".join(texts)))) / max(len(asked), 1)))

    def promise(match: Match) -> tuple[float, float]:
        return (match.fact.kind == kind) + match.coverage + similarity.get(match.fact.id, 0.0), match.fact.used_at

    return sorted(found, key=promise, reverse=True)


def judged(matches: list[Match], query: str, reader: FactReader) -> list[Match]:
    """The most relevant first, then the most recently used."""
    found = []
    for match in matches[:_COMPARED]:
        best = max(reader.compare(text, query) for text in match.texts)
        found.append(replace(match, relevance=best.meant, nearness=best.near))
    found += matches[_COMPARED:]
    return sorted(found, key=lambda each: (each.is_relevant * (1 + each.relevance), each.fact.used_at), reverse=True)


def compared_with(matches: list[Match]) -> list[tuple[str, str]]:
    """The facts that a statement may repeat or replace: each one's text, and one that says what it is about."""
    return [(each.fact.text, each.texts[-1 if each.fact.is_bare_correction else 0]) for each in matches[:_COMPARED]]


def within_budget(ranked: list[Match]) -> list[Match]:
    chosen: list[Match] = []
    room = OFFERED_CHARS
    for match in ranked:
        if len(chosen) < MAX_OFFERED and len(match.fact.text) <= room:
            chosen.append(match)
            room -= len(match.fact.text)
    return chosen
