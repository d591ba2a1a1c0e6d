"""Replies that give a verified answer."""

from collections.abc import Iterator

from docs_assistant.records import names
from docs_assistant.records.answer import Answer, Excerpt, Outdated, Verification
from docs_assistant.records.reasons import Reason
from docs_assistant.text import words
from docs_assistant.text.shortening import abridged, fitted
from docs_assistant.text.strings import listed
from docs_assistant.wording.places import linked, place
from docs_assistant.wording.sentences import LISTED_WORDS, SENTENCES, paragraphs

_STALE_WORDS = 14


def reply(answer: Answer, verified: Verification, room: int) -> str:
    """Someone's own words come first. The passages are quoted as far as there is room, and else only named."""
    if verified.stale:
        now = _quoting(answer.excerpts[0], with_label=False) if answer.excerpts else ""
        return _stale(verified.but(text=abridged(verified.text, _STALE_WORDS)), now)
    for quoted in range(len(answer.excerpts), -1, -1):
        named = ", ".join(place(each.citation) for each in answer.excerpts[quoted:])
        rest = paragraphs(*map(_quoting, answer.excerpts[:quoted]), named and f"{SENTENCES['source']} {named}")
        if len(f"{verified.text} {rest}".split()) <= room and (quoted or verified.text):
            return paragraphs(verified.text, rest)
    if not verified.text:
        return fitted(_quoting(answer.excerpts[0], with_label=False), room, [SENTENCES["source"]])
    rest = paragraphs(SENTENCES["cut_verified"], rest)
    return paragraphs(fitted(verified.text, room - len(rest.split())), rest)


def in_full(answer: Answer) -> str:
    verified, quoted = answer.verified, [_quoting(each, with_link=True) for each in answer.listed]
    assert verified is not None
    return _stale(verified, paragraphs(*quoted)) if verified.stale else paragraphs(verified.text, *quoted)


def stale_part(verified: Verification) -> str:
    return paragraphs(_as_it_was(verified), SENTENCES["closest_now" if _is_gone(verified) else "docs_now"])


def why_stale(stale: Outdated) -> str:
    return SENTENCES["passage_gone" if stale.kind == "page_gone" else stale.kind].format(page=stale.page)


def signature(answer: Answer, verified: Verification) -> str:
    """It names the question where that was put in other words, so that a wrong match shows."""
    is_reworded = words.words(verified.question) != words.words(answer.query)
    about = [f"{answer.product} {verified.version}"] if verified.version else []
    about += [f"“{abridged(verified.question, LISTED_WORDS)}”"] if is_reworded else []
    opening = SENTENCES["verified_once" if verified.stale else "verified_word"]
    signed = f"{opening}{names.signed(verified.added_by)}{verified.on}"
    signed += f", for {': '.join(about)}." if about else "."
    if not verified.written_for:
        return signed
    return f"{signed} {SENTENCES['written_for'].format(versions=listed(verified.written_for))}"


def next_steps(answer: Answer, *, in_chat: bool) -> Iterator[str]:
    """For the text view."""
    source, text = ("/verify", "/verify TEXT") if in_chat else ("answers add --source", "answers add --text TEXT")
    if answer.similar:
        yield SENTENCES["similar"].format(question=answer.similar)
    if answer.verified and answer.verified.stale:
        hint = SENTENCES["gone_hint" if _is_gone(answer.verified) else "stale_hint"]
        yield hint.format(id=answer.verified.revision.partition("@")[0])
    if answer.may_verify:
        yield SENTENCES["verify_stated"].format(text=text)
    elif answer.feedback and answer.feedback.verdict == "wrong":
        is_same = answer.sources and answer.reason is Reason.NEXT_BEST
        yield SENTENCES["verify_hint" if is_same else "verify_own"].format(source=source, text=text)


def _stale(verified: Verification, now: str) -> str:
    return paragraphs(stale_part(verified), now) if now else paragraphs(_as_it_was(verified), SENTENCES["nothing_now"])


def _as_it_was(verified: Verification) -> str:
    assert verified.stale is not None
    return paragraphs(SENTENCES["stale"].format(because=why_stale(verified.stale)), verified.text)


def _is_gone(verified: Verification) -> bool:
    return verified.stale is not None and verified.stale.kind == "page_gone"


def _quoting(excerpt: Excerpt, *, with_label: bool = True, with_link: bool = False) -> str:
    source = f"{SENTENCES['source']} {place(excerpt.citation)}"
    label = f"**{excerpt.label}**" if with_label and excerpt.label else ""
    return paragraphs(label, excerpt.text, linked(source, excerpt.citation) if with_link else source)
