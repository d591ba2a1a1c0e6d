"""The tutor's tools. A learner's turns take a lock, so each reads the collections in `user:` state afresh."""

import random
import re
import time
from typing import Any

from docs_assistant.agents.docs import offering
from docs_assistant.agents.toolbox import Result, checked
from docs_assistant.agents.turn import ToolContext, Turn
from docs_assistant.agents.tutor import lessons, quizzes
from docs_assistant.errors import InputError
from docs_assistant.library.index import PageRecord
from docs_assistant.text.strings import clip, listed, one_line, stamp

LEVELS = ("beginner", "intermediate", "advanced")
LANGUAGE, LEVEL, GOALS = "user:language", "user:difficulty_level", "user:learning_goals"
TOPICS, SCORES, READ, QUIZ = "user:topics_covered", "user:quiz_scores", "user:pages_read", "user:open_quiz"
TOPIC = "current_topic"
MAX_TOPICS = 500
_FURTHER_TOKENS = 1200
_WEAK, _STRONG = 70, 85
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
    found, level = await _material(topic, tool_context), level_of(state)
    passages = found.passages
    shown = passages[: 2 + LEVELS.index(level)]
    if level == LEVELS[0]:  # in the order in which the page explains things
        shown.sort(key=lambda each: (each.page != passages[0].page, each.line))
    started = stamp(time.time())
    state.update({TOPIC: topic, "session_start_time": started})
    state[READ] = list(dict.fromkeys([*state.get(READ, []), *(each.page for each in shown)]))[-MAX_TOPICS:]
    return {
        "topic": topic,
        "started_at": started,
        "difficulty_level": state.get(LEVEL),
        "language": state.get(LANGUAGE),
        "passages": [offering.described(each, found.library.versions) for each in shown],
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
        raise InputError(f"{quiz_score} is not a score. Give a percentage from 0 to 100.")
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


async def get_recommendations(*, tool_context: ToolContext) -> Result:
    """Suggest what to learn next, from goals, weak scores and unread pages."""
    library, version = await lessons.docs_of(Turn.of(tool_context))
    state = tool_context.state
    scores = state.get(SCORES, {})
    passed = {topic.casefold() for topic, score in scores.items() if score >= _WEAK}
    wanted = [(goal, "one of your goals") for goal in state.get(GOALS, []) if goal.casefold() not in passed][:5]
    weakest = sorted(scores, key=scores.get)[:3]
    wanted += [(topic, f"you scored {scores[topic]}%") for topic in weakest if scores[topic] < _WEAK]
    suggestions = [
        {
            "topic": topic,
            "reason": reason,
            "page": next(iter([each.page for each in (await _material(topic, tool_context)).passages]), None),
        }
        for topic, reason in wanted
    ]
    seen = {*state.get(READ, []), *(each["page"] for each in suggestions)}
    unread = (page for page in sorted(library.pages(), key=_reading_order) if page.path not in seen)
    fitting = (
        page
        for page in unread
        if any(
            library.versions.allows(each.scope, version) and not each.is_history
            for each in library.passages_of(page.path)
        )
    )
    suggestions += [
        {"topic": page.title, "reason": "not read yet", "page": page.path}
        for page, _ in zip(fitting, range(3), strict=False)
    ]
    return {"recommendations": suggestions}


async def make_quiz(topic: str, *, tool_context: ToolContext) -> Result:
    """Make a quiz from the docs' commands and flags. Past scores make it harder or easier."""
    topic, state = checked(topic, "topic", 200), tool_context.state
    found = await _material(topic, tool_context)
    library, version, passages = found.library, found.version, found.passages
    chance, level = random.Random(), _quiz_level(topic, state)
    pages = [page.path for page in library.pages() if page.path not in {each.page for each in passages[:1]}]
    others = [each for page in chance.sample(pages, min(len(pages), 10)) for each in library.passages_of(page)[:10]]
    others = [each for each in others if library.versions.allows(each.scope, version)]
    if not (questions := quizzes.make(passages, others, library.site.product, level, chance)):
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


def level_of(state: Any) -> str:
    return str(state.get(LEVEL) or LEVELS[0])


async def _material(topic: str, context: ToolContext) -> lessons.Material:
    return await lessons.find(Turn.of(context), topic, is_for_beginner=level_of(context.state) == LEVELS[0])


def _quiz_level(topic: str, state: Any) -> str:
    scores = {name.casefold(): score for name, score in state.get(SCORES, {}).items()}
    level = LEVELS.index(level_of(state))
    if scores:
        past = scores.get(topic.casefold(), sum(scores.values()) / len(scores))
        level += (past >= _STRONG) - (past < _WEAK)
    return LEVELS[max(0, min(level, len(LEVELS) - 1))]


def _reading_order(page: PageRecord) -> tuple[bool, int, str]:
    is_for_newcomers = re.search("index|intro|start|install|tutorial", page.path.lower())
    return not is_for_newcomers, page.path.count("/"), page.path
