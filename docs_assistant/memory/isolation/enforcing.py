"""Putting the rules in force. It is done whole each time, by `team init` and after the owner's migration."""

import time

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from docs_assistant.database.core import run, table_names
from docs_assistant.database.row_security import Routine, Rule, literal, quoted
from docs_assistant.errors import AssistantError
from docs_assistant.memory.isolation import access, grants
from docs_assistant.memory.isolation.rules import RULES, routines
from docs_assistant.memory.schema import ours
from docs_assistant.notices import notice
from docs_assistant.text.strings import listed

MAX_WAIT_SECONDS = 60.0
_ATTEMPT_MILLISECONDS = "500"  # under the second after which PostgreSQL looks for a deadlock
_TIMED_OUT, _DEADLOCK = "57014", "40P01"
_CLOSED = Rule("", {})


def enforce(connection: Connection, owner: str) -> None:
    """Members stay members. Any other privilege on our tables is taken away, since it may be TRUNCATE."""
    tables = ours(table_names(connection))
    _lock(connection, tables)
    members = grants.members(connection) if access.of(connection) else []
    outsiders = grants.holders(connection) - {*members, owner}
    schema = quoted(run(connection, "SELECT current_schema()").scalar())
    for routine in routines(schema):
        _define(connection, routine, owner)
    for table in tables:
        _protect(connection, table, RULES.get(table, _CLOSED), owner)
    grants.take(connection, grants.holders(connection) | {grants.EVERYONE})
    grants.give(connection, members)
    if outsiders:
        notice(f"Took away the privileges of {listed(sorted(outsiders))}. `team add ROLE` makes a role a member.")


def _lock(connection: Connection, tables: list[str]) -> None:
    """All at once or none, so that no member's running turn is the loser of a deadlock."""
    usual, started = run(connection, "SHOW statement_timeout").scalar(), time.monotonic()
    limit = "SELECT set_config('statement_timeout', :limit, true)"
    while time.monotonic() - started < MAX_WAIT_SECONDS:
        try:
            with connection.begin_nested():
                run(connection, limit, limit=_ATTEMPT_MILLISECONDS)
                connection.exec_driver_sql(f"LOCK {', '.join(map(quoted, tables))}")
                run(connection, limit, limit=usual)
            return
        except DBAPIError as error:
            if getattr(error.orig, "sqlstate", None) not in (_TIMED_OUT, _DEADLOCK):
                raise
            run(connection, "SELECT pg_sleep(0.5)")
    raise AssistantError("Another program keeps the tables in use, so nothing was changed. Let it end, then try again.")


def _define(connection: Connection, routine: Routine, owner: str) -> None:
    connection.exec_driver_sql(
        f"CREATE OR REPLACE FUNCTION {routine.signature} RETURNS {routine.returns} LANGUAGE plpgsql "
        f"SECURITY {'DEFINER' if routine.as_owner else 'INVOKER'} SET search_path = pg_catalog, pg_temp "
        f"AS {literal(routine.body)}"
    )
    connection.exec_driver_sql(f"ALTER FUNCTION {routine.signature} OWNER TO {quoted(owner)}")


def _protect(connection: Connection, table: str, rule: Rule, owner: str) -> None:
    name = quoted(table)
    earlier = "SELECT polname FROM pg_policy WHERE polrelid = to_regclass(:name) AND starts_with(polname, :prefix)"
    statements = [
        f"ALTER TABLE {name} OWNER TO {quoted(owner)}, ENABLE ROW LEVEL SECURITY, NO FORCE ROW LEVEL SECURITY"
    ]
    statements += [
        f"DROP POLICY {quoted(policy)} ON {name}"
        for policy in run(connection, earlier, name=name, prefix=access.POLICY_PREFIX).scalars()
    ]
    statements += [
        f"CREATE POLICY {access.POLICY_PREFIX}{command.lower()} ON {name} FOR {command} {clauses}"
        for command, clauses in rule.policies.items()
    ]
    statements += [f"CREATE INDEX IF NOT EXISTS {index} ON {name} {what}" for index, what in rule.indexes.items()]
    if trigger := rule.trigger:
        statements += [
            f"DROP TRIGGER IF EXISTS {trigger} ON {name}",
            f"CREATE TRIGGER {trigger} BEFORE INSERT OR UPDATE ON {name} FOR EACH ROW EXECUTE FUNCTION {trigger}()",
        ]
    for statement in statements:
        connection.exec_driver_sql(statement)
