"""What the owner of a PostgreSQL database does: make it a team's, and let roles in and out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.database.core import run
from docs_assistant.database.row_security import quoted
from docs_assistant.errors import InputError
from docs_assistant.memory import users
from docs_assistant.memory.isolation import access, enforcing, grants
from docs_assistant.memory.store import Memory
from docs_assistant.notices import notice
from docs_assistant.team import roles
from docs_assistant.text.strings import checked_id, listed

Standing = Literal["owner", "member", "not_added", "no_role"]
"""The last two are for users who have rows: a login role of that name exists, or none does."""


@dataclass(frozen=True)
class Person:
    name: str
    standing: Standing
    sessions: int


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    """The owner first."""
    loopholes: list[str]

    def named(self, standing: Standing) -> list[str]:
        return [each.name for each in self.people if each.standing == standing]


async def init(memory: Memory) -> Roster:
    """It makes or migrates the tables if need be, changes no row, and may be run again."""
    database = memory.database
    if not await _owner(memory):
        await database.read(_check_owns_tables)
    await memory.prepare()
    await adk.prepare(database)
    async with database.schema_lock():
        await database.write(_secure)
    return await roster(memory)


async def roster(memory: Memory) -> Roster:
    owner = await _owner_of_team(memory)
    return await memory.read(_roster, owner)


async def add(memory: Memory, role: str) -> bool:
    """Returns whether the role is new to the team."""
    return await _change(memory, _add, role)


async def remove(memory: Memory, role: str) -> None:
    """The role's rows stay."""
    await _change(memory, _remove, role)


async def _change(memory: Memory, change: Callable[[Connection, str, str], bool], role: str) -> bool:
    checked_id(role, "role")
    owner = await _owner_of_team(memory)
    await memory.prepare()
    async with memory.database.schema_lock():  # two grants on one table cannot run at once
        return await memory.write(change, role, owner)


async def _owner(memory: Memory) -> str | None:
    """None if there is no team yet. Anyone who lacks the owner's rights is refused."""
    location = memory.database.location
    if not location.is_postgres:
        raise InputError("A team needs PostgreSQL, since a file has no roles. Give a postgresql:// URL as --db.")
    team = await memory.database.read(access.of)
    if team and not team.is_owner:
        raise InputError(f"Only the owner of {location} may run `team` commands. Connect as {team.owner}.")
    return team.owner if team else None


async def _owner_of_team(memory: Memory) -> str:
    if not (owner := await _owner(memory)):
        raise InputError(f"{memory.database.location} has no team yet. Run `docs-assistant team init` first.")
    return owner


def _check_owns_tables(connection: Connection) -> None:
    if others := [role for role, has_rights in roles.table_owners(connection).items() if not has_rights]:
        me = run(connection, "SELECT current_user").scalar()
        raise InputError(
            f"The tables belong to {listed(others)}, and only their owner may make a team. Connect as that role, or "
            f"have a superuser run: REASSIGN OWNED BY {', '.join(map(quoted, others))} TO {quoted(me)}"
        )


def _secure(connection: Connection) -> None:
    team = access.of(connection)
    adk.add_indexes(connection)
    enforcing.enforce(connection, team.owner if team else _first_owner(connection))


def _first_owner(connection: Connection) -> str:
    """Tables belong to whoever first asked a question. Left so, that person could read everyone's rows."""
    query = """SELECT current_user, pg_get_userbyid(nspowner), pg_get_userbyid(datdba) FROM pg_namespace, pg_database
        WHERE nspname = current_schema() AND datname = current_database()"""
    me, *in_charge = run(connection, query).one()
    present = roles.table_owners(connection)
    return str(next((role for role in in_charge if role in present), me))


def _roster(connection: Connection, owner: str) -> Roster:
    known, members = roles.every(connection, owner), grants.members(connection)
    sessions = adk.session_counts(connection)
    standings: dict[str, Standing] = {owner: "owner"}
    for name in members:
        standings.setdefault(name, "member")
    for name in users.everyone(connection):
        standings.setdefault(name, "not_added" if name in known and known[name].can_log_in else "no_role")
    people = [Person(name, standing, sessions.get(name, 0)) for name, standing in standings.items()]
    return Roster(people, roles.loopholes(connection, owner))


def _add(connection: Connection, name: str, owner: str) -> bool:
    known = roles.every(connection, owner)
    if name == owner:
        return False
    if not (role := known.get(name)):
        alike = [each for each in known if each.casefold() == name.casefold()]
        way_out = f"Did you mean {alike[0]}?" if alike else f"Make it first: CREATE ROLE {quoted(name)} LOGIN"
        raise InputError(f"The server has no role {name}. {way_out}")
    if not role.can_log_in:
        raise InputError(f"The role {name} cannot log in. Add each person's own login role.")
    if role.is_unrestrained:
        raise InputError(
            f"No policy would restrain {name}, which has the rights of a superuser, of BYPASSRLS or of the owner. "
            "Add an ordinary login role instead."
        )
    is_new = name not in grants.members(connection)
    grants.give(connection, [name])
    _let_in(connection, name)
    return is_new


def _let_in(connection: Connection, role: str) -> None:
    """To the database and the schema, where those are not open to all. They may have another owner than the tables."""
    for kind, privilege in (("database", "CONNECT"), ("schema", "USAGE")):
        name = run(connection, f"SELECT current_{kind}()").scalar()
        has_it = f"SELECT has_{kind}_privilege(:role, :name, '{privilege}')"
        grant = f"GRANT {privilege} ON {kind.upper()} {quoted(name)} TO {quoted(role)}"
        if not run(connection, has_it, role=role, name=name).scalar():
            connection.exec_driver_sql(grant)  # without the right to grant it, this only warns
        if not run(connection, has_it, role=role, name=name).scalar():
            notice(f"{role} cannot use the {kind} yet. Have its owner run: {grant}")


def _remove(connection: Connection, name: str, owner: str) -> bool:
    if name == owner:
        raise InputError(f"{name} owns the tables, and so cannot be removed. `team list` shows the members.")
    if name not in grants.members(connection):
        raise InputError(f"{name} is not a member. `team list` shows who is.")
    grants.take(connection, [name])
    return True
