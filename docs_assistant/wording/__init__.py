"""From an `Answer` to the words of a reply. No decision rests on them, so any sentence here may be reworded."""

from docs_assistant.records.answer import Answer, Citation, Excerpt, Outdated, Recollection
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.text.shortening import abridged, fitted
from docs_assistant.text.strings import identifier, listed
from docs_assistant.wording.besides import asides, forgotten_in_full
from docs_assistant.wording.remembered import from_memory, introduced
from docs_assistant.wording.sentences import (
    HEADING_WORDS,
    MAX_REPLY_WORDS,
    MAX_SCREEN_WORDS,
    SENTENCES,
    paragraphs,
)

__all__ = [
    "MAX_REPLY_WORDS",
    "MAX_SCREEN_WORDS",
    "SENTENCES",
    "asides",
    "docs_now",
    "forgotten_in_full",
    "named_source",
    "render",
    "screen",
    "source_lines",
    "why_outdated",
    "words_around_quotation",
]


def render(answer: Answer) -> str:
    """In Markdown. A reply of our own wording has at most `MAX_REPLY_WORDS` words."""
    besides = asides(answer)
    room = MAX_REPLY_WORDS - len(besides.split())
    reply = _reply(answer, room)
    if besides and len(reply.split()) > room:
        reply = fitted(reply, room, [f"{each.page}:" for each in answer.citations])
    return paragraphs(reply, besides)


def screen(answer: Answer) -> str:
    """What a person is shown: the reply, with the runners-up in short. Where none is sure, they stand as equals."""
    if answer.listed:
        return paragraphs(_with_list(answer), asides(answer))
    if answer.reason is Reason.NEAR_MISS:
        answer = answer.but(recollections=tuple(each.but(hint=each.said) for each in answer.recollections))
    is_a_list = answer.reason in (Reason.FACT_RECALLED, Reason.DIGEST)
    return paragraphs(_reply(answer, MAX_SCREEN_WORDS), asides(answer)) if is_a_list else render(answer)


def _reply(answer: Answer, room: int) -> str:
    if answer.text:
        return answer.text
    if answer.outdated:
        return _outdated(answer.outdated, answer.recollections[0])
    if answer.recollections:
        return from_memory(answer, room)
    if answer.excerpts:
        pieces = [text for each in answer.excerpts for text in (each.label and f"**{each.label}**", _quotation(each))]
        return paragraphs(_opening(answer), *pieces, _source_line(answer))
    return SENTENCES["nothing_read_yet"] if answer.reason is Reason.STILL_READING else _sentence(answer)


def _with_list(answer: Answer) -> str:
    numbers = {each.passage: number for number, each in enumerate(answer.sources, 1)}
    entries = [_numbered(numbers[each.citation.passage], each) for each in answer.listed]
    if answer.status is Status.ANSWERED:
        reply, others = (
            _reply(answer.but(excerpts=answer.listed[: len(answer.excerpts)]), MAX_REPLY_WORDS),
            entries[len(answer.excerpts) :],
        )
        return paragraphs(reply, SENTENCES["also"], *others) if others else reply
    lead = SENTENCES["seems_missing" if answer.docs_gap else "closest"] if answer.reason is Reason.WEAK_MATCH else None
    return paragraphs(_opening(answer, lead), *entries, SENTENCES["opening_one"])


def named_source(number: int, source: Citation) -> str:
    """The text view's line for a source that it does not quote."""
    lead = f"  {SENTENCES['also'].removesuffix(':')} [{number}]:" if number > 1 else SENTENCES["source"]
    return f"{lead} {source.page}:{source.line}  {abridged(source.heading, HEADING_WORDS)}"


def source_lines(answer: Answer) -> list[str]:
    """What the text view puts under a chat model's reply. What it does not cite is not called a source."""
    places = [
        f"  [{number}] {each.page}:{each.line}  {abridged(each.heading, HEADING_WORDS)}"
        for number, each in enumerate(answer.sources, 1)
    ]
    return ["", SENTENCES["sources" if answer.citations else "not_cited"], *places] if places else []


def words_around_quotation(answer: Answer) -> int:
    """How much of a reply's length is not left for the docs' own words."""
    return len(f"{_opening(answer)} {answer.excerpts[0].label} {_source_line(answer)}".split())


def why_outdated(outdated: Outdated) -> str:
    now = outdated.version_now or SENTENCES["unknown_version"]
    return SENTENCES[outdated.kind].format(page=outdated.page, then=outdated.version_then, now=now)


def docs_now(outdated: Outdated) -> str:
    return render(outdated.current) if outdated.current else SENTENCES["not_looked_up"]


def _sentence(answer: Answer) -> str:
    return SENTENCES[answer.reason].format(
        product=answer.product,
        slug=identifier(answer.product),
        version=answer.user_version,
        choices=listed(answer.pending.choices if answer.pending else ()),
        missing=listed([f"“{word}”" for word in answer.missing_words], "or"),
        newest=answer.version,
        offered=answer.pending.offered if answer.pending else "",
    )


def _opening(answer: Answer, lead: str | None = None) -> str:
    lead, note = lead or _sentence(answer), answer.version_note
    if not note:
        return lead
    values = {"product": answer.product, "version": answer.version, "versions": listed(note.versions)}
    if lead and note.kind == "for_versions":
        return SENTENCES["for_versions_after_lead"].format(lead=lead.removesuffix(":"), **values)
    return f"{lead} {SENTENCES[note.kind].format(**values)}".strip()


def _quotation(excerpt: Excerpt) -> str:
    return excerpt.text or SENTENCES["too_long"]


def _source_line(answer: Answer) -> str:
    """All excerpts are from one page."""
    lines = ", ".join(str(each.line) for each in answer.citations)
    return f"{SENTENCES['source']} {answer.citations[0].page}:{lines}"


def _numbered(number: int, excerpt: Excerpt) -> str:
    versions = f", {SENTENCES['only_for'].format(versions=listed(excerpt.versions))}" if excerpt.versions else ""
    place = f"{excerpt.citation.page}:{excerpt.citation.line}{versions}"
    return f"**[{number}] {excerpt.label}** ({place})\n{_quotation(excerpt)}"


def _outdated(outdated: Outdated, recollection: Recollection) -> str:
    opening = SENTENCES["outdated"].format(on=recollection.on, because=why_outdated(outdated))
    return introduced(opening, docs_now(outdated), outdated.current)
