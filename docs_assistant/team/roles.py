"""What PostgreSQL knows of a role, and what would let a member get past the policies."""

from dataclasses import dataclass

from sqlalchemy import Connection

from docs_assistant.database.core import run, table_names
from docs_assistant.database.row_security import quoted
from docs_assistant.memory.isolation import access, grants
from docs_assistant.memory.schema import ours
from docs_assistant.text.strings import listed

_OURS = "relname IN :tables AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())"


@dataclass(frozen=True)
class Role:
    name: str
    can_log_in: bool
    is_unrestrained: bool
    """It is, or can become, the owner, a superuser or a role with BYPASSRLS."""
    may_create: bool
    """Schemas in this database, or tables and functions in ours, which others' statements might then find first."""


def every(connection: Connection, owner: str) -> dict[str, Role]:
    query = """SELECT CAST(rolname AS text), rolcanlogin,
        EXISTS (SELECT FROM pg_roles other WHERE (other.rolsuper OR other.rolbypassrls OR other.rolname = :owner)
            AND pg_has_role(own.oid, other.oid, 'MEMBER')),
        has_schema_privilege(oid, current_schema(), 'CREATE')
            OR has_database_privilege(oid, current_database(), 'CREATE')
        FROM pg_roles own"""
    return {row[0]: Role(*row) for row in run(connection, query, owner=owner)}


def table_owners(connection: Connection) -> dict[str, bool]:
    """Each role that owns one of our tables, and whether the connected role has its rights."""
    query = (
        f"SELECT CAST(pg_get_userbyid(relowner) AS text), pg_has_role(relowner, 'USAGE') FROM pg_class WHERE {_OURS}"
    )
    tables = ours(table_names(connection))
    return dict(run(connection, query, tables=tables).all()) if tables else {}


def loopholes(connection: Connection, owner: str) -> list[str]:
    """What has been done to the server that undoes the policies, each with its remedy."""
    known, tables = every(connection, owner), ours(table_names(connection))
    members = [known[name] for name in grants.members(connection)]
    found = []
    if names := [each.name for each in members if each.is_unrestrained]:
        found.append(
            f"No policy restrains {listed(names)}. Take away SUPERUSER, BYPASSRLS and any role that has those or "
            "owns the tables."
        )
    if names := [each.name for each in members if each.may_create and not each.is_unrestrained]:
        schema, database = run(connection, "SELECT current_schema(), current_database()").one()
        roles = ", ".join(["PUBLIC", *map(quoted, names)])
        found.append(
            f"{listed(names)} may create objects that others' commands would take for ours. Run: REVOKE CREATE ON "
            f"SCHEMA {quoted(schema)} FROM {roles}; REVOKE CREATE ON DATABASE {quoted(database)} FROM {roles}"
        )
    opened = f"""SELECT relname FROM pg_class WHERE {_OURS} AND (NOT relrowsecurity OR EXISTS (
        SELECT FROM aclexplode(relacl) WHERE grantee <> relowner AND privilege_type IN ('TRUNCATE', 'TRIGGER')))"""
    if names := sorted(run(connection, opened, tables=tables).scalars()):
        found.append(f"Row security is off, or TRUNCATE or TRIGGER granted, on {listed(names)}. Run `team init` again.")
    added = f"""SELECT polname || ' on ' || relname FROM pg_policy JOIN pg_class c ON c.oid = polrelid
        WHERE {_OURS} AND polpermissive AND NOT starts_with(polname, :prefix)"""
    if names := sorted(run(connection, added, tables=tables, prefix=access.POLICY_PREFIX).scalars()):
        found.append(f"A policy that is not ours may show more than ours do: {listed(names)}. Check it, or drop it.")
    return found
