"""What state holds about a learner. Their turns take a lock, so each reads the collections in it afresh."""

from typing import Any

LEVELS = ("beginner", "intermediate", "advanced")
LANGUAGE, LEVEL, GOALS = "user:language", "user:difficulty_level", "user:learning_goals"
TOPICS, SCORES, READ, QUIZ = "user:topics_covered", "user:quiz_scores", "user:pages_read", "user:open_quiz"
TOPIC = "current_topic"
WEAK, STRONG = 70, 85
"""A score below the first needs more work, and one from the second on earns a harder quiz."""


def level_of(state: Any) -> str:
    return str(state.get(LEVEL) or LEVELS[0])
