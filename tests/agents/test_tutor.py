import os
import random
import re
from datetime import UTC, datetime

import pytest

from docs_assistant.agents.tutor import quizzes
from docs_assistant.folders import BUNDLED_PAGES
from tests.support.commands import everything_stored
from tests.support.providers import MODELS, Step


@pytest.fixture
def tutor(cli):
    return lambda *arguments: cli.tool("tutor", *arguments)


@pytest.mark.parametrize(
    ("correct", "grade"), [(1000, "A"), (900, "A"), (899, "B"), (800, "B"), (700, "C"), (600, "D"), (599, "F")]
)
def test_grades_whose_working_values_are_never_stored(tutor, home, correct, grade):
    assert (
        tutor("calculate_quiz_grade", "--correct-answers", correct, "--total-questions", 1000).result["grade"] == grade
    )
    assert "temp:" not in everything_stored(home / "assistant.db")


def test_preferences_are_asked_for_and_then_shape_lessons(cli, tutor, provider):
    first = tutor("start_learning_session", "--topic", "rolling back")
    assert "Which language and level" in first["state"]["last_tutor_response"]
    assert "Source: rollback.md:" in first["state"]["last_tutor_response"]
    assert first["state"]["current_topic"] == "rolling back"
    assert abs((datetime.now(UTC) - datetime.fromisoformat(first["state"]["session_start_time"])).total_seconds()) < 600

    tutor("set_user_preferences", "--language", "Spanish", "--difficulty-level", "Advanced")
    later = tutor("start_learning_session", "--topic", "rolling back")
    assert len(later.result["passages"]) > len(first.result["passages"])
    assert "Which language" not in later["state"]["last_tutor_response"]
    turn = cli.ask("Hola", "--agent", "tutor", "--model", MODELS["gemini"])
    assert "language: Spanish\\nThe learner's level: advanced" in provider.sent
    assert "current_topic" not in turn["state"]
    assert "rollback" in str(tutor("search_past_lessons", "--query", "rolling back").result)
    assert tutor("search_past_lessons", "--query", "lasagne").result == {"lessons": []}


def test_progress_recommendations_and_reset(tutor, db):
    for topic, score in (("logging in", 90), ("reading logs", 20), ("Reading Logs", 50)):
        tutor("record_topic_completion", "--topic", topic, "--quiz-score", score)
    tutor("set_learning_goals", "--goals", "store secrets", "logging in")
    tutor("start_learning_session", "--topic", "installing")
    progress = tutor("get_user_progress").result
    assert (progress["quiz_scores"], progress["average_score"]) == ({"logging in": 90, "reading logs": 50}, 70)
    assert tutor("get_user_progress", "--user", "lee").result["topics_covered"] == []

    advice = [(each["page"], each["reason"]) for each in tutor("get_recommendations").result["recommendations"]]
    assert advice[:3] == [
        ("configuration.md", "one of your goals"),
        ("releases.md", "you scored 50%"),
        ("index.md", "not read yet"),
    ]
    assert "install.md" not in dict(advice)
    state = tutor("reset_progress")["state"]
    assert (state["user:topics_covered"], state["user:quiz_scores"], len(state["user:learning_goals"])) == ([], {}, 2)


def test_a_quiz_comes_from_the_pages_is_recorded_and_adapts(cli, tutor):
    def take(is_right):
        made = tutor("make_quiz", "--topic", "releases and logs")
        keys = made["state"]["user:open_quiz"]["questions"]
        for question, key in zip(made.result["questions"], keys, strict=True):
            page, line = question["source"].split(":")
            assert "____" in question["question"]
            assert key["answer"] in " ".join((BUNDLED_PAGES / page).read_text().split("\n")[int(line) - 1 :][:2])
        letters = ["abcd"[key["choices"].index(key["answer"])] if key["choices"] else key["answer"] for key in keys]
        result = tutor("answer_quiz", f"--answers={','.join(letter if is_right else 'z' for letter in letters)}").result
        return made.result["difficulty_level"], result["grade"]

    tutor("set_user_preferences", "--language", "en", "--difficulty-level", "intermediate")
    assert [take(True), take(False), take(True)] == [("intermediate", "A"), ("advanced", "F"), ("beginner", "A")]
    assert tutor("get_user_progress").result["quiz_scores"] == {"releases and logs": 100}
    count = len(cli.ask("quiz me on deploying", "--agent", "tutor").result["questions"])
    assert cli.ask(" ".join("a" * count), "--agent", "tutor").calls == ["answer_quiz"]


def test_a_beginner_is_taught_from_the_guide(tutor, cli, write, provider, embeddings):
    os.environ["DOCS_ASSISTANT_PAGES"] = str(
        write(
            {
                "internals/cache.md": "# The cache\n\nThe cache is a tree of blobs. The cache is sharded by hash.",
                "guides/speed.md": "# Faster builds\n\nTurn the cache on with `acme build --cache`.",
            }
        )
    )
    lesson = lambda: tutor("start_learning_session", "--topic", "the cache").result["passages"][0]["page"]  # noqa: E731
    assert lesson() == "guides/speed.md"
    provider.script = [Step(call="start_learning_session", args={"topic": "the cache"}), Step("Like so.")]
    cli.ask("teach me about the cache", "--agent", "tutor", "--model", MODELS["gemini"])
    assert re.findall('"source": "(.*?):', provider.sent) == ["guides/speed.md"]
    tutor("set_user_preferences", "--language", "en", "--difficulty-level", "advanced")
    assert lesson() == "internals/cache.md"


def test_a_quiz_blanks_only_whole_names(indexed):
    text = (
        "Run `acme lock` to write the file `acme.lock` under `.cache/lock` for you.\n\n"
        "Pass `--config.file=a.yml` or `--keep-{daily,weekly}` or `--log*` or `--[no-]color` when you start it.\n\n"
        "Use `-n/--dry-run`, or else `--dry-run-all`, to see what it would do."
    )
    library = indexed({"a.md": f"# A\n\n{text}"})
    passages = library.passages_of("a.md")
    made = [each for seed in range(9) for each in quizzes.make(passages, [], library, "advanced", random.Random(seed))]
    assert {each["answer"] for each in made} == {"lock", "--config.file", "--dry-run", "--dry-run-all"}
    gaps = {gap for each in made for gap in re.findall(r"[^\s`]*____[^\s`]*", each["question"])}
    assert gaps == {"____", "____=a.yml", "-n/____"}
