"""What the text view shows of an answer: its best few sources, each with words to match its chance."""

from docs_assistant import wording
from docs_assistant.agents.docs.excerpting import MOST_VERSIONS_NAMED, excerpt_of, frame_of
from docs_assistant.library.library import Library
from docs_assistant.library.quotes import quoting
from docs_assistant.library.quotes.quoting import Quote
from docs_assistant.library.retrieval.candidates import Candidate
from docs_assistant.library.splitting.passages import CUT
from docs_assistant.records.answer import Answer, Excerpt
from docs_assistant.records.reasons import Status
from docs_assistant.text import version_numbers

_MOST_LISTED = 3
_FEWEST_WORDS = 20
_WORTH_SHOWING = 0.02
"""Beside a sure answer, a runner-up with less chance than this is only named."""
_KEPT_FREE = 6  # of the screen's words, for the longer opening of a gap, or the user's version


def with_list(library: Library, answer: Answer, candidates: list[Candidate], reply: Quote) -> Answer:
    """`reply` is what the answer quotes. A sure one is listed first, more fully if there is room."""
    is_sure = answer.status is Status.ANSWERED
    usable = [each for each in candidates if each.passage in reply.passages or applies(each, answer.version)]
    leads = _leads(usable, reply if is_sure else None)
    shown = [leads[0], *(each for each in leads[1:] if not is_sure or each.share >= _WORTH_SHOWING)]
    frames = [_labelled(library, answer, each, frame_of(library, each.passage)) for each in shown]
    named = tuple(library.cite(each.passage) for each in leads if each not in shown)
    most = wording.MAX_SCREEN_WORDS - _KEPT_FREE - sum(len(wording.named_source(2, each).split()) for each in named)
    listed: list[Excerpt] = []
    for at, lead in enumerate(shown):
        joined = [each.but(text=CUT, label="") for each in answer.excerpts[1:]] if is_sure and not at else []
        used = len(wording.screen(answer.but(listed=(*listed, frames[at], *joined, *frames[at + 1 :]))).split())
        free, weights = most - used, [each.share**0.5 + 1e-9 for each in shown[at:]]
        room = _FEWEST_WORDS + int((free - _FEWEST_WORDS * len(weights)) * weights[0] / sum(weights))
        others = [each for each in usable if each not in leads]
        if is_sure and lead is leads[0]:
            quote = quoting.quote(lead, others, room, extends=reply)
            quote = quote if set(reply.places) < set(quote.places) else reply
        else:
            quote = quoting.quote(lead, others, room)
        listed += [_labelled(library, answer, lead, excerpt_of(library, each)) for each in quote.pieces]
        usable = [each for each in usable if each.passage not in quote.passages]
    return answer.but(listed=tuple(listed), related=named)


def applies(candidate: Candidate, version: str | None) -> bool:
    """Whether it can be offered to a user of that version with no word of warning."""
    since = candidate.passage.since
    is_too_new = version and since and version_numbers.is_before(version, since)
    return not (candidate.is_overridden or is_too_new or candidate.passage.is_removed_by(version))


def _leads(candidates: list[Candidate], reply: Quote | None) -> list[Candidate]:
    """The best, and then each that neither a sure reply nor a better one of its section would quote."""
    leads, quoted = candidates[:1], reply.passages if reply else []
    for each in candidates[1:]:
        is_beside = any(each.passage.section == lead.passage.section and quoting.is_rival(each, lead) for lead in leads)
        if each.passage not in quoted and not is_beside:
            leads.append(each)
    return leads[:_MOST_LISTED]


def _labelled(library: Library, answer: Answer, lead: Candidate, excerpt: Excerpt) -> Excerpt:
    covered = library.versions.covered_by(lead.passage.scope)
    is_for_others = len(covered) < len(library.versions.known) and answer.version not in covered
    return excerpt.but(versions=tuple(covered[:MOST_VERSIONS_NAMED])) if is_for_others else excerpt
