"""Names that are stored, and so can never change."""

DOCS = "docs_assistant"
JOURNAL = "ops_journal"
TUTOR = "personal_tutor"
APPS = {"docs": DOCS, "journal": JOURNAL, "tutor": TUTOR}
ALL_APPS = tuple(APPS.values())

# Keys of a session's state.
ANSWER = "last_answer"
LESSON = "last_tutor_response"
STATUS = "last_status"
REASON = "last_reason"
CONFIDENCE = "last_confidence"
SOURCES = "last_sources"
UNVERIFIED = "last_unverified"

# Keys of an event's custom_metadata.
RECORD = "answer"
"""On the event that ends a turn: its `Answer`."""
OFF_THE_RECORD = "off_the_record"
"""On every event of a turn that must stay out of memory."""

BASIS = "basis"
"""In the metadata of a remembered reply from the docs: its `Basis`."""
PIPED = "Piped input:\n"
"""Starts the second part of a user's message, which holds what was piped in."""
BLANK = "[forgotten]"
"""Stands in stored sessions where forgotten text stood."""


def signed(user: str) -> str:
    """Stands before the date, in a reply that gives something of this user's to another. `erase` looks for it."""
    return f" by {user} on " if user else " on "
