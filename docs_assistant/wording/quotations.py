"""Replies that quote the docs: the sentence that leads them, the excerpts, and the lines that name their sources."""

from docs_assistant.records.answer import Answer, Citation, Excerpt
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.text.shortening import abridged
from docs_assistant.text.strings import identifier, listed
from docs_assistant.wording.places import linked, place
from docs_assistant.wording.sentences import (
    HEADING_WORDS,
    SENTENCES,
    paragraphs,
)

_MOST_PRODUCTS_NAMED = 4


def sentence_for(answer: Answer) -> str:
    own_version = [f"{answer.product} {answer.user_version}"] if answer.user_version else []
    variants = {
        Reason.VERSION_SAVED: answer.version and "nearest_docs",
        Reason.NOTHING_MORE: answer.compared and "all_changes",
    }
    return SENTENCES[variants.get(answer.reason) or answer.reason].format(
        product=_in_short(answer.products) or answer.product,
        slug=identifier(answer.product),
        versions=listed([*own_version, *answer.further_versions]),
        compared=answer.compared,
        choices=listed(answer.pending.choices if answer.pending else ()),
        missing=listed([f"“{word}”" for word in answer.missing_words], "or"),
        asked=answer.version,
        offered=answer.pending.offered if answer.pending else "",
    )


def quoting(answer: Answer, *, with_link: bool = False) -> str:
    pieces = [text for each in answer.excerpts for text in (each.label and f"**{each.label}**", _quotation(each))]
    source = linked(_source_line(answer), answer.citations[0]) if with_link else _source_line(answer)
    return paragraphs(_opening(answer), *pieces, source)


def side_by_side(answer: Answer, rival: Answer, *, in_full: bool = False) -> str:
    halves = (
        each.but(reason=Reason.GOOD_MATCH, rival=None, excerpts=each.listed if in_full else each.excerpts)
        for each in (answer, rival)
    )
    labelled = (f"## {each.product}\n\n{quoting(each, with_link=in_full)}" for each in halves)
    return paragraphs(SENTENCES[answer.reason if answer.status is Status.ANSWERED else "either_product"], *labelled)


def with_list(answer: Answer) -> str:
    numbers = {each.passage: number for number, each in enumerate(answer.sources, 1)}
    entries = [_numbered(numbers[each.citation.passage], each) for each in answer.listed]
    if answer.status is Status.ANSWERED:
        reply, others = (
            quoting(answer.but(excerpts=answer.listed[: len(answer.excerpts)]), with_link=True),
            entries[len(answer.excerpts) :],
        )
        return paragraphs(reply, SENTENCES["also"], *others) if others else reply
    seems_missing = answer.docs_gap and not answer.feedback
    lead = SENTENCES["seems_missing" if seems_missing else "closest"] if answer.reason is Reason.WEAK_MATCH else None
    return paragraphs(_opening(answer, lead), *entries, SENTENCES["opening_one"])


def named_source(number: int, source: Citation) -> str:
    """The text view's line for a source that it does not quote."""
    lead = f"  {SENTENCES['also'].removesuffix(':')} [{number}]:" if number > 1 else SENTENCES["source"]
    return f"{lead} {place(source)}  {abridged(source.heading, HEADING_WORDS)}"


def source_lines(answer: Answer) -> list[str]:
    """What the text view puts under a chat model's reply. What it does not cite is not called a source."""
    places = [
        linked(f"  [{number}] {place(each)}  {abridged(each.heading, HEADING_WORDS)}", each)
        for number, each in enumerate(answer.sources, 1)
    ]
    return ["", SENTENCES["sources" if answer.citations else "not_cited"], *places] if places else []


def words_around_quotation(answer: Answer) -> int:
    """How much of a reply's length is not left for the docs' own words."""
    return len(f"{_opening(answer)} {answer.excerpts[0].label} {_source_line(answer)}".split())


def _opening(answer: Answer, lead: str | None = None) -> str:
    lead, note = lead or sentence_for(answer), answer.version_note
    if not note:
        return lead
    values = {"product": answer.product, "version": answer.version, "versions": listed(note.versions)}
    if lead and note.kind == "for_versions":
        return SENTENCES["for_versions_after_lead"].format(lead=lead.removesuffix(":"), **values)
    return f"{lead} {SENTENCES[note.kind].format(**values)}".strip()


def _in_short(products: tuple[str, ...]) -> str:
    if len(products) <= _MOST_PRODUCTS_NAMED + 1:
        return listed(products)
    others = SENTENCES["other_products"].format(count=len(products) - _MOST_PRODUCTS_NAMED)
    return listed([*products[:_MOST_PRODUCTS_NAMED], others])


def _quotation(excerpt: Excerpt) -> str:
    return excerpt.text or SENTENCES["too_long"]


def _source_line(answer: Answer) -> str:
    """All excerpts are from one page."""
    first, *others = (each.citation for each in answer.excerpts)
    return f"{SENTENCES['source']} {place(first, *(each.line for each in others))}"


def _numbered(number: int, excerpt: Excerpt) -> str:
    versions = f", {SENTENCES['only_for'].format(versions=listed(excerpt.versions))}" if excerpt.versions else ""
    title = linked(f"**[{number}] {excerpt.label}** ({place(excerpt.citation)}{versions})", excerpt.citation)
    return f"{title}\n{_quotation(excerpt)}"
