"""The parts that PostgreSQL's row-level security is made of, as values."""

from collections.abc import Mapping
from dataclasses import dataclass, field

ME = 'CAST(session_user AS text) COLLATE "default"'
"""The role that logged in. Unlike `current_user`, neither SET ROLE nor a definer function changes it. Without the
collation it would compare as a name does, and no index of ours could be used."""

READ_AND_WRITE = "SELECT, INSERT, UPDATE, DELETE"


@dataclass(frozen=True)
class Rule:
    """What a member may do with one table. Never TRUNCATE, TRIGGER or REFERENCES, which no policy restrains."""

    privileges: str
    policies: Mapping[str, str]
    """For each command, or for ALL, its USING and WITH CHECK clauses."""
    trigger: str = ""
    """A `Routine` to run before a row is written, for what needs the old row beside the new one."""
    indexes: Mapping[str, str] = field(default_factory=dict)
    """By name: what follows the table in CREATE INDEX."""


@dataclass(frozen=True)
class Routine:
    """A PL/pgSQL function. It searches the system's schema alone, so its body names the schema of all else."""

    name: str
    arguments: str
    returns: str
    body: str
    as_owner: bool = False
    """Members may call it, and it runs with the owner's rights: past the policies."""

    @property
    def signature(self) -> str:
        return f"{self.name}({self.arguments})"


def private(condition: str, privileges: str = READ_AND_WRITE) -> Rule:
    """A member has the rows that meet the condition, and can neither see nor make any other."""
    return Rule(privileges, {"ALL": f"USING ({condition})"})


def read_only() -> Rule:
    return Rule("SELECT", {"SELECT": "USING (true)"})


def quoted(name: str) -> str:
    """As an identifier, for the statements that take no parameters."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"
