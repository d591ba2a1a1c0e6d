"""The built-in model's reply to "more", "the second one" or "show me an example". It never quotes a thing twice."""

import re
from collections.abc import Iterator
from functools import partial

from docs_assistant import wording
from docs_assistant.agents.docs import excerpting, listing
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.library.questions.query import Question
from docs_assistant.library.quotes import quoting
from docs_assistant.library.quotes.typesetting import Place, places_of
from docs_assistant.library.retrieval.candidates import Candidate
from docs_assistant.library.splitting import browsing
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.library.splitting.units import Unit
from docs_assistant.records.answer import Answer, Citation
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.understanding.interpretation import Intent

_FURTHER_CANDIDATES = 5
_WORTH_OFFERING = 0.02
_KNOWN_BY_ITS_START = 200  # characters; a longer unit may have been quoted only in part


def answer(turn: DocsTurn) -> Answer:
    """`turn.thread` must not be empty."""
    library, meant, first = turn.library, turn.interpretation, turn.thread[0]
    last = next(each for each in reversed(turn.thread) if each.sources)
    number = turn.source_number
    nothing = Answer(reason=Reason.NOTHING_MORE)
    if first.compared and not meant.has(Intent.CHOICE):
        return nothing.but(product=first.product, compared=first.compared)
    if number > len(last.sources):
        return nothing
    question, source = Question(first.query, first.subject or turn.last_subject), last.sources[number - 1]
    is_chosen = meant.has(Intent.CHOICE)
    version = library.versions.resolve((library.is_called(first.product) and first.version) or turn.version or "")
    version = library.standing_in_for(version)
    excerpts = [
        each
        for earlier in turn.thread
        for half in filter(None, (earlier, earlier.rival))
        for each in (*half.excerpts, *(half.listed if turn.resources.has_text_view else ()))
    ]
    shown = "\n".join(each.text for each in excerpts)

    for citation in [source] if is_chosen else _leads(turn, question, version, source):
        passages = library.passages_of(citation.page)
        if not (lead := browsing.cited(passages, citation)):
            continue
        candidates = library.reread(question, _from_here_on(passages, lead, turn, version))
        if is_chosen and number > 1:
            quote_within = partial(quoting.quote, candidates[0], ())
        elif places := _unseen(candidates, shown, only_code=meant.has(Intent.EXAMPLE)):
            lead, quote_within = places[0].reading.passage, partial(quoting.in_order, places)
        else:
            continue
        is_wanted = is_chosen or (citation is source and last.status is Status.ANSWERED)
        reply = Answer(reason=Reason.CONTINUED if is_wanted else Reason.NEXT_BEST, product=library.name)
        reply = reply.but(version=version, query=first.query, related=_others(last, citation, is_chosen))
        return excerpting.with_quotation(library, reply, lead, quote_within, wording.MAX_REPLY_WORDS)[0]
    return nothing


def _leads(turn: DocsTurn, question: Question, version: str | None, source: Citation) -> Iterator[Citation]:
    yield source
    candidates = turn.library.consult(question, version).candidates[:_FURTHER_CANDIDATES]
    # An example from elsewhere is one of something else, unless that passage was nearly as likely to answer.
    is_example = turn.interpretation.has(Intent.EXAMPLE)
    for each in candidates:
        is_near = quoting.is_rival(each, candidates[0]) or (not is_example and each.passage.page == source.page)
        if (is_near or (not is_example and each.share >= _WORTH_OFFERING)) and listing.applies(each, version):
            yield turn.library.cite(each.passage)


def _from_here_on(passages: list[Passage], lead: Passage, turn: DocsTurn, version: str | None) -> list[Passage]:
    """The rest of the lead's section, and then its beginning. Of a list of options, only the lead's own entry."""
    section = [
        each
        for each in browsing.section_of(passages, lead)
        if each is lead or (each.name in ("", lead.name) and turn.library.versions.allows(each.scope, version))
    ]
    if lead.name or lead.scope:  # the general text may give another version's command
        section = [each for each in section if (each.name, each.scope) == (lead.name, lead.scope)]
    return section[section.index(lead) :] + section[: section.index(lead)]


def _unseen(candidates: list[Candidate], shown: str, *, only_code: bool) -> list[Place]:
    """What can be read on as one text, from the first unit that has not been quoted."""
    places = [place for each in candidates for place in places_of(each.reading)]
    places = [each for each in places if each.unit.kind != "output" and not _is_in(shown, each.unit)]
    if only_code and (code := next((each for each in places if each.unit.kind != "sentence"), None)):
        own = [each for each in places if each.reading is code.reading]
        introduction = [each for each in own if each.unit.block == code.unit.block - 1][-2:]
        return introduction + [each for each in own if each.unit.block == code.unit.block]
    if only_code or not places:
        return []
    start = places[0].reading
    return [
        each
        for each in places
        if each.reading.row >= start.row and each.reading.passage.section == start.passage.section
    ]


def _is_in(shown: str, unit: Unit) -> bool:
    """A command must stand there as whole lines, since it may also be the start of another."""
    if unit.kind == "sentence" or len(unit.text) > _KNOWN_BY_ITS_START:
        return unit.text[:_KNOWN_BY_ITS_START] in shown
    return bool(re.search(rf"(?m)(?:^|[$%>] ){re.escape(unit.text)}$", shown))


def _others(last: Answer, used: Citation, is_chosen: bool) -> tuple[Citation, ...]:
    """They keep their numbers, as far as they can: after "the second one", the third is still the third."""
    others = last.sources if is_chosen else last.sources[1:]
    return tuple(each for each in others if each.passage != used.passage)[:2]
