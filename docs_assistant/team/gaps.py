"""What people asked and the docs did not answer, grouped for whoever owns the docs."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from docs_assistant.database import adk
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.memory.store import Memory
from docs_assistant.records import names, stored
from docs_assistant.records.answer import Gap
from docs_assistant.text import words

_SAME_WORDS, _SAME_MEANING = 0.6, 0.8
_OTHER_WORDINGS = 5
_MOST_EMBEDDED = 500


@dataclass(frozen=True)
class GapGroup:
    question: str
    """In its commonest wording."""
    count: int
    product: str
    closest_page: str | None
    also_asked_as: list[str]


async def most_asked(memory: Memory, product: str | None) -> list[GapGroup]:
    """Of all users, and for one product or all."""
    asked = []
    for event in await memory.read(adk.events_mentioning, names.DOCS, stored.GAP_FIELD):
        answer = stored.answer_of(event.metadata, event.state_delta)
        gap = answer.docs_gap if answer and not event.metadata.get(names.OFF_THE_RECORD) else None
        if gap and names.BLANK not in gap.question and product in (None, gap.product):
            asked.append(gap)
    groups = await asyncio.to_thread(_grouped, asked, memory.embeddings) if asked else []
    return [_summary(group) for group in sorted(groups, key=len, reverse=True)]


def _grouped(asked: list[Gap], embeddings: Embeddings) -> list[list[Gap]]:
    """Each question joins the first group whose first question has much the same words. Then the commonest and newest
    groups are joined by meaning, which takes far longer."""
    groups, encoder = _by_words(asked), embeddings.encoder()
    if not encoder:
        return groups
    compared = sorted(sorted(range(len(groups)), key=lambda at: (len(groups[at]), at))[-_MOST_EMBEDDED:])
    vectors = encoder.embed([groups[at][0].question for at in compared])
    products = np.array([groups[at][0].product for at in compared])
    is_alike = (vectors @ vectors.T >= _SAME_MEANING) & (products[:, None] == products)
    for row, at in enumerate(compared):
        for earlier in np.flatnonzero(is_alike[row, :row])[:1]:
            groups[compared[earlier]] += groups[at]
            groups[at], is_alike[:, row] = [], False
    return [group for group in groups if group]


def _by_words(asked: list[Gap]) -> list[list[Gap]]:
    """Alike questions must share one of the rarest few terms of each, so only those are looked up."""
    terms = {each.question: frozenset(words.terms(each.question) or [each.question]) for each in asked}
    frequency = Counter(term for own in terms.values() for term in own)
    groups: list[list[Gap]] = []
    holders: dict[tuple[str, str], list[int]] = defaultdict(list)
    for gap in asked:
        own = terms[gap.question]
        rarest = sorted(own, key=lambda term: (frequency[term], term))[: int(len(own) * (1 - _SAME_WORDS)) + 1]
        for at in sorted({at for term in rarest for at in holders[gap.product, term]}):
            other = terms[groups[at][0].question]
            if len(own & other) / len(own | other) >= _SAME_WORDS:
                groups[at].append(gap)
                break
        else:
            for term in rarest:
                holders[gap.product, term].append(len(groups))
            groups.append([gap])
    return groups


def _summary(group: list[Gap]) -> GapGroup:
    commonest, *others = [question for question, _ in Counter(each.question for each in group).most_common()]
    closest = Counter(each.closest_page for each in group).most_common(1)[0][0]
    return GapGroup(commonest, len(group), group[0].product, closest, others[:_OTHER_WORDINGS])
