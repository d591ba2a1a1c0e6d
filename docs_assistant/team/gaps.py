"""What people asked and the docs did not answer, grouped for whoever owns the docs."""

import asyncio
from collections import Counter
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
    """Each question joins the first group whose first question has much the same words or meaning."""
    texts, encoder = list(dict.fromkeys(each.question for each in asked)), embeddings.encoder()
    vectors = dict(zip(texts, encoder.embed(texts) if encoder else np.zeros((len(texts), 1)), strict=True))
    terms = {text: set(words.terms(text)) or {text} for text in texts}

    def is_alike(one: Gap, other: Gap) -> bool:
        overlap = len(terms[one.question] & terms[other.question]) / len(terms[one.question] | terms[other.question])
        is_same = overlap >= _SAME_WORDS or float(vectors[one.question] @ vectors[other.question]) >= _SAME_MEANING
        return is_same and one.product == other.product

    groups: list[list[Gap]] = []
    for gap in asked:
        if group := next((group for group in groups if is_alike(group[0], gap)), None):
            group.append(gap)
        else:
            groups.append([gap])
    return groups


def _summary(group: list[Gap]) -> GapGroup:
    commonest, *others = [question for question, _ in Counter(each.question for each in group).most_common()]
    closest = Counter(each.closest_page for each in group).most_common(1)[0][0]
    return GapGroup(commonest, len(group), group[0].product, closest, others[:_OTHER_WORDINGS])
