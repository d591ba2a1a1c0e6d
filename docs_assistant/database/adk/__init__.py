"""All that we know of how ADK stores sessions: its tables, and the JSON of its events. No other module may know it.

We go behind ADK's back to list sessions without importing it, which takes seconds, and to delete what it cannot.
tests/test_adk_contract.py fails when an upgrade of ADK changes anything that this relies on.
"""

from docs_assistant.database.adk import sharing
from docs_assistant.database.adk.copying import Rows, add_rows, as_members, owners, read_rows
from docs_assistant.database.adk.events import Edits, Holder, Json, StoredEvent, ToolMessage, other_fields
from docs_assistant.database.adk.sessions import (
    StoredSession,
    delete_session,
    delete_user,
    events_mentioning,
    has_session,
    read_events,
    read_sessions,
    session_counts,
    undo_turn,
    write_event,
)
from docs_assistant.database.adk.signatures import AUTHOR_FIELD, unsign_events, unsigned
from docs_assistant.database.adk.state import StateRow, edit_state, read_state
from docs_assistant.database.adk.tables import MARKER_TABLE, TABLES, add_indexes, has_tables, is_older_layout, prepare

__all__ = [
    "AUTHOR_FIELD",
    "MARKER_TABLE",
    "TABLES",
    "Edits",
    "Holder",
    "Json",
    "Rows",
    "StateRow",
    "StoredEvent",
    "StoredSession",
    "ToolMessage",
    "add_indexes",
    "add_rows",
    "as_members",
    "delete_session",
    "delete_user",
    "edit_state",
    "events_mentioning",
    "has_session",
    "has_tables",
    "is_older_layout",
    "other_fields",
    "owners",
    "prepare",
    "read_events",
    "read_rows",
    "read_sessions",
    "read_state",
    "session_counts",
    "sharing",
    "undo_turn",
    "unsign_events",
    "unsigned",
    "write_event",
]
