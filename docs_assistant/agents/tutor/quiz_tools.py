"""The tutor's tools that make a quiz and mark it."""

import random
import re
from typing import Any

from docs_assistant.agents.toolbox import Result, checked
from docs_assistant.agents.turn import ToolContext, Turn
from docs_assistant.agents.tutor import lessons, quizzes
from docs_assistant.agents.tutor.learner import (
    LEVELS,
    QUIZ,
    SCORES,
    STRONG,
    WEAK,
    level_of,
)
from docs_assistant.agents.tutor.tools import calculate_quiz_grade, record_topic_completion
from docs_assistant.errors import InputError
from docs_assistant.text.strings import one_line


async def make_quiz(topic: str, *, tool_context: ToolContext) -> Result:
    """Make a quiz from the docs' commands and flags. Past scores make it harder or easier."""
    topic, state = checked(topic, "topic", 200), tool_context.state
    found = await lessons.find(Turn.of(tool_context), topic)
    library, version, passages = found.library, found.version, found.passages
    chance, level = random.Random(), _quiz_level(topic, state)
    pages = [page.path for page in library.pages() if page.path not in {each.page for each in passages[:1]}]
    others = [each for page in chance.sample(pages, min(len(pages), 10)) for each in library.passages_of(page)[:10]]
    others = [each for each in others if library.versions.allows(each.scope, version)]
    if not (questions := quizzes.make(passages, others, library, level, chance)):
        raise InputError(
            f"The docs have no commands or flags on {topic!r} to ask about. get_recommendations lists topics."
        )
    state[QUIZ] = {
        "topic": topic,
        "questions": [{key: each[key] for key in ("choices", "answer", "source")} for each in questions],
    }
    return {
        "topic": topic,
        "difficulty_level": level,
        "questions": [{key: each[key] for key in ("question", "choices", "source")} for each in questions],
    }


def answer_quiz(answers: list[str], *, tool_context: ToolContext) -> Result:
    """Mark the open quiz and record its score. Give one letter or word for each question, in order."""
    if not (quiz := tool_context.state.get(QUIZ)):
        raise InputError("No quiz is open. Start one with make_quiz.")
    questions = quiz["questions"]
    given = [
        word for answer in answers for word in answer.replace(",", " ").split() if not re.fullmatch(r"\d[.):]", word)
    ]
    if len(given) != len(questions):
        raise InputError(
            f"The quiz has {len(questions)} questions, and you gave {len(given)} answers. Give one for each."
        )
    marks = [
        {
            "given": one_line(answer, 60),
            "right": quizzes.is_right(question, answer),
            "answer": question["answer"],
            "source": question["source"],
        }
        for question, answer in zip(questions, given, strict=True)
    ]
    grade = calculate_quiz_grade(sum(mark["right"] for mark in marks), len(marks), tool_context=tool_context)
    record_topic_completion(quiz["topic"], grade["percentage"], tool_context=tool_context)
    tool_context.state[QUIZ] = {}
    return {"topic": quiz["topic"], "marks": marks, **grade}


def _quiz_level(topic: str, state: Any) -> str:
    scores = {name.casefold(): score for name, score in state.get(SCORES, {}).items()}
    level = LEVELS.index(level_of(state))
    if scores:
        past = scores.get(topic.casefold(), sum(scores.values()) / len(scores))
        level += 1 if past >= STRONG else -1 if past < WEAK else 0
    return LEVELS[max(0, min(level, len(LEVELS) - 1))]
