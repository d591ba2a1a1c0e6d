"""Who has anything in a database."""

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.database.core import run
from docs_assistant.memory import scopes
from docs_assistant.memory.schema import SIGNED_TABLES


def in_each_app(connection: Connection) -> list[tuple[str, str]]:
    """Each app with each of its users."""
    remembered = [(scope.app, scope.user) for scope in scopes.everyone(connection)]
    return list(dict.fromkeys([*remembered, *adk.owners(connection)]))


def everyone(connection: Connection) -> list[str]:
    """Also those who only signed something that is shared."""
    authors = " UNION ".join(f"SELECT author FROM {table} WHERE author <> ''" for table in SIGNED_TABLES)
    return sorted({*(user for _, user in in_each_app(connection)), *run(connection, authors).scalars()})
