"""A chat model's reply as an `Answer`: what it cites, and which reason its words and its lookups point to."""

import re

from docs_assistant import wording
from docs_assistant.agents.docs import verifying
from docs_assistant.agents.docs.lookups import Search
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.library.passages import Passage
from docs_assistant.memory.facts import Fact
from docs_assistant.records.answer import Answer, Excerpt
from docs_assistant.records.reasons import Kind, Reason, Status
from docs_assistant.records.statement import LIKELY, POSSIBLE, SURE
from docs_assistant.text import words
from docs_assistant.understanding.interpretation import PERSONAL, Intent

_MOST_SOURCES = 3
_CHECKED_CHARS = 8000
# The instruction asks for the first of these. Models also decline in their own words.
_DECLINES = re.compile(
    r"(?i)^\W*not in the docs"
    r"|\b(?:docs|documentation) (?:do(?:es)? ?n[o']t|never) (?:\w+ )?(?:cover|mention|say|contain|have)"
    r"|\b(?:could ?n[o']t|can ?n?[o']t|did ?n[o']t) find\b|\bfound nothing\b"
)
_ASKS_VERSION = re.compile(r"(?is)(?:version|\d\.x).*\?")


def judge(turn: DocsTurn, reply: str) -> Answer:
    """This blocks."""
    given = list(dict.fromkeys(passage for lookup in reversed(turn.lookups) for passage in lookup.passages))
    cited = _cited(reply, given)
    reason = _reason(turn, reply, is_cited=bool(cited))
    answer = Answer(reason=reason, text=reply, unverified=_unverified(turn, reply, given))
    at_hand = " ".join([turn.message, *(each.text for each in given)])
    used = [
        each.fact.id
        for each in turn.facts or ()
        if (reason.kind is Kind.RECALL and each.is_relevant) or _is_echoed(each.fact, reply, at_hand)
    ]
    answer = answer.but(recalled=tuple(used))
    if reason.status not in (Status.ANSWERED, Status.UNCERTAIN) or (reason.kind is Kind.RECALL and not cited):
        return answer
    sources = list(dict.fromkeys([*cited, *_by_overlap(reply, given)]))[:_MOST_SOURCES]
    # A passage that is named without its own line is not yet a citation that the reader can follow.
    with_line = [each for each in sources if each in cited and each.line in _lines_named(reply, each.page)]
    return answer.but(
        excerpts=tuple(Excerpt(citation=turn.library.cite(each)) for each in with_line),
        related=tuple(turn.library.cite(each) for each in sources if each not in with_line),
    )


def _is_echoed(fact: Fact, reply: str, at_hand: str) -> bool:
    """Whether the reply has the fact's value, and can have it from nowhere else."""
    return bool(fact.value) and words.has_name(reply, fact.value) and fact.value.lower() not in at_hand.lower()


def _reason(turn: DocsTurn, reply: str, *, is_cited: bool) -> Reason:
    meant = turn.interpretation
    declines = bool(_DECLINES.search(reply))
    lacks_version = bool(turn.library.versions) and not turn.version
    asks_version = lacks_version and not is_cited and not declines and bool(_ASKS_VERSION.search(reply))

    has_stated = turn.has_noted or meant.has(Intent.STATEMENT) or meant.has(Intent.SMALL_TALK)
    asks = meant.asks >= LIKELY or (declines and meant.asks >= POSSIBLE)
    if has_stated and not is_cited and not asks:
        return Reason.VERSION_AWAITED if asks_version else Reason.STATEMENT

    refers_back = meant.confidence(Intent.ABOUT_PAST, Intent.DIGEST) >= SURE
    is_about_user = turn.recalled_exchanges is not None or meant.confidence(*PERSONAL) >= SURE
    if refers_back or (is_about_user and not is_cited):
        if asks_version:
            return Reason.NO_VERSION_SAVED
        return Reason.NOT_REMEMBERED if declines and not is_cited else Reason.FROM_MEMORY

    if declines:
        return Reason.PARTLY_DECLINED if is_cited else Reason.DECLINED
    if asks_version:
        return Reason.VERSION_MATTERS
    if turn.library.is_partly_read:
        return Reason.STILL_READING
    return Reason.CITED if is_cited else _reason_without_citation(turn)


def _reason_without_citation(turn: DocsTurn) -> Reason:
    """Such a reply is no surer than the last search that it could draw on."""
    last = turn.lookups[-1] if turn.lookups else None
    if isinstance(last, Search) and last.answer.status in (Status.UNCERTAIN, Status.NOT_FOUND):
        return last.answer.reason
    return Reason.UNCITED


def _cited(reply: str, passages: list[Passage]) -> list[Passage]:
    """Those that the reply names as page:line, or failing that by page, in order of mention."""
    found = []
    for page in sorted({each.page for each in passages if each.page in reply}, key=reply.index):
        own = [each for each in passages if each.page == page]
        at_lines = [
            max(own, key=lambda each: (each.line <= line, -abs(each.line - line))) for line in _lines_named(reply, page)
        ]
        found += at_lines or _by_overlap(reply, own)[:1]
    return found


def _lines_named(reply: str, page: str) -> list[int]:
    return [int(line) for line in re.findall(rf"{re.escape(page)}:(\d{{1,7}})", reply)]


def _by_overlap(reply: str, passages: list[Passage]) -> list[Passage]:
    """First those that hold the reply's code, then those that share most of its words."""
    terms, spans = set(words.terms(reply)), re.findall(r"`([^`\n]+)`", reply)

    def shared(passage: Passage) -> tuple[int, int]:
        return sum(span in passage.text for span in spans), len(terms & set(words.terms(passage.text)))

    return sorted(passages, key=shared, reverse=True)


def _unverified(turn: DocsTurn, reply: str, passages: list[Passage]) -> tuple[str, ...]:
    given = [each.text for each in passages]
    for each in turn.recalled_exchanges or ():
        given += [each.message, each.reply, wording.docs_now(each.outdated) if each.outdated else ""]
    asked = f"{turn.message[-_CHECKED_CHARS:]} {turn.piped[-_CHECKED_CHARS:]}"
    library = turn.library
    return tuple(verifying.unverified(reply, " ".join(given), asked, library.site.product, library.contains))
