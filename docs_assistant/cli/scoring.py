"""`eval`: how well a docs folder answers a file of questions, through the same turns that users get."""

import json
from argparse import Namespace
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, docs, running
from docs_assistant.errors import AssistantError, InputError
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.text.strings import decode, listed

METRICS = {
    "hit@1": "a listed page is the first found",
    "hit@3": "a listed page is among the first three",
    "answer": "the reply holds an expected string",
    "answered": "the status is answered",
    "found": "the status is not not_found",
    "declined": "an unanswerable question is not answered",
}


@dataclass(frozen=True)
class Question:
    text: str
    pages: list[str]
    """Empty for a question that the docs do not answer."""
    answer_contains: list[str]
    version: str | None = None


@dataclass(frozen=True)
class Outcome:
    question: Question
    status: str
    pages: list[str]
    marks: dict[str, bool]


def evaluate(options: Namespace, resources: Resources) -> None:
    thresholds = dict(map(_threshold, options.fail_under))
    outcomes = run(read_questions(Path(options.questions)), resources)
    scores = percentages(outcomes)
    misses: list[dict[str, Any]] = [
        {"question": each.question.text, "missed": missed, "status": each.status}
        | {"expected": each.question.pages, "found": each.pages[:3]}
        for each in outcomes
        if (missed := [name for name, passed in each.marks.items() if not passed])
    ]
    if options.json:
        console.emit({"questions": len(outcomes), **scores, "misses": misses})
    else:
        for miss in misses:
            console.say(f"Missed {listed(miss['missed'])}: {miss['question']}")
            expected, found = (", ".join(miss[name]) or "nothing" for name in ("expected", "found"))
            console.say(f"  {miss['status']}; expected {expected}; found {found}")
        console.say()
        console.table(
            [(name, f"{score:g}%", METRICS[name]) for name, score in scores.items()], ("METRIC", "SCORE", "MEANING")
        )
    if low := [
        f"{name} is {scores.get(name, 0):g}%, under {least:g}%"
        for name, least in thresholds.items()
        if scores.get(name, 0) < least
    ]:
        raise AssistantError(f"{listed(low)}. Mend the docs for the misses above, or lower --fail-under.")


def read_questions(path: Path) -> list[Question]:
    shape = 'Write it as {"questions": [{"question": …, "pages": […], "answer_contains": […]}], "unanswerable": […]}.'
    try:
        content = json.loads(decode(path.read_bytes()))
        questions = [
            Question(
                each["question"],
                _strings(each["pages"]),
                _strings(each.get("answer_contains", [])),
                each.get("version"),
            )
            for each in content["questions"]
        ] + [Question(text, [], []) for text in _strings(content.get("unanswerable", []))]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Give the path of a questions file.") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a questions file ({type(error).__name__}: {error}). {shape}") from error
    if not questions or not all(isinstance(each.text, str) and each.text.strip() for each in questions):
        raise InputError(f"{path} has no questions, or an empty one. {shape}")
    return questions


def run(questions: list[Question], resources: Resources) -> list[Outcome]:
    """Nothing is stored: each question is a new user's, in a database in memory."""
    scratch = Resources(replace(resources.settings, db=":memory:"), resources.progress)
    docs.complete_index(scratch)
    if absent := sorted(
        {page for each in questions for page in each.pages} - {page.path for page in scratch.library.pages()}
    ):
        notice(f"The questions name pages that {scratch.library.site.root} lacks: {listed(absent[:5])}. Check --pages.")
    return running.run_async(_ask_all(questions, scratch))


def percentages(outcomes: list[Outcome]) -> dict[str, float]:
    marks = defaultdict(list)
    for outcome in outcomes:
        for name, passed in outcome.marks.items():
            marks[name].append(passed)
    return {name: round(100 * sum(marks[name]) / len(marks[name]), 1) for name in METRICS if name in marks}


async def _ask_all(questions: list[Question], resources: Resources) -> list[Outcome]:
    from google.adk.memory import InMemoryMemoryService
    from google.adk.runners import Runner

    from docs_assistant.agents import apps
    from docs_assistant.agents.docs.lookups import version_key
    from docs_assistant.agents.sessions import SessionStore
    from docs_assistant.agents.turn import run_turn

    outcomes, library = [], resources.library
    async with resources:
        app, store = apps.make_app(apps.make_agent("docs", resources), resources), SessionStore(resources.memory)
        runner = Runner(app=app, session_service=store, memory_service=InMemoryMemoryService())
        for number, question in enumerate(questions, 1):
            version = library.checked_version(str(question.version)) if question.version else None
            state = {version_key(library): version} if version else {}
            session = await store.create_session(app_name=app.name, user_id=f"asker-{number}", state=state)
            state = (await run_turn(runner, session.user_id, session.id, question.text)).session.state
            pages = list(dict.fromkeys(hit.passage.page for hit in library.search(question.text, version, 30)))
            outcomes.append(Outcome(question, state[names.STATUS], pages, _marks(question, pages, state)))
            resources.progress("Asking", number, len(questions))
    return outcomes


def _marks(question: Question, pages: list[str], state: dict[str, Any]) -> dict[str, bool]:
    status, reply = state[names.STATUS], " ".join(state[names.ANSWER].split())
    if not question.pages:
        return {"declined": status != "answered"}
    marks = {f"hit@{count}": bool(set(pages[:count]) & set(question.pages)) for count in (1, 3)}
    if question.answer_contains:
        marks["answer"] = any(" ".join(expected.split()) in reply for expected in question.answer_contains)
    return marks | {"answered": status == "answered", "found": status != "not_found"}


def _strings(value: object) -> list[str]:
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list) or not all(isinstance(each, str) for each in values):
        raise TypeError("expected a list of strings")
    return values


def _threshold(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    if (name or "hit@3") not in METRICS or not number.removesuffix("%").replace(".", "", 1).isdecimal():
        raise InputError(
            f"--fail-under {text} is wrong. Give PERCENT, or METRIC=PERCENT with one of: {', '.join(METRICS)}."
        )
    return name or "hit@3", float(number.removesuffix("%"))
