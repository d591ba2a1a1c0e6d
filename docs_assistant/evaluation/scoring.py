"""Asking labelled questions through the same turns that users get, and scoring what comes back."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, replace

from docs_assistant.agents.resources import Resources
from docs_assistant.evaluation.questions import LabelledQuestion
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.records.reasons import Status
from docs_assistant.text.strings import listed

METRICS = {
    "hit@1": "a listed page is the first found",
    "hit@3": "a listed page is among the first three",
    "answer": "the reply holds an expected string",
    "answered": "the status is answered",
    "found": "the status is not not_found",
    "declined": "an unanswerable question is not answered",
}
_PASSAGES_SEARCHED = 30


@dataclass(frozen=True)
class Outcome:
    question: LabelledQuestion
    status: Status
    reply: str
    pages: list[str]
    """The distinct pages that search finds, best first."""

    @property
    def marks(self) -> dict[str, bool]:
        """For each metric that applies to the question, whether it was met."""
        question = self.question
        if not question.pages:
            return {"declined": self.status is not Status.ANSWERED}
        marks = {f"hit@{count}": bool(set(self.pages[:count]) & set(question.pages)) for count in (1, 3)}
        if question.answer_contains:
            reply = " ".join(self.reply.split())
            marks["answer"] = any(" ".join(expected.split()) in reply for expected in question.answer_contains)
        return marks | {"answered": self.status is Status.ANSWERED, "found": self.status is not Status.NOT_FOUND}

    @property
    def missed(self) -> list[str]:
        return [metric for metric, is_met in self.marks.items() if not is_met]


async def ask_all(questions: list[LabelledQuestion], resources: Resources) -> list[Outcome]:
    """Nothing is stored: each question is a new user's, in a database in memory."""
    from docs_assistant.agents import apps  # ADK takes seconds to load, so a wrong file is refused before this
    from docs_assistant.agents.running import run_turn

    async with Resources(replace(resources.settings, db=":memory:"), resources.progress) as scratch:
        library, outcomes = scratch.library, []
        await asyncio.to_thread(library.complete_in_foreground)
        if absent := {page for each in questions for page in each.pages} - {page.path for page in library.pages()}:
            notice(
                f"The questions name pages that {library.site.root} lacks: {listed(sorted(absent)[:5])}. Check --pages."
            )
        runner = apps.make_runner(apps.make_agent("docs", scratch), scratch)
        for number, each in enumerate(questions, 1):
            version = library.checked_version(each.version) if each.version else None
            session = await runner.session_service.create_session(
                app_name=runner.app_name,
                user_id=f"asker-{number}",
                state={library.version_key: version} if version else {},
            )
            state = (await run_turn(runner, session.user_id, session.id, each.question)).session.state
            found = await asyncio.to_thread(library.search, each.question, version, _PASSAGES_SEARCHED)
            pages = list(dict.fromkeys(candidate.passage.page for candidate in found))
            outcomes.append(Outcome(each, Status(state[names.STATUS]), state[names.ANSWER], pages))
            scratch.progress("Asking", number, len(questions))
        return outcomes


def percentages(outcomes: list[Outcome]) -> dict[str, float]:
    marks = defaultdict(list)
    for outcome in outcomes:
        for name, passed in outcome.marks.items():
            marks[name].append(passed)
    return {name: round(100 * sum(marks[name]) / len(marks[name]), 1) for name in METRICS if name in marks}
