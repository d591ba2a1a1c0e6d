"""Asking a library as the tools do, without a turn around it."""

from docs_assistant.agents.docs import lookups
from docs_assistant.library.questions.query import Question


def answer_to(library, question, version=None):
    return lookups.search(library, Question(question), version).answer
