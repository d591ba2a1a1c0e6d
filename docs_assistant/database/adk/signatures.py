"""One user's name in what others have: in `app:` state, and in the replies that gave them a verified answer."""

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from docs_assistant.database.adk.sessions import edit_event, events_mentioning
from docs_assistant.database.adk.state import StateRow, edit_state
from docs_assistant.records import names

AUTHOR_FIELD = "added_by"
"""Where a value in `app:` state, or in an event, names the user who made it."""


def unsign_events(connection: Connection, app: str, user: str) -> None:
    """Of all users, with the copy of a reply that their sessions' state holds. `sharing` does the same for a member."""
    for seen in events_mentioning(connection, app, AUTHOR_FIELD):
        if unsigned(seen.data, user) != seen.data:
            row = StateRow.of_session(app, seen.user, seen.session)
            edit_state(connection, row, lambda state: _unnamed(state, user))
            edit_event(connection, seen, lambda event: replace(event, data=_unnamed(event.data, user)))


def unsigned(value: Any, user: str) -> Any:
    if isinstance(value, dict):
        return {key: unsigned(item, user) for key, item in value.items() if (key, item) != (AUTHOR_FIELD, user)}
    return [unsigned(item, user) for item in value] if isinstance(value, list) else value


def _unnamed(value: Any, user: str) -> Any:
    """Unsigned, and without the name in its texts either."""
    if isinstance(value, dict):
        return {key: _unnamed(item, user) for key, item in value.items() if (key, item) != (AUTHOR_FIELD, user)}
    if isinstance(value, list):
        return [_unnamed(item, user) for item in value]
    return value.replace(names.signed(user), names.signed("")) if isinstance(value, str) else value


def renamed(value: Any, old: str, new: str) -> Any:
    if isinstance(value, dict):
        return {
            key: new if (key, item) == (AUTHOR_FIELD, old) else renamed(item, old, new) for key, item in value.items()
        }
    return [renamed(item, old, new) for item in value] if isinstance(value, list) else value


def is_signed_by_another(value: Any, user: str) -> bool:
    if isinstance(value, dict):
        return value.get(AUTHOR_FIELD, user) != user or is_signed_by_another(list(value.values()), user)
    return isinstance(value, list) and any(is_signed_by_another(item, user) for item in value)
