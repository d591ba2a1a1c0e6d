"""What `copy` has brought into a database, as hashes of ids. Each comes once, so what is deleted stays deleted."""

from collections.abc import Iterable

from sqlalchemy import Connection

from docs_assistant.database.core import run
from docs_assistant.memory.isolation import access
from docs_assistant.memory.schema import NO_SCOPE
from docs_assistant.text.strings import digest

_ENTER = f"""INSERT INTO assistant_forgotten SELECT {NO_SCOPE}, 0, unnest(CAST(:names AS TEXT[])), 0
    ON CONFLICT DO NOTHING RETURNING digest"""
_ENTER_OWN = "SELECT assistant_enter_copied(:app, :user, :kind, CAST(:ids AS TEXT[]))"


def enter(connection: Connection, owner: tuple[str, str], kind: str, ids: Iterable[str]) -> set[str]:
    """Returns those that have never been copied before. Only for PostgreSQL.

    The ids must be unguessable, since the ledger outlasts the erasure of their owner. That is an app and a user,
    who is empty for what a team shares.
    """
    named = {digest("copied", *owner, kind, each, length=24): each for each in ids}
    if access.is_member(connection):  # no policy could tell whose a hash is, so the server makes a member's
        entered = run(connection, _ENTER_OWN, app=owner[0], user=owner[1], kind=kind, ids=tuple(named.values()))
    else:
        entered = run(connection, _ENTER, names=tuple(named))
    return {named[each] for each in entered.scalars()}
