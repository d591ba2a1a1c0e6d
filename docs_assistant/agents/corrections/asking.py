"""Which question a verdict or a correction is about: the user's last."""

from collections.abc import Sequence
from dataclasses import dataclass

from docs_assistant.database import adk
from docs_assistant.errors import InputError
from docs_assistant.memory import sessions
from docs_assistant.memory.store import Memory
from docs_assistant.records import names, stored
from docs_assistant.records.answer import Answer
from docs_assistant.records.reasons import Kind

_SESSIONS_SEARCHED = 10
_NO_ANSWER = (Kind.ACKNOWLEDGEMENT, Kind.FORGETTING)


@dataclass(frozen=True)
class LastAsked:
    session_id: str
    answers: list[Answer]
    """To that one question, oldest first."""


def answers_to_last_question(answers: Sequence[Answer | None]) -> list[int]:
    """Their places, oldest first. Empty if the last real answer was not from the docs."""
    real = [(at, each) for at, each in enumerate(answers) if each and each.reason.kind not in _NO_ANSWER]
    places: list[int] = []
    for at, each in reversed(real):
        if each.reason.kind is not Kind.ADVICE or names.BLANK in each.query or each.query != real[-1][1].query:
            break
        places.insert(0, at)
    return places if places and real[-1][1].query else []


async def last_asked(memory: Memory, user: str, session_prefix: str | None) -> LastAsked:
    """In one session, or in the latest that has an answer."""
    if session_prefix is not None:
        recent = [await sessions.find(memory, user, [names.DOCS], session_prefix)]
    else:
        recent = await memory.read(adk.read_sessions, user, [names.DOCS], _SESSIONS_SEARCHED)
    for session in recent:
        events = await memory.read(adk.read_events, user, names.DOCS, session.id)
        answers = [answer for each in events if (answer := stored.answer_of(each.metadata, each.state_delta))]
        if places := answers_to_last_question(answers):
            return LastAsked(session.id, [answers[at] for at in places])
        if any(each.reason.kind not in _NO_ANSWER for each in answers):
            raise InputError(
                "Your last reply was no answer from the docs. Ask a question of theirs first, or give the team an "
                "answer with `answers add QUESTION`."
            )
    raise InputError(f"{user} has had no answer from the docs here. Ask a question first.")
