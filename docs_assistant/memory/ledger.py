"""What `copy` has brought into a database, as hashes of ids. Each comes once, so what is deleted stays deleted."""

from collections.abc import Iterable

from sqlalchemy import Connection

from docs_assistant.database.core import run
from docs_assistant.memory.schema import NO_SCOPE
from docs_assistant.text.strings import digest

_ENTER = f"""INSERT INTO assistant_forgotten SELECT {NO_SCOPE}, 0, unnest(CAST(:names AS TEXT[])), 0
    ON CONFLICT DO NOTHING RETURNING digest"""


def enter(connection: Connection, owner: tuple[str, str], kind: str, ids: Iterable[str]) -> set[str]:
    """Returns those that have never been copied before. Only for PostgreSQL.

    The ids must be unguessable, since the ledger outlasts the erasure of their owner.
    """
    named = {digest("copied", *owner, kind, each, length=24): each for each in ids}
    return {named[each] for each in run(connection, _ENTER, names=tuple(named)).scalars()}
