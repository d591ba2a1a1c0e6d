"""The tutor's tools for lessons, preferences and progress."""

import re
import time

from docs_assistant.agents.docs import offering
from docs_assistant.agents.toolbox import Result, checked
from docs_assistant.agents.turn import ToolContext, Turn
from docs_assistant.agents.tutor import lessons
from docs_assistant.agents.tutor.learner import (
    GOALS,
    LANGUAGE,
    LEVEL,
    LEVELS,
    QUIZ,
    READ,
    SCORES,
    TOPIC,
    TOPICS,
    level_of,
)
from docs_assistant.errors import InputError
from docs_assistant.text.strings import clip, listed, stamp

MAX_TOPICS = 500
_FURTHER_TOKENS = 1200
_GRADES = (("A", 90), ("B", 80), ("C", 70), ("D", 60))


def set_user_preferences(language: str, difficulty_level: str, *, tool_context: ToolContext) -> Result:
    """Keep the learner's language and level: beginner, intermediate or advanced."""
    language, level = checked(language, "language", 40), difficulty_level.strip().lower()
    if level not in LEVELS:
        raise InputError(f"{difficulty_level[:40]!r} is not a level. Choose {listed(LEVELS, 'or')}.")
    if not re.fullmatch(r"[^\W\d][^\s{}<>:]*(?: [^\s{}<>:]+){0,2}", language):  # it enters the instruction
        raise InputError(f"{language!r} is not a language. Give its name or code, such as English or pt-BR.")
    tool_context.state.update({LANGUAGE: language, LEVEL: level})
    return {"language": language, "difficulty_level": level}


async def start_learning_session(topic: str, *, tool_context: ToolContext) -> Result:
    """Begin a lesson on a topic, from the docs."""
    topic, state = checked(topic, "topic", 200), tool_context.state
    found, level = await lessons.find(Turn.of(tool_context), topic), level_of(state)
    passages = found.passages
    shown = passages[: 2 + LEVELS.index(level)]
    if level == LEVELS[0]:  # in the order in which the page explains things
        shown.sort(key=lambda each: (each.page != passages[0].page, each.line))
    started = stamp(time.time())
    state.update({TOPIC: topic, "session_start_time": started})
    state[READ] = list(dict.fromkeys([*state.get(READ, []), *(each.page for each in shown)]))[-MAX_TOPICS:]
    return {
        "topic": topic,
        "docs_set": found.library.origin.name or None,
        "started_at": started,
        "difficulty_level": state.get(LEVEL),
        "language": state.get(LANGUAGE),
        "passages": [offering.described(each, found.library) for each in shown],
    } | ({"more_passages": found.offered(_FURTHER_TOKENS, shown)} if Turn.of(tool_context).asking else {})


def calculate_quiz_grade(correct_answers: int, total_questions: int, *, tool_context: ToolContext) -> Result:
    """Turn a count of right answers into a percentage and a grade. Records nothing."""
    if not 0 <= correct_answers <= total_questions or total_questions < 1:
        raise InputError("Give at least one question, and from 0 to that many correct answers.")
    percentage = 100 * correct_answers / total_questions
    tool_context.state.update({"temp:raw_score": correct_answers, "temp:quiz_percentage": percentage})
    grade = next((letter for letter, least in _GRADES if percentage >= least), "F")
    return {
        "score": f"{correct_answers}/{total_questions}",
        "percentage": 1000 * correct_answers // total_questions / 10,
        "grade": grade,
    }


def record_topic_completion(topic: str, quiz_score: float, *, tool_context: ToolContext) -> Result:
    """Record a finished topic with its score, from 0 to 100."""
    topic, state = checked(topic, "topic", 200), tool_context.state
    if not 0 <= quiz_score <= 100:
        raise InputError(f"{quiz_score:g} is not a score. Give a percentage from 0 to 100.")
    covered = list(state.get(TOPICS, []))
    topic = next((each for each in covered if each.casefold() == topic.casefold()), topic)
    if topic not in covered and len(covered) >= MAX_TOPICS:
        raise InputError(f"{MAX_TOPICS} topics are recorded, which is the limit. reset_progress starts afresh.")
    score = int(quiz_score) if quiz_score == int(quiz_score) else round(quiz_score, 1)
    state.update({TOPICS: list(dict.fromkeys([*covered, topic])), SCORES: state.get(SCORES, {}) | {topic: score}})
    return {"topic": topic, "quiz_score": score, "topics_count": len(state[TOPICS])}


def get_user_progress(*, tool_context: ToolContext) -> Result:
    """Show the topics covered, their scores and the average."""
    state = tool_context.state
    scores = state.get(SCORES, {})
    return {
        "topics_covered": state.get(TOPICS, []),
        "quiz_scores": scores,
        "average_score": round(sum(scores.values()) / len(scores), 1) if scores else None,
        "learning_goals": state.get(GOALS, []),
    }


async def search_past_lessons(query: str, *, tool_context: ToolContext) -> Result:
    """Search the memory of earlier lessons."""
    found = await tool_context.search_memory(checked(query, "query", 2000))
    texts = [(each, "".join(part.text or "" for part in each.content.parts)) for each in found.memories]
    past = [{"id": each.id, "date": (each.timestamp or "")[:10], "text": clip(text, 600)} for each, text in texts]
    return {"lessons": ([each for each in past if not each["text"].startswith("/")] or past)[:5]}


def reset_progress(*, tool_context: ToolContext) -> Result:
    """Clear topics, scores and pages read. Preferences and goals stay."""
    cleared = len(tool_context.state.get(TOPICS, []))
    tool_context.state.update({TOPICS: [], SCORES: {}, READ: [], QUIZ: {}})
    return {"topics_cleared": cleared}


def set_learning_goals(goals: list[str], *, tool_context: ToolContext) -> Result:
    """Keep what the learner wants to be able to do."""
    if not 1 <= len(goals) <= 20:
        raise InputError("Give 1 to 20 goals.")
    tool_context.state[GOALS] = kept = [checked(goal, "goal", 200) for goal in goals]
    return {"learning_goals": kept}
