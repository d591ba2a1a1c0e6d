"""Searching the sets that a question may be for. Where two products answer it about as well, the reply has both."""

import re
from collections.abc import Sequence
from dataclasses import replace

from docs_assistant import wording
from docs_assistant.agents.docs import excerpting, lookups
from docs_assistant.agents.docs.lookups import Search
from docs_assistant.library.collection import Asker, Pick
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.records.answer import Answer
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.records.statement import LIKELY
from docs_assistant.text.product_names import name_pattern
from docs_assistant.text.version_numbers import NUMBER

_ABOUT_AS_LIKELY = 1 / 5
_WORTH_OFFERING = 1 / 30
"""Of the first set's chance: from which a second is quoted too, and from which a chat model gets its passages."""
_FRAME_WORDS = 8


def search(
    picks: Sequence[Pick], question: Question, version: str | None, asker: Asker, *, for_chat_model: bool = False
) -> Search:
    """`version` is for the first pick, and may be as someone typed it. The others go by the asker's own."""
    first, *others = picks
    if first.is_asked_beside:  # neither's docs know the other's name
        question = replace(question, text=_without_names(question.text, first.library, others[0].library))
    found = lookups.search(first.library, question, version, for_chat_model=for_chat_model)
    if for_chat_model:
        rivals = (
            lookups.search(each.library, question, asker.version_of(each.library), for_chat_model=True)
            for each in others
            if each.chance >= _WORTH_OFFERING * first.chance
        )
        return replace(found, rivals=tuple(each for each in rivals if each.shown))
    if others and others[0].chance >= _ABOUT_AS_LIKELY * first.chance:
        own = _half(first.library, question, found.answer.version)
        other = _half(others[0].library, question, asker.version_of(others[0].library))
        if own and other and (first.is_asked_beside or other.status is Status.ANSWERED or own.status is other.status):
            is_sure = own.reason is other.reason is Reason.GOOD_MATCH
            both = own.but(reason=Reason.TWO_PRODUCTS if is_sure else Reason.WEAK_MATCH, rival=other)
            return replace(found, answer=_as_sure_as(both, first.chance + others[0].chance), is_gap=False)
    return replace(found, answer=_as_sure_as(found.answer, first.chance)) if others else found


def _without_names(text: str, one: Library, other: Library) -> str:
    first, second = (rf"{name_pattern(each.name)}(?: v?{NUMBER})?" for each in (one, other))
    return re.sub(rf"(?i: (?:in|with|for|on))? ?{first}.{{1,12}}?{second}", "", text) or text


def _half(library: Library, question: Question, version: str | None) -> Answer | None:
    """One product's part of a reply, if its docs have something to say. There is no asking for two versions at once."""
    finding = library.consult(question, version)
    if finding.reason is Reason.VERSION_MATTERS:
        finding = library.consult(question, version := library.versions.newest)
    if finding.reason not in (Reason.GOOD_MATCH, Reason.WEAK_MATCH) or finding.is_gap:
        return None
    short, long = (
        excerpting.answer_from(library, finding, version, (most - _FRAME_WORDS) // 2 - len(library.name.split()))[0]
        for most in (wording.MAX_REPLY_WORDS, wording.MAX_SCREEN_WORDS)
    )
    return short.but(listed=long.excerpts, query=question.text)


def _as_sure_as(answer: Answer, chance: float) -> Answer:
    """A reply can be right only if its product is."""
    if chance < LIKELY and answer.reason is Reason.GOOD_MATCH:
        answer = answer.but(reason=Reason.WEAK_MATCH)
    return answer if answer.confidence is None else answer.but(confidence=answer.confidence * chance)
