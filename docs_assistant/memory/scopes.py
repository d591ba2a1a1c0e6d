"""A scope is one user in one app. Everything in memory belongs to exactly one."""

from dataclasses import dataclass
from enum import IntEnum

from sqlalchemy import Connection

from docs_assistant.database.core import run

_COLUMNS = "id, app, user_id, episodes, conversations, notes, embedded, model, cleared_at"
_NUMBER_BITS, _KIND_BITS = 30, 2
ID_SHIFT = _NUMBER_BITS + _KIND_BITS
"""A key, shifted right by this, is its scope's id."""


class Kind(IntEnum):
    EPISODE = 0
    SUMMARY = 1
    NOTE = 2


@dataclass
class Scope:
    id: int
    app: str
    user: str
    episodes: int
    conversations: int
    notes: int
    """These three count what was ever added, so that a number is never used twice."""
    embedded: int
    """How many episodes, from the first, have a vector made by `model`."""
    model: str
    cleared_at: float
    """When the user last forgot everything. Nothing older is remembered again."""

    def key(self, kind: Kind, number: int = 0) -> int:
        """A scope's items have consecutive keys, so that a search reads one range, whatever others have stored."""
        return (self.id << _KIND_BITS | kind) << _NUMBER_BITS | number

    def keys(self, kind: Kind) -> dict[str, int]:
        return {"first": self.key(kind), "last": self.key(kind, (1 << _NUMBER_BITS) - 1)}


def find(connection: Connection, app: str, user: str) -> Scope | None:
    query = f"SELECT {_COLUMNS} FROM assistant_scopes WHERE app = :app AND user_id = :user"
    row = run(connection, query, app=app, user=user).first()
    return Scope(*row) if row else None


def claim(connection: Connection, app: str, user: str) -> Scope:
    """The scope, made if need be, and locked against other writers until the transaction ends."""
    lock = f"UPDATE assistant_scopes SET notes = notes WHERE app = :app AND user_id = :user RETURNING {_COLUMNS}"
    while not (row := run(connection, lock, app=app, user=user).first()):
        add = "INSERT INTO assistant_scopes (app, user_id) VALUES (:app, :user) ON CONFLICT DO NOTHING"
        run(connection, add, app=app, user=user)
    return Scope(*row)


def save(connection: Connection, scope: Scope) -> None:
    update = """UPDATE assistant_scopes SET episodes = :episodes, conversations = :conversations, notes = :notes,
        embedded = :embedded, model = :model, cleared_at = :cleared_at WHERE id = :id"""
    run(connection, update, **vars(scope))


def everyone(connection: Connection) -> list[Scope]:
    return [Scope(*row) for row in run(connection, f"SELECT {_COLUMNS} FROM assistant_scopes ORDER BY id")]
