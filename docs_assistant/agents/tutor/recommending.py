"""The tutor's tool that suggests what to learn next."""

import re
from itertools import islice

from docs_assistant.agents.toolbox import Result
from docs_assistant.agents.turn import ToolContext, Turn
from docs_assistant.agents.tutor import lessons
from docs_assistant.agents.tutor.learner import GOALS, READ, SCORES, TOPIC, WEAK
from docs_assistant.library.indexes.index import PageRecord
from docs_assistant.library.library import Library


async def get_recommendations(*, tool_context: ToolContext) -> Result:
    """Suggest what to learn next, from goals, weak scores and unread pages."""
    state = tool_context.state
    library, version = await lessons.docs_of(Turn.of(tool_context), state.get(TOPIC) or " ".join(state.get(GOALS, [])))
    scores = state.get(SCORES, {})
    passed = {topic.casefold() for topic, score in scores.items() if score >= WEAK}
    wanted = [(goal, "one of your goals") for goal in state.get(GOALS, []) if goal.casefold() not in passed][:5]
    weakest = sorted(scores, key=scores.get)[:3]
    wanted += [(topic, f"you scored {scores[topic]}%") for topic in weakest if scores[topic] < WEAK]
    suggestions = []
    for topic, reason in wanted:
        found = await lessons.find(Turn.of(tool_context), topic)
        suggestions.append(
            _suggestion(topic, reason, found.library, found.passages[0].page if found.passages else None)
        )
    seen = {*state.get(READ, []), *(each["page"] for each in suggestions)}
    unread = (page for page in sorted(library.pages(), key=_reading_order) if page.path not in seen)
    for page in islice((each for each in unread if _teaches(library, each, version)), 3):
        suggestions.append(_suggestion(page.title, "not read yet", library, page.path))
    return {"recommendations": suggestions}


def _suggestion(topic: str, reason: str, library: Library, page: str | None) -> Result:
    return {"topic": topic, "reason": reason, "page": page, "docs_set": library.origin.name or None}


def _teaches(library: Library, page: PageRecord, version: str | None) -> bool:
    passages = library.passages_of(page.path)
    return any(library.versions.allows(each.scope, version) and not each.is_history for each in passages)


def _reading_order(page: PageRecord) -> tuple[bool, int, str]:
    is_for_newcomers = re.search("index|intro|start|install|tutorial", page.path.lower())
    return not is_for_newcomers, page.path.count("/"), page.path
