"""The ordered migrations that make our tables. A released one is never edited; append a new one."""

from collections.abc import Callable

from sqlalchemy import Connection

from docs_assistant.database.core import is_postgres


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


def _team_tables(connection: Connection) -> None:
    """In both, `author` is a user's id, or empty once that user was erased.

    A shared note's `private_id` is the one that it had before it was shared, if it had one.
    """
    blob = "BYTEA" if is_postgres(connection) else "BLOB"
    statements = f"""
        CREATE TABLE assistant_answers (
            id TEXT PRIMARY KEY, product TEXT NOT NULL, version TEXT NOT NULL, question TEXT NOT NULL,
            text TEXT NOT NULL, sources TEXT NOT NULL, author TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
            model TEXT NOT NULL, vector {blob});
        CREATE TABLE assistant_shared_notes (
            id TEXT PRIMARY KEY, title TEXT NOT NULL, content TEXT NOT NULL, tags TEXT NOT NULL, terms TEXT NOT NULL,
            author TEXT NOT NULL, at DOUBLE PRECISION NOT NULL CHECK (at BETWEEN 0 AND 1e11),
            private_id TEXT NOT NULL DEFAULT '')"""
    for statement in statements.split(";"):
        connection.exec_driver_sql(statement)


MIGRATIONS: list[Callable[[Connection], None]] = [_first_tables, _team_tables]
"""The format version is how many of these a database has had."""
