"""Members' privileges. PostgreSQL's own record of them is the list of members, so the two cannot differ."""

from collections.abc import Collection, Iterable

from sqlalchemy import Connection

from docs_assistant.database.core import run, table_names
from docs_assistant.database.row_security import quoted
from docs_assistant.memory.isolation.rules import RULES, routines
from docs_assistant.memory.schema import SCOPES_TABLE, ours

EVERYONE = "public"
"""Stands for PUBLIC, in quotes too. No role can have this name."""

_GRANTEE = f"CASE grantee WHEN 0 THEN '{EVERYONE}' ELSE CAST(pg_get_userbyid(grantee) AS text) END"
_IN_SCHEMA = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())"


def members(connection: Connection) -> list[str]:
    """Those who may name the user of a new scope. That is a privilege on a column, which no GRANT ALL gives."""
    query = f"""SELECT DISTINCT {_GRANTEE} FROM pg_attribute, aclexplode(attacl)
        WHERE attrelid = to_regclass('{SCOPES_TABLE}') AND attname = 'user_id' AND privilege_type = 'INSERT'"""
    return sorted(set(run(connection, query).scalars()) - {EVERYONE})


def holders(connection: Connection) -> set[str]:
    """All but the owner who were granted anything on our tables, their sequence or our functions."""
    query = f"""
        SELECT {_GRANTEE} FROM pg_class c LEFT JOIN pg_attribute ON attrelid = c.oid AND attacl IS NOT NULL,
            LATERAL (SELECT * FROM aclexplode(relacl) UNION SELECT * FROM aclexplode(attacl)) granted
            WHERE relnamespace = {_IN_SCHEMA} AND relname IN :tables AND grantee <> relowner
        UNION SELECT {_GRANTEE} FROM pg_proc, aclexplode(proacl)
            WHERE pronamespace = {_IN_SCHEMA} AND proname IN :routines AND grantee <> proowner"""
    tables = [*ours(table_names(connection)), f"{SCOPES_TABLE}_id_seq"]
    return set(run(connection, query, tables=tables, routines=[each.name for each in routines("")]).scalars())


def give(connection: Connection, roles: Collection[str]) -> None:
    present = table_names(connection)
    rights = [f"{rule.privileges} ON {table}" for table, rule in RULES.items() if table in present]
    rights.append(f"USAGE ON SEQUENCE {SCOPES_TABLE}_id_seq")
    rights += [f"EXECUTE ON FUNCTION {each.signature}" for each in routines("") if each.as_owner]
    for right in rights if roles else ():
        connection.exec_driver_sql(f"GRANT {right} TO {_listed(roles)}")


def take(connection: Connection, roles: Collection[str]) -> None:
    objects = (
        _listed(ours(table_names(connection))),
        f"SEQUENCE {SCOPES_TABLE}_id_seq",
        f"FUNCTION {', '.join(each.signature for each in routines(''))}",
    )
    for each in objects if roles else ():
        connection.exec_driver_sql(f"REVOKE ALL ON {each} FROM {_listed(roles)} CASCADE")


def share_like(connection: Connection, model: str, tables: Collection[str]) -> None:
    """Where roles share a database without being a team, whoever could use an old table can use the new ones."""
    query = f"""SELECT {_GRANTEE}, string_agg(DISTINCT privilege_type, ', ')
        FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
        WHERE oid = to_regclass(:model) GROUP BY grantee"""
    for role, privileges in run(connection, query, model=model).all() if tables else ():
        connection.exec_driver_sql(f"GRANT {privileges} ON {_listed(tables)} TO {quoted(role)}")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, names))
