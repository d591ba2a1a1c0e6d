"""What a message takes over from the turns before it: an answer to go on from, a subject, or a waiting question."""

from typing import TYPE_CHECKING

from docs_assistant.agents.dialogue import Exchange
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.records import names
from docs_assistant.records.answer import Answer, Pending
from docs_assistant.records.reasons import Reason
from docs_assistant.text.gist import gist
from docs_assistant.text.strings import clip, one_line
from docs_assistant.understanding.interpretation import Intent, Interpretation

if TYPE_CHECKING:
    from docs_assistant.agents.docs.turn import DocsTurn

TURNS_THAT_A_QUESTION_WAITS = 3
_MOST_VERSIONS_OFFERED = 8
_PIPED_CHARS = 8000
_WITHIN_A_THREAD = (Reason.CONTINUED, Reason.NEXT_BEST, Reason.NOTHING_MORE)


def version_choices(library: Library) -> tuple[str, ...]:
    """Those that "which version?" offers."""
    return library.versions.known[-_MOST_VERSIONS_OFFERED:]


def thread(turn: "DocsTurn") -> list[Answer]:
    """The last answer from these docs, and those that have gone on from it. Empty if other talk came after."""
    answers: list[Answer] = []
    for exchange in reversed(turn.history):
        if not (answer := exchange.answer) or not turn.docs.get(answer.product):
            break
        answers.insert(0, answer)
        if answer.reason not in _WITHIN_A_THREAD:
            break
    return answers if answers and answers[0].sources and answers[0].query else []


def waiting(turn: "DocsTurn") -> Pending | None:
    """The question that was lately met with "which version?", if no version has been saved since."""
    for exchange in reversed(turn.history[-TURNS_THAT_A_QUESTION_WAITS:]):
        if exchange.answer and (pending := exchange.answer.pending):
            if turn.docs.get(exchange.answer.product) not in (None, turn.library):
                continue
            has_reading = exchange.answer.subject is not None
            asked = pending.question if has_reading else _read_again(turn, exchange).question
            if asked and names.BLANK not in asked:
                return pending.but(question=asked, choices=pending.choices or version_choices(turn.library))
        elif turn.library.version_key in exchange.changed_state:
            break
    return None


def question(turn: "DocsTurn") -> Question | None:
    """What to ask the docs: the message's own question with what it leans on, or the one that was waiting."""
    meant = turn.interpretation
    if turn.judged and turn.corrects_version:
        return Question(turn.judged.answers[0].query)
    if meant.has(Intent.COMPLAINT):
        return None
    if meant.question is None:
        names_version = meant.has(Intent.VERSION_CLAIM) or meant.has(Intent.VERSION_MENTION)
        names_version |= bool(turn.waiting and turn.waiting.offered and turn.version) and meant.has(Intent.NO)
        return Question(turn.waiting.question) if turn.waiting and names_version else None
    followed = turn.last_subject if meant.has(Intent.FOLLOW_UP) and not turn.piped else ""
    context = f"{meant.setting} {_gist_of_piped(turn.piped) or followed}".strip()
    if not meant.question:
        return Question(context)
    return Question(meant.question, context, _last_cited_pages(turn) if followed else ())


def last_subject(turn: "DocsTurn") -> str:
    """Of the latest message that stood on its own."""
    for exchange in reversed(turn.history):
        subject = exchange.answer.subject if exchange.answer else None
        subject = _read_again(turn, exchange).subject if subject is None else subject
        if subject := one_line(f"{subject.replace(names.BLANK, '')} {_gist_of_piped(exchange.piped)}", 300):
            return subject
    return ""


def _last_cited_pages(turn: "DocsTurn") -> tuple[str, ...]:
    cited = turn.last_answer.citations if turn.last_answer else ()
    return tuple(each.page for each in cited if not each.docs or turn.library.is_called(each.docs))


def _read_again(turn: "DocsTurn", exchange: Exchange) -> Interpretation:
    """For an earlier turn that left no reading of its message: it broke off, or release 1.0 stored it."""
    return turn.read_as_about(turn.library, exchange.message, has_piped_input=bool(exchange.piped))


def _gist_of_piped(piped: str) -> str:
    return gist(clip(piped, _PIPED_CHARS))
