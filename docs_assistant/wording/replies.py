"""Which form an answer takes, as the stored reply and in the text view."""

from docs_assistant.records.answer import Answer, Outdated, Recollection
from docs_assistant.records.reasons import Reason
from docs_assistant.text.shortening import fitted
from docs_assistant.wording import changes, verified
from docs_assistant.wording.besides import asides
from docs_assistant.wording.quotations import quoting, sentence_for, side_by_side, with_list
from docs_assistant.wording.remembered import from_memory, introduced
from docs_assistant.wording.sentences import (
    MAX_REPLY_WORDS,
    MAX_SCREEN_WORDS,
    SENTENCES,
    paragraphs,
)


def render(answer: Answer) -> str:
    """In Markdown. A reply of our own wording has at most `MAX_REPLY_WORDS` words."""
    besides = asides(answer)
    room = MAX_REPLY_WORDS - len(besides.split())
    reply = _reply(answer, room)
    if (besides or answer.rival or answer.further_versions) and len(reply.split()) > room:
        reply = fitted(reply, room, [f"{each.page}:" for each in answer.citations])
    return paragraphs(reply, besides)


def screen(answer: Answer) -> str:
    """What a person is shown: the reply, with the runners-up in short. Where none is sure, they stand as equals."""
    if answer.verified:
        return paragraphs(verified.in_full(answer), asides(answer))
    if answer.listed and answer.compared:
        return paragraphs(changes.listing(sentence_for(answer), answer, answer.listed, with_links=True), asides(answer))
    if answer.rival:
        return paragraphs(side_by_side(answer, answer.rival, in_full=True), asides(answer))
    if answer.listed:
        return paragraphs(with_list(answer), asides(answer))
    if answer.reason is Reason.NEAR_MISS:
        answer = answer.but(recollections=tuple(each.but(hint=each.said) for each in answer.recollections))
    is_a_list = answer.reason in (Reason.FACT_RECALLED, Reason.DIGEST)
    return paragraphs(_reply(answer, MAX_SCREEN_WORDS), asides(answer)) if is_a_list else render(answer)


def why_outdated(outdated: Outdated) -> str:
    now = outdated.version_now or SENTENCES["unknown_version"]
    return SENTENCES[outdated.kind].format(page=outdated.page, then=outdated.version_then, now=now)


def docs_now(outdated: Outdated) -> str:
    return render(outdated.current) if outdated.current else SENTENCES["not_looked_up"]


def _reply(answer: Answer, room: int) -> str:
    if answer.text:
        return answer.text
    if answer.verified:
        return verified.reply(answer, answer.verified, room)
    if answer.outdated:
        return _outdated(answer.outdated, answer.recollections[0])
    if answer.recollections:
        return from_memory(answer, room)
    if answer.rival:
        return side_by_side(answer, answer.rival)
    if answer.excerpts and answer.compared:
        return changes.listing(sentence_for(answer), answer, answer.excerpts)
    if answer.excerpts:
        return quoting(answer)
    return SENTENCES["nothing_read_yet"] if answer.reason is Reason.STILL_READING else sentence_for(answer)


def _outdated(outdated: Outdated, recollection: Recollection) -> str:
    opening = SENTENCES["outdated"].format(on=recollection.on, because=why_outdated(outdated))
    return introduced(opening, docs_now(outdated), outdated.current)
