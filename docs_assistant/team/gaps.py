"""What people asked and got no answer to, or a wrong one, grouped for whoever owns the docs."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.memory.store import Memory
from docs_assistant.records.answer import Citation, Gap
from docs_assistant.team import answers
from docs_assistant.team.answers import Verified
from docs_assistant.team.asked import every_gap
from docs_assistant.text import version_numbers, words
from docs_assistant.text.product_names import is_same

_SAME_WORDS, _SAME_MEANING = 0.6, 0.8
_MOST_SHOWN = 5
_MOST_EMBEDDED = 500


@dataclass(frozen=True)
class GapGroup:
    question: str
    """In its commonest wording."""
    count: int
    product: str
    closest_page: str | None
    also_asked_as: list[str]
    reported: int
    """How many of its askers said that the answer was wrong."""
    given: list[Citation]
    """What those were given."""
    was_verified: bool
    """Whether any was given a verified answer."""
    comments: list[str]


async def most_asked(
    memory: Memory, verified: Sequence[Verified], is_wanted: Callable[[str], object] | None = None
) -> list[GapGroup]:
    """Of all users, the reported ones first. `is_wanted` takes a product's name."""
    asked = [each for each in await memory.read(every_gap) if not is_wanted or is_wanted(each.product)]
    answered = {each.asking for each in asked if not each.question}
    asked = [each for each in asked if each.report or (each.question and each.asking not in answered)]
    asked = await asyncio.to_thread(_still_open, asked, verified, memory.embeddings) if verified else asked
    groups = await asyncio.to_thread(_grouped, asked, memory.embeddings) if asked else []
    return sorted(map(_summary, groups), key=lambda each: (each.reported, each.count), reverse=True)


def _still_open(asked: list[Gap], verified: Sequence[Verified], embeddings: Embeddings) -> list[Gap]:
    """A verified answer closes a gap, but not a report against itself. Beyond the newest few hundred wordings, only
    words are compared."""
    wordings = list(dict.fromkeys((each.product, each.version, each.question) for each in reversed(asked)))
    closing = {}
    for at, (product, version, question) in enumerate(wordings):
        own = [each for each in verified if is_same(each.product, product)]
        own = [
            each for each in own if not (each.version and version) or version_numbers.overlaps(each.version, version)
        ]
        closest = answers.closest(question, own, embeddings.encoder() if at < _MOST_EMBEDDED else None)
        closing[product, version, question] = closest[0].revision if closest and closest[1].is_same else None
    return [
        each
        for each in asked
        if not closing[each.product, each.version, each.question]
        or (each.report and each.report.verified == closing[each.product, each.version, each.question])
    ]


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
    askings = list({each.asking or at: each for at, each in enumerate(group)}.values())
    reports = [each.report for each in group if each.report]
    commonest, *others = [question for question, _ in Counter(each.question for each in askings).most_common()]
    return GapGroup(
        question=commonest,
        count=len(askings),
        product=group[0].product,
        closest_page=Counter(each.closest_page for each in group).most_common(1)[0][0],
        also_asked_as=others[:_MOST_SHOWN],
        reported=sum(bool(each.report) for each in askings),
        given=list({each.given.passage: each.given for each in reports if each.given}.values())[:_MOST_SHOWN],
        was_verified=any(each.verified for each in reports),
        comments=list(dict.fromkeys(each.comment for each in reports if each.comment))[-_MOST_SHOWN:],
    )
