"""From an `Answer` to the words of a reply. No decision rests on them, so any sentence here may be reworded."""

from itertools import accumulate

from docs_assistant.records.answer import Answer, Citation, Excerpt, Forgettable, Forgotten, Outdated, Recollection
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.text.shortening import abridged, fitted
from docs_assistant.text.strings import counted, identifier, listed

MAX_REPLY_WORDS = 79
MAX_SCREEN_WORDS = 200
_HEADING_WORDS = 12
_QUESTION_WORDS = 24
_OPENING_WORDS = 12
_LISTED_WORDS = 11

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
    Reason.VERSION_UNSURE: "Do you mean that you run {product} {offered}? Say yes, and I will keep that.",
    Reason.NEWEST_VERSION: "The newest version in the {product} docs is {newest}.",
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
    Reason.PRIVATE: "That sounds private, so I leave it out of memory. Say “remember that …” to have it kept.",
    Reason.FORGOTTEN: "",
    Reason.FORGET_UNSURE: "",
    Reason.NOTHING_TO_FORGET: "",
    Reason.NOT_FORGOTTEN: "All right, nothing is forgotten.",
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
    # After any reply
    "setup": "I looked for that because you told me on {on}: “{said}”.",
    "version_now": "I have changed your saved version from {then} to {now}.",
    "forgot": "Forgotten: {what}.",
    "forgotten_in_full": "Forgetting “{said}”.",
    "also_blanked": "That text is also blanked in your stored sessions.",
    "forgot_nothing": (
        "I found nothing like that in memory. `docs-assistant memory list` and `state show` list what I keep."
    ),
    "own_version": "your {product} version",
    "everything": "everything that I remember of you",
    "confirm_one": "Shall I forget {what}? Say yes or no.",
    "confirm_several": "Which shall I forget? Give numbers, or say yes for all, or no.",
    # Only in the text view
    "closest": "These come closest:",
    "seems_missing": "The docs may not cover this. These come closest:",
    "also": "Also:",
    "only_for": "for {versions}",
    "opening_one": "`docs-assistant show N` opens one in full.",
    # From memory; the causes of an outdated answer go by their kind
    "fact": "You told me {when}: “{said}”.",
    "perhaps": "Perhaps you mean this.",
    "told_on": "on {on}",
    "told_here": "earlier in this session",
    "near_miss": "You have not told me that.",
    "nearest": "The nearest thing that you told me, {when}, may be about something else: “{said}”.",
    "nearest_unquoted": "The nearest thing that you told me, {when}, may be about something else.",
    "note": "Your journal note “{title}”, of {on}:",
    "digest": "We went over these, the latest first:",
    "further": "And {count} more.",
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
    besides = asides(answer)
    room = MAX_REPLY_WORDS - len(besides.split())
    reply = _reply(answer, room)
    if besides and len(reply.split()) > room:
        reply = fitted(reply, room, [f"{each.page}:" for each in answer.citations])
    return _paragraphs(reply, besides)


def asides(answer: Answer) -> str:
    """What ends a reply, whichever model wrote it: the fact that steered it, and what else the turn did."""
    said = []
    if answer.setup:
        said.append(SENTENCES["setup"].format(on=answer.setup.on, said=abridged(answer.setup.said, _LISTED_WORDS)))
    if answer.version_before:
        said.append(SENTENCES["version_now"].format(then=answer.version_before, now=answer.user_version))
    if answer.forgotten:
        said.append(_forgotten(answer.forgotten, answer.product))
    if answer.to_forget:
        said.append(_confirmation(answer.to_forget.items, answer.product))
    return _paragraphs(*said)


def forgotten_in_full(item: Forgettable) -> str:
    return SENTENCES["forgotten_in_full"].format(said=abridged(item.said, MAX_REPLY_WORDS))


def screen(answer: Answer) -> str:
    """What a person is shown: the reply, with the runners-up in short. Where none is sure, they stand as equals."""
    if answer.listed:
        return _paragraphs(_with_list(answer), asides(answer))
    if answer.reason is Reason.NEAR_MISS:
        answer = answer.but(recollections=tuple(each.but(hint=each.said) for each in answer.recollections))
    is_a_list = answer.reason in (Reason.FACT_RECALLED, Reason.DIGEST)
    return _paragraphs(_reply(answer, MAX_SCREEN_WORDS), asides(answer)) if is_a_list else render(answer)


def _reply(answer: Answer, room: int) -> str:
    if answer.text:
        return answer.text
    if answer.outdated:
        return _outdated(answer.outdated, answer.recollections[0])
    if answer.recollections:
        return _from_memory(answer, room)
    if answer.excerpts:
        pieces = [text for each in answer.excerpts for text in (each.label and f"**{each.label}**", _quotation(each))]
        return _paragraphs(_opening(answer), *pieces, _source_line(answer))
    return SENTENCES["nothing_read_yet"] if answer.reason is Reason.STILL_READING else _sentence(answer)


def _with_list(answer: Answer) -> str:
    numbers = {each.passage: number for number, each in enumerate(answer.sources, 1)}
    entries = [_numbered(numbers[each.citation.passage], each) for each in answer.listed]
    if answer.status is Status.ANSWERED:
        reply, others = (
            _reply(answer.but(excerpts=answer.listed[: len(answer.excerpts)]), MAX_REPLY_WORDS),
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


def _from_memory(answer: Answer, room: int) -> str:
    first = answer.recollections[0]
    match answer.reason:
        case Reason.FACT_RECALLED:
            lines = [_told("fact", each, abridged(each.said, room - _OPENING_WORDS)) for each in answer.recollections]
            return "\n\n".join(_as_many_as_fit(lines, answer.left_out, room))
        case Reason.NEAR_MISS:
            hint = abridged(first.hint, 2 * _QUESTION_WORDS)
            return f"{SENTENCES['near_miss']} {_told('nearest' if hint else 'nearest_unquoted', first, hint)}"
        case Reason.UNSURE_RECALL:
            reason = Reason.CONVERSATION_RECALLED if first.was_question else Reason.FACT_RECALLED
            return _introduced(SENTENCES["perhaps"], _from_memory(answer.but(reason=reason), room), answer)
        case Reason.NOTE_RECALLED:
            title = abridged(first.said, _HEADING_WORDS)
            return _introduced(SENTENCES["note"].format(title=title, on=first.on), first.reply, None)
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
        f"- {f'{each.on}: ' if each.on not in ('', before) else ''}“{abridged(each.said, _LISTED_WORDS)}”"
        + (f" ({each.page})" if each.page else "")
        for each, before in zip(answer.recollections, dates, strict=False)
    ]


def _as_many_as_fit(lines: list[str], left_out: int, room: int) -> list[str]:
    room -= len(SENTENCES["further"].split())
    fitting = max(sum(size <= room for size in accumulate(len(each.split()) for each in lines)), 1)
    left_out += len(lines) - fitting
    return lines[:fitting] + ([SENTENCES["further"].format(count=left_out)] if left_out else [])


def _forgotten(forgotten: Forgotten, product: str) -> str:
    counts = [counted(forgotten.facts, "fact"), counted(forgotten.messages, "message")]
    what = [f"“{abridged(each, _LISTED_WORDS)}”" for each in forgotten.named if each != "…"]
    has_text = bool(forgotten.named or forgotten.facts or forgotten.messages)
    what = counts if has_text and len(what) < max(len(forgotten.named), 1) else what
    what += [SENTENCES["own_version"].format(product=product)] if forgotten.version else []
    if not what:
        return SENTENCES["forgot_nothing"]
    return f"{SENTENCES['forgot'].format(what=listed(what))} {SENTENCES['also_blanked'] if has_text else ''}".strip()


def _confirmation(items: tuple[Forgettable, ...], product: str) -> str:
    whole = {"version": SENTENCES["own_version"].format(product=product), "everything": SENTENCES["everything"]}
    named = [whole.get(each.kind) or f"“{abridged(each.said, _LISTED_WORDS)}”" for each in items]
    if len(named) == 1:
        return SENTENCES["confirm_one"].format(what=named[0])
    return "\n".join([SENTENCES["confirm_several"], *(f"{at}. {each}" for at, each in enumerate(named, 1))])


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
