"""From an `Answer` to the words of a reply. No decision rests on them, so any sentence here may be reworded."""

from docs_assistant.records.answer import Answer, Citation, Excerpt, Forgotten, Outdated, Recollection
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.text.shortening import abridged, fitted
from docs_assistant.text.strings import counted, identifier, listed

MAX_REPLY_WORDS = 79
MAX_SCREEN_WORDS = 200
_HEADING_WORDS = 12
_QUESTION_WORDS = 24
_OPENING_WORDS = 12

_WHICH_VERSION = "Which {product} version do you run? The answer differs between {choices}."
SENTENCES: dict[str, str] = {
    # Whole replies, and the leads of quotations, by reason
    Reason.GOOD_MATCH: "",
    Reason.OTHER_VERSION: "",
    Reason.WEAK_MATCH: "This comes closest:",
    Reason.STILL_READING: "I am still reading the docs, so ask again soon. The closest so far:",
    Reason.CONTINUED: "",
    Reason.NEXT_BEST: "This comes next:",
    Reason.NOTHING_MORE: "I have nothing more on that. Try other words, or `docs-assistant search`.",
    Reason.NEVER_MENTIONED: "The docs never mention {missing}. Closest:",
    Reason.NO_MATCH: "I found nothing on that in the {product} docs.",
    Reason.VERSION_MATTERS: _WHICH_VERSION,
    Reason.VERSION_AWAITED: _WHICH_VERSION,
    Reason.VERSION_SAVED: "Noted: you run {product} {version}.",
    Reason.VERSION_RECALLED: "You told me that you run {product} {version}.",
    Reason.NO_VERSION_SAVED: "I don't know which {product} version you run. Tell me, and I will keep it.",
    Reason.NO_VERSIONS: "The {product} docs do not tell versions apart, so I keep none for you.",
    Reason.VERSION_IS_STATE: "Your version is state: `docs-assistant state unset user:{slug}_version` removes it.",
    Reason.NOT_REMEMBERED: "I found nothing about that in our earlier conversations.",
    Reason.NEVER_TOLD: "You have not told me that, and the docs do not say.",
    Reason.STATEMENT: "Noted.",
    Reason.STATEMENT_NOT_KEPT: "Noted, for this session.",
    Reason.SMALL_TALK: "Ask me anything about {product}.",
    Reason.FACT_SAVED: "I will remember that.",
    Reason.FORGOTTEN: "Forgotten: {facts} and {messages}. That text is also blanked in your stored sessions.",
    Reason.NOTHING_TO_FORGET: (
        "I found nothing like that in memory. `docs-assistant memory list` and `state show` list what I keep."
    ),
    Reason.NO_LASTING_MEMORY: (
        "Memory does not last in this run. `docs-assistant memory forget` reaches what is stored."
    ),
    # Around a quotation; the version notes go by their kind
    "for_versions": "For {product} {versions}:",
    "for_versions_after_lead": "{lead}, for {product} {versions}:",
    "added_later": "This was added in {product} {versions}, which is newer than your {version}.",
    "removed": "This was removed in {product} {versions}, and you run {version}.",
    "only_newer": "The docs have this only for {product} {versions}, newer than your {version}:",
    "only_other": "The docs have this only for {product} {versions}, not your {version}:",
    "too_long": "The example there is too long to quote whole.",
    "source": "Source:",
    "nothing_read_yet": "I am still reading the docs, and have found nothing so far. Ask again soon.",
    # Only in the text view
    "closest": "These come closest:",
    "seems_missing": "The docs may not cover this. These come closest:",
    "also": "Also:",
    "only_for": "for {versions}",
    "opening_one": "`docs-assistant show N` opens one in full.",
    # From memory; the causes of an outdated answer go by their kind
    "fact": "You told me on {on}: “{said}”.",
    "on_date": "On {on}",
    "in_this_session": "Earlier in this session",
    "asked": "{when} you asked: “{said}”",
    "said": "{when} you said: “{said}”",
    "answered": "I answered:",
    "outdated": "My answer of {on} is out of date: {because}. The docs now say:",
    "version_changed": "you ran {then} then, and run {now} now",
    "unknown_version": "an unknown version",
    "page_changed": "{page} has changed since",
    "page_gone": "{page} is gone",
    "not_looked_up": "Ask the question again to see.",
}


def render(answer: Answer) -> str:
    """In Markdown. A reply of our own wording has at most `MAX_REPLY_WORDS` words."""
    if answer.text:
        return answer.text
    if answer.outdated:
        return _outdated(answer.outdated, answer.recollections[0])
    if answer.reason is Reason.FACT_RECALLED:
        facts = [SENTENCES["fact"].format(on=each.on, said=each.said.rstrip(".")) for each in answer.recollections]
        return fitted("\n\n".join(facts), MAX_REPLY_WORDS)
    if answer.recollections:
        return _conversation(answer, answer.recollections[0])
    if answer.excerpts:
        pieces = [text for each in answer.excerpts for text in (each.label and f"**{each.label}**", _quotation(each))]
        return _paragraphs(_opening(answer), *pieces, _source_line(answer))
    return SENTENCES["nothing_read_yet"] if answer.reason is Reason.STILL_READING else _sentence(answer)


def screen(answer: Answer) -> str:
    """What a person is shown: the reply, with the runners-up in short. Where none is sure, they stand as equals."""
    if not answer.listed:
        return render(answer)
    numbers = {each.passage: number for number, each in enumerate(answer.sources, 1)}
    entries = [_numbered(numbers[each.citation.passage], each) for each in answer.listed]
    if answer.status is Status.ANSWERED:
        reply, others = (
            render(answer.but(excerpts=answer.listed[: len(answer.excerpts)])),
            entries[len(answer.excerpts) :],
        )
        return _paragraphs(reply, SENTENCES["also"], *others) if others else reply
    lead = SENTENCES["seems_missing" if answer.docs_gap else "closest"] if answer.reason is Reason.WEAK_MATCH else None
    return _paragraphs(_opening(answer, lead), *entries, SENTENCES["opening_one"])


def named_source(number: int, source: Citation) -> str:
    """The text view's line for a source that it does not quote."""
    lead = f"  {SENTENCES['also'].removesuffix(':')} [{number}]:" if number > 1 else SENTENCES["source"]
    return f"{lead} {source.page}:{source.line}  {abridged(source.heading, _HEADING_WORDS)}"


def words_around_quotation(answer: Answer) -> int:
    """How much of a reply's length is not left for the docs' own words."""
    return len(f"{_opening(answer)} {answer.excerpts[0].label} {_source_line(answer)}".split())


def why_outdated(outdated: Outdated) -> str:
    now = outdated.version_now or SENTENCES["unknown_version"]
    return SENTENCES[outdated.kind].format(page=outdated.page, then=outdated.version_then, now=now)


def docs_now(outdated: Outdated) -> str:
    return render(outdated.current) if outdated.current else SENTENCES["not_looked_up"]


def _sentence(answer: Answer) -> str:
    forgotten = answer.forgotten or Forgotten(facts=0, messages=0, other_sessions=0)
    return SENTENCES[answer.reason].format(
        product=answer.product,
        slug=identifier(answer.product),
        version=answer.user_version,
        choices=listed(answer.pending.choices if answer.pending else ()),
        missing=listed([f"“{word}”" for word in answer.missing_words], "or"),
        facts=counted(forgotten.facts, "fact"),
        messages=counted(forgotten.messages, "message"),
    )


def _opening(answer: Answer, lead: str | None = None) -> str:
    lead, note = lead or _sentence(answer), answer.version_note
    if not note:
        return lead
    values = {"product": answer.product, "version": answer.version, "versions": listed(note.versions)}
    if lead and note.kind == "for_versions":
        return SENTENCES["for_versions_after_lead"].format(lead=lead.removesuffix(":"), **values)
    return f"{lead} {SENTENCES[note.kind].format(**values)}".strip()


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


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


def _conversation(answer: Answer, recollection: Recollection) -> str:
    when = SENTENCES["on_date" if recollection.on else "in_this_session"].format(on=recollection.on)
    said = abridged(recollection.said, _QUESTION_WORDS if recollection.reply else MAX_REPLY_WORDS - _OPENING_WORDS)
    opening = SENTENCES["asked" if recollection.was_question else "said"].format(when=when, said=said) if said else when
    if not recollection.reply:
        return opening
    return _introduced(f"{opening} {SENTENCES['answered']}", recollection.reply, answer)


def _outdated(outdated: Outdated, recollection: Recollection) -> str:
    opening = SENTENCES["outdated"].format(on=recollection.on, because=why_outdated(outdated))
    return _introduced(opening, docs_now(outdated), outdated.current)


def _introduced(opening: str, reply: str, cited_by: Answer | None) -> str:
    """Another reply after an opening, cut to fit. What names its pages is kept."""
    pages = [f"{each.page}:" for each in cited_by.citations] if cited_by else []
    return f"{opening}\n\n{fitted(reply, MAX_REPLY_WORDS - len(opening.split()), pages)}"
