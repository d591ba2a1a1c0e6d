"""A user's verdict on their last answer: what is recorded of it, and what follows a wrong one."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from docs_assistant import wording
from docs_assistant.agents.corrections.asking import answers_to_last_question
from docs_assistant.agents.dialogue import Exchange
from docs_assistant.agents.docs import excerpting, listing
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.library.retrieval.candidates import Candidate
from docs_assistant.library.scoring.finding import Finding
from docs_assistant.memory.episodes import episode_id
from docs_assistant.records.answer import Answer, Feedback, Gap, Report, Verdict
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.text.strings import digest, one_line
from docs_assistant.understanding.syntax import has_contact, is_unfit_to_share

if TYPE_CHECKING:
    from docs_assistant.agents.docs.turn import DocsTurn

_CANDIDATES = 15
_COMMENT_CHARS = 500


@dataclass(frozen=True)
class Judged:
    """The last question, with all that was answered to it."""

    exchanges: list[Exchange]
    """From the one that asked it."""
    answers: list[Answer]

    @classmethod
    def of(cls, history: list[Exchange]) -> "Judged | None":
        if not (places := answers_to_last_question([each.answer for each in history])):
            return None
        start = places[0]
        while start and (before := history[start - 1].answer) and before.pending:  # it waited for the version
            start -= 1
        return cls(history[start : places[0] + 1], [answer for at in places if (answer := history[at].answer)])

    @property
    def may_be_shared(self) -> bool:
        """As with any gap, a paste must not reach the docs' owner, nor must anything personal."""
        return not any(
            each.piped
            or is_unfit_to_share(each.message)
            or each.is_off_the_record
            or (each.answer and each.answer.is_private)
            for each in self.exchanges
        )

    def is_repeated_by(self, answer: Answer) -> bool:
        return any(
            each.passage == given.passage for each in answer.sources[:1] for given in self.answers[-1].sources[:1]
        )

    def has_offered(self, candidate: Candidate, *, with_lists: bool) -> bool:
        """Beside a sure answer, the runners-up were only hinted at."""
        given = [each for answer in self.answers for each in (*answer.citations, *answer.sources[:1])]
        for answer in self.answers if with_lists else ():
            given += [each.citation for each in answer.listed] if answer.status is not Status.ANSWERED else []
        return any(candidate.passage.fingerprint in (each.fingerprint, *each.more_fingerprints) for each in given)


def asking_key(invocation_id: str) -> str:
    return digest(invocation_id, length=12)


def with_verdict(turn: "DocsTurn", answer: Answer, verdict: Verdict, judged: Judged) -> Answer:
    """Forgetting the question blanks this answer too, and so takes the report back."""
    last, is_shared = judged.answers[-1], judged.may_be_shared and not turn.is_off_the_record
    asked_in = tuple(episode_id(turn.session_id, each.message_id) for each in judged.exchanges)
    is_comment_shared = is_shared and not has_contact(turn.comment) if turn.comment else None
    feedback = Feedback(verdict=verdict, is_shared=is_shared, is_comment_shared=is_comment_shared)
    answer = answer.but(feedback=feedback, recalled=(*answer.recalled, *asked_in))
    gap = Gap(product=last.product, question="", asking=asking_key(judged.exchanges[-1].invocation_id))
    if not is_shared:
        return answer
    if verdict == "right":
        return answer.but(docs_gap=answer.docs_gap or gap)
    given = next((each.but(url="") for each in last.sources), None)
    verified = [each.verified.revision for each in judged.answers if each.reason is Reason.VERIFIED and each.verified]
    report = Report(
        given=given,
        verified="".join(verified[-1:]),
        comment=one_line(turn.comment, _COMMENT_CHARS) if is_comment_shared else "",
    )
    closest = given.page if given else last.docs_gap and last.docs_gap.closest_page
    return answer.but(docs_gap=gap.but(question=last.query, version=last.version, closest_page=closest, report=report))


def next_best(turn: "DocsTurn", judged: Judged) -> Answer:
    """The best candidates that have not been offered, of whichever product is now the likeliest. This blocks."""
    first = judged.answers[0]
    question = Question(first.query, first.subject or turn.last_subject)
    left = []
    for pick in [] if first.compared else turn.docs.choose(question, turn.asker):
        version = _version(turn, pick.library, first)
        finding = pick.library.consult(question, version, _CANDIDATES)
        candidates = [
            each
            for each in (finding.candidates if finding.reason is not Reason.NO_MATCH or not first.sources else ())
            if listing.applies(each, version) and not judged.has_offered(each, with_lists=turn.resources.has_text_view)
        ]
        left += [(pick.chance * candidates[0].share, pick.library, version, candidates)] if candidates else []
    if not left:
        return Answer(reason=Reason.NOTHING_MORE, product=first.product, compared=first.compared)
    _, library, version, candidates = max(left, key=lambda each: each[0])
    total = sum(each.share for each in candidates) or 1
    finding = Finding(Reason.NEXT_BEST, [replace(each, share=each.share / total) for each in candidates])
    told = wording.asides(Answer(reason=Reason.NEXT_BEST, feedback=Feedback(verdict="wrong", is_shared=True)))
    answer, quote = excerpting.answer_from(library, finding, version, wording.MAX_REPLY_WORDS - len(told.split()))
    answer = answer.but(query=first.query, feedback=Feedback(verdict="wrong", is_shared=True))
    return listing.with_list(library, answer, finding.candidates, quote) if quote else answer


def _version(turn: "DocsTurn", library: Library, first: Answer) -> str | None:
    asked_for = library.versions.resolve(first.version or "") if library.is_called(first.product) else None
    return library.standing_in_for(asked_for or turn.asker.version_of(library))
