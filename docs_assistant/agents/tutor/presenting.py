"""The tutor's results, as Markdown for people."""

from docs_assistant.agents.toolbox import Result, Toolbox
from docs_assistant.agents.tutor import quiz_tools, recommending, tools
from docs_assistant.agents.tutor.quizzes import LETTERS
from docs_assistant.records.answer import Citation
from docs_assistant.text.strings import counted, one_line
from docs_assistant.wording.places import linked, place

ASK_PREFERENCES = (
    "Which language and level suit you? Tell me with "
    "`set_user_preferences --language English --difficulty-level beginner` (or intermediate, or advanced)."
)


def _lesson(result: Result) -> str:
    parts = [f"# {result['topic']} ({result['difficulty_level'] or 'beginner'})"]
    for each in result["passages"]:
        versions = f" (for {', '.join(each['only_for_versions'])})" if "only_for_versions" in each else ""
        source = Citation.model_validate(each).but(is_of_set=bool(result["docs_set"]))
        heading = each["heading"].rpartition(" > ")[2]
        parts += [f"## {heading}{versions}", each["text"], linked(f"Source: {place(source)}", source)]
    if not result["passages"]:
        parts.append(
            "The docs have nothing on this. `get_recommendations` lists topics; a chat model can teach any other."
        )
    elif (result["language"] or "en").lower().partition("-")[0] not in ("en", "english"):
        parts.append(f"These are the docs' own words. With a chat model, I teach in {result['language']}.")
    return "\n\n".join(parts if result["difficulty_level"] else [*parts, ASK_PREFERENCES])


def _progress(result: Result) -> str:
    lines = [f"- {topic}: {score}%" for topic, score in result["quiz_scores"].items()]
    closing = f"{counted(len(lines), 'topic')} covered, with an average of {result['average_score'] or 0:g}%."
    goals = ["Goals: " + "; ".join(result["learning_goals"])] if result["learning_goals"] else []
    return "\n\n".join([*(["\n".join(lines), closing] if lines else ["No topics covered yet."]), *goals])


def _quiz(result: Result) -> str:
    parts = [f"# Quiz: {result['topic']} ({result['difficulty_level']})"]
    for number, each in enumerate(result["questions"], 1):
        choices = "  ".join(f"{letter}) `{choice}`" for letter, choice in zip(LETTERS, each["choices"], strict=False))
        parts.append(f"{number}. {each['question']} ({each['source']})\n\n   {choices or 'Type the missing word.'}")
    example = ",".join("a" if each["choices"] else "word" for each in result["questions"])
    return "\n\n".join([*parts, f"Fill each gap, in order: `answer_quiz --answers={example}`"])


def _marks(result: Result) -> str:
    lines = [
        f"{number}. {'Right' if each['right'] else 'Wrong'}: `{each['answer']}` ({each['source']})"
        for number, each in enumerate(result["marks"], 1)
    ]
    return "\n".join([*lines, "", f"{_grade(result)} Recorded for {result['topic']}."])


def _grade(result: Result) -> str:
    return f"{result['score']} is {result['percentage']:g}%: grade {result['grade']}."


def _recommendations(result: Result) -> str:
    lines = []
    for each in result["recommendations"]:
        page = f"[{each['docs_set']}] {each['page']}" if each["docs_set"] else each["page"]
        lines.append(f"- {each['topic']}: {each['reason']}" + (f" ({page})" if each["page"] else ""))
    return "\n".join(lines) or "You have read every page, and no score is weak."


TOOLBOX = Toolbox(
    {
        tools.set_user_preferences: lambda result: (
            f"Lessons are now {result['difficulty_level']}, in {result['language']}."
        ),
        tools.start_learning_session: _lesson,
        quiz_tools.make_quiz: _quiz,
        quiz_tools.answer_quiz: _marks,
        tools.calculate_quiz_grade: _grade,
        tools.record_topic_completion: lambda result: f"Recorded {result['topic']} with {result['quiz_score']}%.",
        tools.get_user_progress: _progress,
        tools.search_past_lessons: lambda result: (
            "\n".join(f"- {each['date']}: {one_line(each['text'], 300).lstrip('# ')}" for each in result["lessons"])
            or "No earlier lesson matches."
        ),
        tools.set_learning_goals: lambda result: f"Your goals: {'; '.join(result['learning_goals'])}.",
        recommending.get_recommendations: _recommendations,
        tools.reset_progress: lambda result: (
            f"Cleared {counted(result['topics_cleared'], 'topic')}. Preferences and goals stay."
        ),
    },
    reading_only=frozenset({"get_user_progress", "search_past_lessons", "get_recommendations", "calculate_quiz_grade"}),
)
