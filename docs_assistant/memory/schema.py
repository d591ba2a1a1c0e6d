"""Our tables' names."""

from collections.abc import Iterable

from docs_assistant.database import adk

FORMAT_TABLE = "assistant_format"
SCOPES_TABLE = "assistant_scopes"
PGVECTOR_TABLE = "assistant_pgvectors"
SCOPED_TABLES = tuple(
    f"assistant_{name}" for name in ("conversations", "episodes", "traits", "vectors", "facts", "forgotten", "notes")
)
SIGNED_TABLES = ("assistant_answers", "assistant_shared_notes")
"""Shared by all users. Each row names its `author`."""
NO_SCOPE = 0
"""In `assistant_forgotten`, for hashes that belong to no scope: see `watching` and `ledger`."""


def ours(tables: Iterable[str]) -> list[str]:
    """With ADK's, and without those of a program that shares the database."""
    return sorted(name for name in tables if name in adk.TABLES or name.startswith("assistant_"))
