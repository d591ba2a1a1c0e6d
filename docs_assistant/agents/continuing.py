"""Choosing the session that a message belongs to. Loads no ADK, so that a wrong id is refused quickly."""

from docs_assistant.agents.resources import Resources
from docs_assistant.database import adk
from docs_assistant.memory import sessions
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.records.reasons import Reason, Status
from docs_assistant.text.version_numbers import is_bare_version
from docs_assistant.understanding import going_on


async def choose_session(
    resources: Resources, app: str, *, named: str | None, resume: bool, message: str = ""
) -> str | None:
    """None for a new one. `named` is an id or a prefix of one, and `resume` asks for the latest."""
    memory, user = resources.memory, resources.settings.user
    if named is not None:
        return (await sessions.find(memory, user, [app], named, "Leave out --session to start a new one.")).id
    goes_on = app == names.DOCS and going_on.read(message) is not None
    if not (resume or goes_on or is_bare_version(message)):
        return None
    latest = await sessions.latest(memory, user, [app])
    if resume:
        if not latest:
            notice("There is no session to continue, so this is a new one.")
        return latest.id if latest else None
    # The answer to "which version?" belongs to the session that asked, and "more" to the one that answered, even
    # without -c.
    state = await memory.read(adk.read_state, adk.StateRow.of_session(app, user, latest.id)) if latest else {}
    has_answered = state.get(names.SOURCES) or state.get(names.REASON) == Reason.NOTHING_MORE
    is_meant = state.get(names.STATUS) == Status.NEEDS_VERSION or (goes_on and has_answered)
    return latest.id if latest and is_meant else None
