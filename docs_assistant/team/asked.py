"""The gaps that stored turns record. Each lies in its asker's own event, and so goes when that does."""

from contextlib import suppress

from pydantic import ValidationError
from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.memory.isolation import access
from docs_assistant.records import names, stored
from docs_assistant.records.answer import Gap


def every_gap(connection: Connection) -> list[Gap]:
    """Of all users, oldest first."""
    return _shared(connection) if access.of(connection) else _in_events(connection)


def _shared(connection: Connection) -> list[Gap]:
    """In a team's database, where the server picks them out of events that a member cannot read."""
    asked = []
    for fields in adk.sharing.shared_gaps(connection):
        with suppress(ValidationError):
            asked.append(Gap.model_validate(fields))
    return asked


def _in_events(connection: Connection) -> list[Gap]:
    asked = []
    for event in adk.events_mentioning(connection, names.DOCS, stored.GAP_FIELD):
        answer = stored.answer_of(event.metadata, event.state_delta)
        gap = answer.docs_gap if answer and not event.metadata.get(names.OFF_THE_RECORD) else None
        if gap and names.BLANK not in gap.question:
            asked.append(gap)
    return asked
