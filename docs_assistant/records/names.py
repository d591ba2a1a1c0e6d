"""Names that are stored, and so can never change."""

DOCS = "docs_assistant"
JOURNAL = "ops_journal"
TUTOR = "personal_tutor"
APPS = {"docs": DOCS, "journal": JOURNAL, "tutor": TUTOR}
ALL_APPS = tuple(APPS.values())

ANSWER = "last_answer"
LESSON = "last_tutor_response"
STATUS = "last_status"
SOURCES = "last_sources"
UNVERIFIED = "last_unverified"

PIPED = "Piped input:\n"
"""Starts the second part of a user's message, which holds what was piped in."""

# Keys of an event's custom_metadata.
OFF_THE_RECORD = "off_the_record"
"""On every event of a turn that must stay out of memory."""
KIND = "kind"
"""On a reply: `docs`, `noted`, `recall`, `command` or `forget`. Recalling and forgetting are not remembered."""
BASIS = "basis"
"""On a reply from the docs: the query, the version and the passages that it rests on."""
GAP = "docs_gap"
"""On a reply that the docs could not give."""
RECALLED = "recalled"
"""On a reply made from memory: the ids of what it used."""
