"""Asking labelled questions through the same turns that users get, and scoring what comes back."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, replace

from docs_assistant import wording
from docs_assistant.agents.resources import Resources
from docs_assistant.evaluation.questions import LabelledQuestion
from docs_assistant.inference.weights import Fit
from docs_assistant.library.collection import Asker
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.records.answer import Answer
from docs_assistant.records.reasons import Status
from docs_assistant.text.strings import listed

METRICS = {
    "hit@1": "a listed page is the first found",
    "hit@3": "a listed page is among the first three",
    "answer": "the reply holds an expected string",
    "screen": "the first 200 words that `ask` prints hold one",
    "answered": "the status is answered",
    "right_if_answered": "a reply whose status is answered holds one",
    "found": "the status is not not_found",
    "declined": "an unanswerable question is not answered",
    "dismissed": "an off-topic question is not_found",
}
_PASSAGES_SEARCHED = 30


@dataclass(frozen=True)
class Outcome:
    question: LabelledQuestion
    status: Status
    reply: str
    screen: str
    """What a person is shown."""
    pages: list[str]
    """The distinct pages that search finds, best first."""
    answer: Answer | None = None

    @property
    def marks(self) -> dict[str, bool]:
        """For each metric that applies to the question, whether it was met."""
        question = self.question
        if not question.pages:
            dismissed = {"dismissed": self.status is Status.NOT_FOUND} if question.is_off_topic else {}
            return {"declined": self.status is not Status.ANSWERED} | dismissed
        marks = {f"hit@{count}": bool(set(self.pages[:count]) & set(question.pages)) for count in (1, 3)}
        if question.answer_contains:
            marks["answer"] = question.is_answered_by(self.reply)
            marks["screen"] = question.is_answered_by(" ".join(self.screen.split()[: wording.MAX_SCREEN_WORDS]))
            marks |= {"right_if_answered": marks["answer"]} if self.status is Status.ANSWERED else {}
        return marks | {"answered": self.status is Status.ANSWERED, "found": self.status is not Status.NOT_FOUND}

    @property
    def missed(self) -> list[str]:
        return [metric for metric, is_met in self.marks.items() if not is_met]


async def ask_all(questions: list[LabelledQuestion], resources: Resources, fit: Fit | None = None) -> list[Outcome]:
    """Nothing is stored: each question is a new user's, in a database in memory. `fit` is for the trainer."""
    from docs_assistant.agents import apps  # ADK takes seconds to load, so a wrong file is refused before this
    from docs_assistant.agents.running import run_turn

    async with Resources(replace(resources.settings, db=":memory:"), resources.progress) as scratch:
        docs, outcomes = scratch.docs, []
        absent = {page for each in questions for page in each.pages}
        for library in docs:
            library.trial_fit = fit
            await asyncio.to_thread(library.complete_in_foreground)
            absent -= set(library.files())
        if absent:
            notice(
                f"The questions name pages that the docs lack: {listed(sorted(absent)[:5])}. Check --pages or --docs."
            )
        runner = apps.make_runner(apps.make_agent("docs", scratch), scratch)
        for number, each in enumerate(questions, 1):
            versioned = docs.covering(each.version, each.question) if each.version else ()
            saved = {one.version_key: one.versions.resolve(each.version or "") for one in versioned}
            session = await runner.session_service.create_session(
                app_name=runner.app_name,
                user_id=f"asker-{number}",
                state=saved,
            )
            turn = await run_turn(runner, session.user_id, session.id, each.question)
            state, answer = turn.session.state, turn.answer
            screen = wording.screen(answer) if answer and answer.listed else state[names.ANSWER]
            found = await asyncio.to_thread(docs.search, each.question, Asker(saved), _PASSAGES_SEARCHED)
            # Included text counts for its own file, and for the page that shows it.
            passages = [candidate.passage for candidate in found]
            pages = list(dict.fromkeys(one.host if one.host in each.pages else one.page for one in passages))
            outcomes.append(Outcome(each, Status(state[names.STATUS]), state[names.ANSWER], screen, pages, answer))
            scratch.progress("Asking", number, len(questions))
        return outcomes


def percentages(outcomes: list[Outcome]) -> dict[str, float]:
    marks = defaultdict(list)
    for outcome in outcomes:
        for name, passed in outcome.marks.items():
            marks[name].append(passed)
    return {name: round(100 * sum(marks[name]) / len(marks[name]), 1) for name in METRICS if name in marks}
