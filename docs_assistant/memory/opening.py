"""Opening a database: checking that it is ours to use, and bringing it up to date."""

from dataclasses import dataclass

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from docs_assistant.database import adk
from docs_assistant.database.core import Database, is_postgres, run, table_names
from docs_assistant.errors import AssistantError, InputError
from docs_assistant.memory.isolation import access, enforcing, grants
from docs_assistant.memory.isolation.access import Access
from docs_assistant.memory.migrations import MIGRATIONS
from docs_assistant.memory.schema import FORMAT_TABLE, PGVECTOR_TABLE, SCOPES_TABLE
from docs_assistant.notices import notice


@dataclass(frozen=True)
class Opened:
    tables: set[str]
    access: Access | None
    """None unless it is a team's database."""


async def prepare(database: Database, *, allow_foreign_tables: bool) -> Opened:
    """With `allow_foreign_tables`, a database that holds only another program's tables is accepted."""
    team = await access.checked(database)
    tables, version = await database.read(_inspect)
    _check(database, tables, version, allow_foreign_tables)
    is_current = version == len(MIGRATIONS)
    if team and not team.is_owner:
        if not is_current:
            raise AssistantError(
                f"{database.location} has format {version}, and this release needs {len(MIGRATIONS)}. The owner must "
                f"migrate it: ask {team.owner} to upgrade docs-assistant and run `docs-assistant team init`."
            )
        return Opened(tables, team)
    if is_current and (PGVECTOR_TABLE in tables or not database.location.is_postgres):
        return Opened(tables, team)
    if is_current and not await database.read(_has_pgvector):
        return Opened(tables, team)
    async with database.schema_lock():
        await database.use_write_ahead_log()
        if not version and database.location.schema and await database.read(_sees_other_tables):
            notice(
                f"Starting afresh in the schema {database.location.schema}. What is stored in the default schema of "
                f"{database.location} stays there: take schema= out of the URL to use it."
            )
        if version and not is_current and not await database.read(_may_create):
            raise AssistantError(
                f"{database.location} has format {version}, and this role may not add the tables of format "
                f"{len(MIGRATIONS)}. The owner must migrate it, by running `docs-assistant doctor` of this release."
            )
        return Opened(await database.write(_migrate), team)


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
    if team := access.of(connection):
        if version < len(MIGRATIONS) or table_names(connection) != tables:
            enforcing.enforce(connection, team.owner)
    elif is_postgres(connection) and version:
        grants.share_like(connection, SCOPES_TABLE, table_names(connection) - tables)
    return table_names(connection)


def _may_create(connection: Connection) -> bool:
    query = "SELECT has_schema_privilege(current_schema(), 'CREATE')"
    return not is_postgres(connection) or bool(run(connection, query).scalar())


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
