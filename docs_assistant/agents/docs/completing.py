"""What the docs agent's turn adds to an answer, whichever model it came from."""

from typing import TYPE_CHECKING

from docs_assistant.agents.corrections.reporting import asking_key
from docs_assistant.agents.docs.lookups import Search
from docs_assistant.folders import BUNDLED_PAGES
from docs_assistant.library.library import Library
from docs_assistant.records.answer import Answer, Gap, Pending, Recollection
from docs_assistant.records.reasons import Kind, Reason, Status
from docs_assistant.text.strings import day, one_line
from docs_assistant.understanding.syntax import is_unfit_to_share

if TYPE_CHECKING:
    from docs_assistant.agents.docs.turn import DocsTurn

_QUERY_CHARS = 500
_DECLINING = (Reason.DECLINED, Reason.PARTLY_DECLINED)
_ASKS_FOR_VERSION = (Reason.VERSION_MATTERS, Reason.VERSION_NOT_COVERED, Reason.VERSION_AWAITED, Reason.VERSION_UNSURE)


def completed(turn: "DocsTurn", answer: Answer) -> Answer:
    reason = answer.reason
    library = turn.docs.get(answer.citations[0].docs if answer.citations else answer.product) or turn.library
    answer = _with_products(turn, library, answer.but(subject=""))
    if reason.kind is Kind.FORGETTING:  # this event is stored after the blanking, so it must not repeat the message
        return answer
    answer = answer.but(subject=turn.interpretation.subject, similar=turn.verified.similar)
    was_wrong = turn.verdict == "wrong" or (turn.last_answer and turn.last_answer.feedback)
    answer = answer.but(may_verify=bool(was_wrong) and reason in (Reason.FACT_SAVED, Reason.STATEMENT))
    if (
        (answer.sources or reason.kind is Kind.ADVICE)
        and not library.origin.name
        and library.site.root != BUNDLED_PAGES
    ):
        answer = answer.but(folder=str(library.site.root))
    if turn.setup and answer.sources and not answer.to_forget and reason.kind is Kind.ADVICE:
        setup = Recollection(said=turn.setup.text, on=day(turn.setup.made_at))
        answer = answer.but(setup=setup, recalled=(*answer.recalled, turn.setup.id))
    if reason in _ASKS_FOR_VERSION:
        return answer.but(pending=_pending(turn, answer))
    return _with_query(turn, answer) if reason.kind is Kind.ADVICE and (turn.lookups or answer.verified) else answer


def _with_products(turn: "DocsTurn", library: Library, answer: Answer) -> Answer:
    """The one that it is about, and the versions that the turn saved."""
    answer = answer.but(product=library.name, user_version=library.saved_version(turn.state))
    claims = ((each, each.versions.resolve(typed)) for each, typed in turn.further_versions.items())
    if saved := [f"{each.name} {own}" for each, own in claims if own and own == each.saved_version(turn.state)]:
        answer = answer.but(further_versions=tuple(saved))
    if turn.docs.has_several and answer.reason in (Reason.NO_MATCH, Reason.SMALL_TALK) and not turn.named:
        answer = answer.but(products=tuple(each.name for each in turn.docs))
    if library is turn.library and turn.version and turn.version_at_start not in (None, turn.version):
        answer = answer.but(version_before=turn.version_at_start)
    return answer


def _with_query(turn: "DocsTurn", answer: Answer) -> Answer:
    """And with the gap, if it shows one."""
    searches = [each for each in turn.lookups if isinstance(each, Search)]
    asked = (turn.question.text if turn.question else turn.message) if answer.verified else turn.interpretation.question
    query = searches[0].answer.query if searches else asked or ""
    answer = answer.but(query=one_line(query, _QUERY_CHARS))
    # A paste must not reach the docs' owner, nor must anything personal.
    is_private = turn.piped or is_unfit_to_share(turn.message) or answer.is_private or turn.forgetting
    if not answer.verified and _shows_a_gap(turn, answer.reason) and not is_private and not turn.library.is_partly_read:
        closest = next((each.closest_page for each in reversed(turn.lookups) if each.closest_page), None)
        gap = Gap(product=answer.product, question=answer.query, closest_page=closest, version=answer.version)
        return answer.but(docs_gap=gap.but(asking=asking_key(turn.invocation_id)))
    return answer


def _shows_a_gap(turn: "DocsTurn", reason: Reason) -> bool:
    """A chat model says so itself. Where it says nothing, the search must have found the topic and no answer."""
    if not turn.asking:
        return reason.status is not Status.ANSWERED and turn.is_gap
    is_on_topic = not any(isinstance(each, Search) and not each.shown for each in turn.lookups)
    return reason in _DECLINING or (reason is Reason.UNGROUNDED and turn.is_gap and is_on_topic and turn.asks_the_docs)


def _pending(turn: "DocsTurn", answer: Answer) -> Pending:
    """A question that was waiting already is not copied: it stays with the turn that asked it."""
    asked = turn.question.text if turn.question and turn.interpretation.question is not None else ""
    choices = (answer.pending or turn.waiting or Pending(kind="version")).choices
    return (answer.pending or Pending(kind="version")).but(question=asked, choices=choices)
