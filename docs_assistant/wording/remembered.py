"""Replies from memory."""

from itertools import accumulate

from docs_assistant.records.answer import Answer, Recollection
from docs_assistant.records.reasons import Reason
from docs_assistant.text.shortening import abridged, fitted
from docs_assistant.wording.sentences import (
    HEADING_WORDS,
    LISTED_WORDS,
    MAX_REPLY_WORDS,
    OPENING_WORDS,
    QUESTION_WORDS,
    SENTENCES,
)


def from_memory(answer: Answer, room: int) -> str:
    first = answer.recollections[0]
    match answer.reason:
        case Reason.FACT_RECALLED:
            lines = [_told("fact", each, abridged(each.said, room - OPENING_WORDS)) for each in answer.recollections]
            return "\n\n".join(_as_many_as_fit(lines, answer.left_out, room))
        case Reason.NEAR_MISS:
            hint = abridged(first.hint, 2 * QUESTION_WORDS)
            return f"{SENTENCES['near_miss']} {_told('nearest' if hint else 'nearest_unquoted', first, hint)}"
        case Reason.UNSURE_RECALL:
            reason = Reason.CONVERSATION_RECALLED if first.was_question else Reason.FACT_RECALLED
            return introduced(SENTENCES["perhaps"], from_memory(answer.but(reason=reason), room), answer)
        case Reason.NOTE_RECALLED:
            title = abridged(first.said, HEADING_WORDS)
            opening = SENTENCES["shared_note" if first.byline else "note"]
            return introduced(opening.format(title=title, on=first.on, by=first.byline), first.reply, None)
        case Reason.DIGEST:
            return "\n".join(_as_many_as_fit([SENTENCES["digest"], *_digested(answer)], answer.left_out, room))
    return _conversation(answer, first)


def _told(sentence: str, recollection: Recollection, said: str) -> str:
    when = SENTENCES["told_on" if recollection.on else "told_here"].format(on=recollection.on)
    return SENTENCES[sentence].format(when=when, said=said.rstrip("."))


def _digested(answer: Answer) -> list[str]:
    """A date stands only where it changes."""
    dates = ["", *(each.on for each in answer.recollections)]
    return [
        f"- {f'{each.on}: ' if each.on not in ('', before) else ''}“{abridged(each.said, LISTED_WORDS)}”"
        + (f" ({each.page})" if each.page else "")
        for each, before in zip(answer.recollections, dates, strict=False)
    ]


def _as_many_as_fit(lines: list[str], left_out: int, room: int) -> list[str]:
    room -= len(SENTENCES["further"].split())
    fitting = max(sum(size <= room for size in accumulate(len(each.split()) for each in lines)), 1)
    left_out += len(lines) - fitting
    return lines[:fitting] + ([SENTENCES["further"].format(count=left_out)] if left_out else [])


def _conversation(answer: Answer, recollection: Recollection) -> str:
    when = SENTENCES["on_date" if recollection.on else "in_this_session"].format(on=recollection.on)
    said = abridged(recollection.said, QUESTION_WORDS if recollection.reply else MAX_REPLY_WORDS - OPENING_WORDS)
    opening = SENTENCES["asked" if recollection.was_question else "said"].format(when=when, said=said) if said else when
    if not recollection.reply:
        return opening
    return introduced(f"{opening} {SENTENCES['answered']}", recollection.reply, answer)


def introduced(opening: str, reply: str, cited_by: Answer | None) -> str:
    """Another reply after an opening, cut to fit. What names its pages is kept."""
    pages = [f"{each.page}:" for each in cited_by.citations] if cited_by else []
    return f"{opening}\n\n{fitted(reply, MAX_REPLY_WORDS - len(opening.split()), pages)}"
