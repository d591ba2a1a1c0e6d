"""A verified answer in the docs agent's turn, for the built-in model and for chat models."""

import asyncio
from typing import TYPE_CHECKING

from docs_assistant import wording
from docs_assistant.agents.corrections import finding
from docs_assistant.agents.corrections.finding import Found
from docs_assistant.agents.docs import citing, following
from docs_assistant.library.library import Library
from docs_assistant.notices import notice
from docs_assistant.records.answer import Answer, Excerpt, Pending
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.records.statement import SURE
from docs_assistant.team import answers
from docs_assistant.team.answers import Verified
from docs_assistant.text import words
from docs_assistant.understanding.interpretation import PERSONAL, Intent

if TYPE_CHECKING:
    from docs_assistant.agents.docs.turn import DocsTurn


async def look_up(turn: "DocsTurn") -> Found:
    """Once for each version that is the user's during the turn."""
    if turn.verified_for != (turn.version,):
        every = await turn.store.read(answers.every) if turn.store else []
        turn.verified = await asyncio.to_thread(_find, turn, every) if every else Found()
        turn.verified_for = (turn.version,)
    return turn.verified


def answer(found: Found) -> Answer | None:
    """The built-in model's. This blocks."""
    if library := found.needs_version:
        pending = Pending(kind="version", choices=following.version_choices(library))
        reason = Reason.VERSION_MATTERS if pending.choices else Reason.NO_VERSION_SAVED
        return Answer(reason=reason, product=library.name, pending=pending)
    return finding.as_answer(found.standing, found.version) if found.standing else None


def put_first(found: Found, judged: Answer) -> Answer:
    """The verified answer goes before a chat model's reply, unless that gives it already. This blocks."""
    if not found.standing:
        return judged
    own = finding.as_answer(found.standing, found.version)
    assert own.verified is not None
    if found.standing.stale and judged.sources:
        text, cited = [wording.stale_part(own.verified), judged.text], judged.sources
    elif not found.standing.stale and citing.retells(judged.text, found.standing.said):
        text, cited = [judged.text], (*own.citations, *judged.citations)
    else:
        has_more = judged.status is Status.ANSWERED and bool(judged.citations)
        text = [wording.verified_in_full(own), *([wording.SENTENCES["model_adds"], judged.text] if has_more else [])]
        cited = (*own.citations, *(judged.citations if has_more else ()))
    return judged.but(
        reason=own.reason,
        product=own.product,
        text="\n\n".join(text),
        verified=own.verified.but(text=""),
        excerpts=tuple(Excerpt(citation=each) for each in cited),
        related=(),
        unverified=tuple(each for each in judged.unverified if judged.text in text),
    )


def _find(turn: "DocsTurn", every: list[Verified]) -> Found:
    meant = turn.interpretation
    goes_on = turn.goes_on and not turn.corrects_version
    if turn.forgetting or turn.wants_next_best or goes_on:
        return Found()
    # A message that is read as something else than a question for the docs must be the verified one word for word.
    said = words.words(turn.message)
    same = [each for each in every if words.words(each.question) == said]
    if same and not any(turn.docs.get(each.product) for each in same):
        notice(f"The team verified an answer to that for the {same[0].product} docs. None in use here has that name.")
    wordings = [turn.message] if same else []
    if turn.question and meant.confidence(*PERSONAL) < SURE:
        wordings.append(turn.question.text)
    return finding.find(list(dict.fromkeys(wordings)), _versions(turn), every)


def _versions(turn: "DocsTurn") -> dict[Library, str | None]:
    """The wrong answer may have come from the wrong product, so only a name or a follow-up rules the others out."""
    others = [] if turn.named or turn.interpretation.has(Intent.FOLLOW_UP) else list(turn.docs)
    versions = {each: turn.asker.version_of(each) for each in (turn.library, *others)}
    return versions | {turn.library: turn.library.versions.resolve(turn.version_asked_about or turn.version or "")}
