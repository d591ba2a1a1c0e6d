"""Our tables, and the ordered migrations that make them. A released migration is never edited; append a new one."""

from collections.abc import Callable

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from docs_assistant.database import adk
from docs_assistant.database.core import Database, is_postgres, run, table_names
from docs_assistant.errors import InputError
from docs_assistant.notices import notice

FORMAT_TABLE = "assistant_format"
PGVECTOR_TABLE = "assistant_pgvectors"
SCOPED_TABLES = tuple(
    f"assistant_{name}" for name in ("conversations", "episodes", "traits", "vectors", "facts", "forgotten", "notes")
)
NO_SCOPE = 0
"""In `assistant_forgotten`, for hashes that belong to no scope: see `watching` and `ledger`."""


def _first_tables(connection: Connection) -> None:
    postgres = is_postgres(connection)
    serial, key, blob = ("SERIAL", "BIGINT", "BYTEA") if postgres else ("INTEGER", "INTEGER", "BLOB")
    statements = f"""
        CREATE TABLE assistant_scopes (
            id {serial} PRIMARY KEY, app TEXT NOT NULL, user_id TEXT NOT NULL,
            episodes INTEGER NOT NULL DEFAULT 0, conversations INTEGER NOT NULL DEFAULT 0,
            notes INTEGER NOT NULL DEFAULT 0, embedded INTEGER NOT NULL DEFAULT 0, model TEXT NOT NULL DEFAULT '',
            cleared_at DOUBLE PRECISION NOT NULL DEFAULT 0, UNIQUE (user_id, app));
        CREATE TABLE assistant_conversations (
            scope INTEGER NOT NULL, session_id TEXT NOT NULL, number INTEGER NOT NULL,
            summary TEXT NOT NULL DEFAULT '', by_model INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (scope, session_id));
        CREATE TABLE assistant_episodes (
            key {key} PRIMARY KEY, scope INTEGER NOT NULL, id TEXT NOT NULL, session_id TEXT NOT NULL,
            event_id TEXT NOT NULL, invocation_id TEXT NOT NULL, author TEXT NOT NULL, role TEXT NOT NULL,
            text TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, metadata TEXT NOT NULL, UNIQUE (scope, id));
        CREATE INDEX assistant_episodes_of_session ON assistant_episodes (scope, session_id, key);
        CREATE TABLE assistant_traits (
            scope INTEGER NOT NULL, number INTEGER NOT NULL, data {blob} NOT NULL, PRIMARY KEY (scope, number));
        CREATE TABLE assistant_vectors (
            scope INTEGER NOT NULL, number INTEGER NOT NULL, data {blob} NOT NULL, PRIMARY KEY (scope, number));
        CREATE TABLE assistant_facts (
            scope INTEGER NOT NULL, id TEXT NOT NULL, text TEXT NOT NULL, topic TEXT NOT NULL, value TEXT NOT NULL,
            confidence DOUBLE PRECISION NOT NULL, origin TEXT NOT NULL, session_id TEXT NOT NULL,
            event_id TEXT NOT NULL, made_at DOUBLE PRECISION NOT NULL, used_at DOUBLE PRECISION NOT NULL,
            uses INTEGER NOT NULL, ended_at DOUBLE PRECISION, metadata TEXT NOT NULL,
            model TEXT NOT NULL DEFAULT '', vector {blob}, PRIMARY KEY (scope, id));
        CREATE TABLE assistant_forgotten (
            scope INTEGER NOT NULL, tokens INTEGER NOT NULL, digest TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (scope, tokens, digest));
        CREATE TABLE assistant_notes (
            scope INTEGER NOT NULL, number INTEGER NOT NULL, title TEXT NOT NULL, content TEXT NOT NULL,
            tags TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, PRIMARY KEY (scope, number));
    """
    if postgres:
        statements += """
            CREATE TABLE assistant_words (rowid BIGINT PRIMARY KEY, terms TSVECTOR NOT NULL);
            CREATE INDEX assistant_words_terms ON assistant_words USING gin (terms)"""
    else:
        statements += "CREATE VIRTUAL TABLE assistant_words USING fts5(terms, tokenize=ascii, detail=none)"
    for statement in statements.split(";"):
        connection.exec_driver_sql(statement)


MIGRATIONS: list[Callable[[Connection], None]] = [_first_tables]
"""The format version is how many of these a database has had."""


async def prepare(database: Database, *, allow_foreign_tables: bool) -> set[str]:
    """Check that the database is one we can use, and bring our tables up to date. Returns its tables' names.

    With `allow_foreign_tables`, a database that holds only another program's tables is accepted.
    """
    tables, version = await database.read(_inspect)
    _check(database, tables, version, allow_foreign_tables)
    if version == len(MIGRATIONS) and (PGVECTOR_TABLE in tables or not database.location.is_postgres):
        return tables
    if version == len(MIGRATIONS) and not await database.read(_has_pgvector):
        return tables
    async with database.schema_lock():
        await database.use_write_ahead_log()
        if not version and database.location.schema and await database.read(_sees_other_tables):
            notice(
                f"Starting afresh in the schema {database.location.schema}. What is stored in the default schema of "
                f"{database.location} stays there: take schema= out of the URL to use it."
            )
        return await database.write(_migrate)


def _inspect(connection: Connection) -> tuple[set[str], int]:
    tables = table_names(connection)
    version = run(connection, f"SELECT version FROM {FORMAT_TABLE}").scalar() if FORMAT_TABLE in tables else 0
    return tables, version or 0


def _sees_other_tables(connection: Connection) -> bool:
    """Release 1.0 ignored a URL's schema."""
    query = f"SELECT to_regclass('{FORMAT_TABLE}') IS NOT NULL"
    return FORMAT_TABLE not in table_names(connection) and bool(run(connection, query).scalar())


def _check(database: Database, tables: set[str], version: int, allow_foreign_tables: bool) -> None:
    if version > len(MIGRATIONS):
        raise InputError(
            f"{database.location} was written by a newer docs-assistant (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}). Upgrade docs-assistant, or give --db another database."
        )
    if tables and not tables & {FORMAT_TABLE, adk.MARKER_TABLE} and not allow_foreign_tables:
        way_out = (
            "If it is an older ADK's, convert it with `adk migrate session`; otherwise give"
            if adk.is_older_layout(tables)
            else "Give"
        )
        raise InputError(f"{database.location} is another program's database. {way_out} --db another one.")


def _migrate(connection: Connection) -> set[str]:
    """In one transaction, so that a crash leaves the old format whole."""
    tables, version = _inspect(connection)
    if FORMAT_TABLE not in tables:
        run(connection, f"CREATE TABLE {FORMAT_TABLE} (version INTEGER NOT NULL)")
        run(connection, f"INSERT INTO {FORMAT_TABLE} VALUES (0)")
    for number, migration in enumerate(MIGRATIONS[version:], version + 1):
        migration(connection)
        run(connection, f"UPDATE {FORMAT_TABLE} SET version = :number", number=number)
    if is_postgres(connection) and PGVECTOR_TABLE not in tables:
        _add_pgvector(connection)
    return table_names(connection)


def _has_pgvector(connection: Connection) -> bool:
    return bool(run(connection, "SELECT to_regtype('vector') IS NOT NULL").scalar())


def _add_pgvector(connection: Connection) -> None:
    try:
        with connection.begin_nested():
            if not _has_pgvector(connection):
                has_public = run(connection, "SELECT 'public' = ANY(current_schemas(false))").scalar()
                run(connection, f"CREATE EXTENSION vector{' SCHEMA public' if has_public else ''}")  # for all schemas
            run(connection, f"CREATE TABLE {PGVECTOR_TABLE} (key BIGINT PRIMARY KEY, embedding vector NOT NULL)")
    except DBAPIError:  # not installed on the server, or this role may not add it: vectors go into plain blocks
        return
