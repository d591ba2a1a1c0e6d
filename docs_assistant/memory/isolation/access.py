"""Who is connected to a team's database, and as what."""

from dataclasses import dataclass

from sqlalchemy import Connection

from docs_assistant.database.core import Database, is_postgres, run
from docs_assistant.errors import InputError
from docs_assistant.memory.schema import SCOPES_TABLE

POLICY_PREFIX = "assistant_members_"
"""Our policies' names start so. A database whose table of scopes has one is a team's."""

_ACCESS = f"""
    SELECT CAST(session_user AS text), CAST(pg_get_userbyid(relowner) AS text), pg_has_role(relowner, 'USAGE'),
        has_column_privilege(c.oid, 'user_id', 'INSERT')
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE nspname = current_schema() AND relname = '{SCOPES_TABLE}'
        AND EXISTS (SELECT FROM pg_policy WHERE polrelid = c.oid AND starts_with(polname, '{POLICY_PREFIX}'))"""


@dataclass(frozen=True)
class Access:
    role: str
    """The one that logged in, which is the user."""
    owner: str
    """The role that owns the tables."""
    is_owner: bool
    """Also true of a superuser, and of a role that has the owner's rights. No policy restrains those."""
    is_admitted: bool

    def refusal(self, user: str) -> str:
        return f"Cannot act as {user}: in a team's database the user is the role that connects, here {self.role}."


def of(connection: Connection) -> Access | None:
    """None for any database that `team init` has not been run on."""
    row = run(connection, _ACCESS).first() if is_postgres(connection) else None
    return Access(*row) if row else None


def is_member(connection: Connection) -> bool:
    """Of a team, as opposed to its owner."""
    return bool((team := of(connection)) and not team.is_owner)


async def checked(database: Database) -> Access | None:
    """Refuses a role that is no member. This changes nothing, and does not even open a SQLite file."""
    team = await database.read(of) if database.location.is_postgres else None
    if team and not team.is_admitted:
        raise InputError(
            f"The role {team.role} is not a member of the team in {database.location}. "
            f"Ask its owner, {team.owner}, to add it with `docs-assistant team add`."
        )
    return team
