"""Choosing the session that a message belongs to. Loads no ADK, so that a wrong id is refused quickly."""

import asyncio

from docs_assistant.agents.resources import Resources
from docs_assistant.database import adk
from docs_assistant.memory import sessions
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.text.version_numbers import is_bare_version
from docs_assistant.understanding import syntax

_LEANING_CHARS = 120
_RECENT_SECONDS = 3600
_OPEN_ENDED = (Reason.NOTHING_MORE, Reason.FORGET_UNSURE)


async def choose_session(
    resources: Resources, app: str, *, named: str | None, resume: bool, message: str = ""
) -> str | None:
    """None for a new one. `named` is an id or a prefix of one, and `resume` asks for the latest."""
    memory, user = resources.memory, resources.settings.user
    if named is not None:
        return (await sessions.find(memory, user, [app], named, "Leave out --session to start a new one.")).id
    latest = await sessions.latest(memory, user, [app]) if resume or 0 < len(message) < _LEANING_CHARS else None
    if resume and not latest:
        notice("There is no session to continue, so this is a new one.")
    return latest.id if latest and (resume or await _goes_on(resources, latest, message)) else None


async def _goes_on(resources: Resources, session: adk.StoredSession, message: str) -> bool:
    """Even without -c, the answer to "which version?" belongs to the session that asked, "more" to the one that
    answered, and "forget that" to one that has only just ended."""
    row = adk.StateRow.of_session(session.app, resources.settings.user, session.id)
    state = await resources.memory.read(adk.read_state, row)
    if state.get(names.STATUS) == Status.NEEDS_VERSION and is_bare_version(message):
        return True
    age = await resources.memory.now(resources.settings.user) - session.updated_at
    is_recent = session.app == names.DOCS and age < _RECENT_SECONDS
    is_waiting = state.get(names.STATUS) == Status.NEEDS_VERSION or state.get(names.REASON) in _OPEN_ENDED
    if not (is_recent or is_waiting or state.get(names.SOURCES)):
        return False
    product = (resources.docs.named_in(message) or resources.docs.every)[0].name if session.app == names.DOCS else ""
    if state.get(names.REASON) == Reason.TWO_PRODUCTS and message.strip(" .!?").lower() == product.lower():
        return True
    if is_waiting and syntax.version_in(message, product):
        return True
    return await asyncio.to_thread(resources.interpreter.leans_back, message, product, is_recent=is_recent)
