"""The journal's tools that keep state. Each item has a key of its own, so that writers at once lose nothing."""

import re
import time
from collections.abc import Mapping
from typing import Any

from docs_assistant.agents.journal import caution
from docs_assistant.agents.toolbox import Result, checked
from docs_assistant.agents.turn import ToolContext
from docs_assistant.database.adk import AUTHOR_FIELD
from docs_assistant.errors import InputError
from docs_assistant.text.strings import digest, stamp

MAX_OPERATIONS, MAX_PREFERENCES, MAX_BOOKMARKS = 500, 100, 200
_OPERATION, _PREFERENCE, _BOOKMARK = "operation_", "user:preference_", "app:bookmark_"


def log_operation(operation: str, details: str = "", *, tool_context: ToolContext) -> Result:
    """Add what you just did to this session's log."""
    entry = {"at": stamp(time.time()), "operation": checked(operation, "operation", 300)}
    entry["details"] = checked(details, "details", 2000) if details.strip() else ""
    logged = _items(tool_context, _OPERATION)
    if len(logged) >= MAX_OPERATIONS:
        raise InputError(f"A session's log holds {MAX_OPERATIONS} operations. Start a new session, without -c.")
    number = max((int(key.removeprefix(_OPERATION)) for key in logged), default=0) + 1
    tool_context.state[f"{_OPERATION}{number:03}"] = entry
    return {"logged": entry, "count": len(logged) + 1}


def get_session_summary(*, tool_context: ToolContext) -> Result:
    """Show this session's log, as Markdown for a hand-over."""
    logged = [entry for _, entry in sorted(_items(tool_context, _OPERATION).items())]
    return {"operations": logged, "count": len(logged)}


def set_preference(key: str, value: str, *, tool_context: ToolContext) -> Result:
    """Keep a preference across sessions."""
    name, value = checked(key, "key", 60), checked(value, "value", 500)
    _put(tool_context, _PREFERENCE, name, value, MAX_PREFERENCES)
    return {"key": name, "value": value}


def get_preferences(*, tool_context: ToolContext) -> Result:
    """Show your preferences."""
    return {"preferences": preferences(tool_context.state.to_dict())}


def add_team_bookmark(name: str, url: str, *, tool_context: ToolContext) -> Result:
    """Share a link with everyone who uses this database."""
    bookmark = {"name": checked(name, "name", 100), "url": checked(url, "URL", 1000)}
    if not re.fullmatch(r"(?i)[a-z][a-z0-9+.-]*://\S+", re.sub(r"\[masked [\w ]+\]", "x", bookmark["url"])):
        raise InputError(f"{url[:60]!r} is not a URL. Give it whole, such as https://status.example.com.")
    caution.require_users_word(tool_context, bookmark["url"])
    key = digest(bookmark["name"].casefold(), length=10)
    _put(tool_context, _BOOKMARK, key, bookmark | {AUTHOR_FIELD: tool_context.user_id}, MAX_BOOKMARKS)
    return {"bookmark": bookmark}


def list_team_bookmarks(*, tool_context: ToolContext) -> Result:
    """Show the team's links."""
    # Without who added them: a name copied into other people's sessions and replies could not be erased.
    found = [{"name": each["name"], "url": each["url"]} for each in _items(tool_context, _BOOKMARK).values()]
    return {"bookmarks": sorted(found, key=lambda each: each["name"].casefold()), "count": len(found)}


def preferences(state: Mapping[str, Any]) -> dict[str, str]:
    return {key.removeprefix(_PREFERENCE): value for key, value in sorted(state.items()) if key.startswith(_PREFERENCE)}


def _items(context: ToolContext, prefix: str) -> dict[str, Any]:
    return {key: value for key, value in context.state.to_dict().items() if key.startswith(prefix)}


def _put(context: ToolContext, prefix: str, name: str, value: object, most: int) -> None:
    if prefix + name not in context.state and len(_items(context, prefix)) >= most:
        raise InputError(f"There are {most} of these already, which is the limit. Remove one with `state unset`.")
    context.state[prefix + name] = value
