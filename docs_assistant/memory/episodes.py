"""Episodes: the remembered messages of conversations, one for each event."""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from docs_assistant.database.core import run, run_many
from docs_assistant.memory import blocks, scopes, summaries, vectors, wordindex
from docs_assistant.memory.scopes import Kind, Scope
from docs_assistant.text import words
from docs_assistant.text.masking import mask, mask_data
from docs_assistant.text.strings import clip, digest, repair

MAX_CHARS = 20_000
"""Of a longer message, the start and the end are remembered."""

# What ranking needs of every episode. Stored as bytes: changing it needs a migration.
TRAITS = np.dtype(
    [("conversation", "<i4"), ("at", "<f8"), ("author", "<u4"), ("length", "<u2")]
    + [(flag, "?") for flag in ("alive", "asks", "ends_asking", "names_time")]
)
_TRAITS_TABLE = "assistant_traits"
_COLUMNS = "id, session_id, event_id, invocation_id, author, role, text, at, metadata"
_VALUES = ":" + _COLUMNS.replace(" ", " :")
_NAMES_TIME = re.compile(r"\b(yesterday|today|tomorrow|ago|recently|(last|next) (week|month|year|night|\w+day))", re.I)
_CHUNK = 500


@dataclass(frozen=True)
class Episode:
    id: str
    session_id: str
    event_id: str
    invocation_id: str
    author: str
    role: str
    text: str
    at: float
    metadata: dict[str, Any] = field(default_factory=dict)


def episode_id(session_id: str, event_id: str) -> str:
    return "e" + digest(session_id, event_id, length=13)


def author_code(name: str) -> int:
    """What a query's word is compared with to tell whether it names the speaker. "User" names nobody."""
    return 0 if name == "user" else zlib.crc32("".join(words.words(name)[-1:]).encode())


def cleaned(episode: Episode) -> Episode:
    """As it may be stored: repaired, masked and clipped."""
    text = clip(mask(repair(episode.text)), MAX_CHARS)
    metadata: Any = mask_data(episode.metadata)
    return replace(episode, text=text, author=repair(episode.author), metadata=metadata)


def known_ids(connection: Connection, scope: Scope, ids: list[str]) -> set[str]:
    """Those that are remembered already, or were and have been forgotten."""
    query = """SELECT id FROM assistant_episodes WHERE scope = :scope AND id IN :ids
        UNION ALL SELECT digest FROM assistant_forgotten WHERE scope = :scope AND tokens = 0 AND digest IN :ids"""
    chunks = (ids[start : start + _CHUNK] for start in range(0, len(ids), _CHUNK))
    return {known for chunk in chunks for known in run(connection, query, scope=scope.id, ids=chunk).scalars()}


def add(connection: Connection, scope: Scope, episodes: Sequence[Episode]) -> None:
    if not episodes:
        return
    sessions = {
        name: summaries.number(connection, scope, name) for name in dict.fromkeys(e.session_id for e in episodes)
    }
    numbers = range(scope.episodes, scope.episodes + len(episodes))
    keyed = {scope.key(Kind.EPISODE, number): each for number, each in zip(numbers, episodes, strict=True)}
    run_many(
        connection,
        f"INSERT INTO assistant_episodes (key, scope, {_COLUMNS}) VALUES (:key, :scope, {_VALUES})",
        [
            vars(each) | {"key": key, "scope": scope.id, "metadata": json.dumps(each.metadata, ensure_ascii=False)}
            for key, each in keyed.items()
        ],
    )
    wordindex.add(connection, {key: each.text for key, each in keyed.items()})
    traits = np.array([_traits(each, sessions[each.session_id]) for each in episodes], TRAITS)
    blocks.write(connection, _TRAITS_TABLE, scope.id, numbers, traits)
    scope.episodes += len(episodes)
    scopes.save(connection, scope)
    for name in sessions:
        summaries.extract(connection, scope, name)


def remove(connection: Connection, scope: Scope, doomed: dict[int, Episode]) -> None:
    numbers = sorted(doomed)
    keys = [scope.key(Kind.EPISODE, number) for number in numbers]
    run_many(connection, "DELETE FROM assistant_episodes WHERE key = :key", [{"key": key} for key in keys])
    wordindex.remove(connection, keys)
    blocks.write(connection, _TRAITS_TABLE, scope.id, numbers, np.zeros(len(numbers), TRAITS))
    vectors.remove(connection, scope, numbers)
    for name in {each.session_id for each in doomed.values()}:
        summaries.extract(connection, scope, name, even_if_by_model=True)


def traits(connection: Connection, scope: Scope) -> NDArray[np.void]:
    row = np.dtype((np.void, TRAITS.itemsize))  # copied whole, which is far faster than field by field
    result = np.zeros(scope.episodes, row)
    for place, rows in blocks.read(connection, _TRAITS_TABLE, scope.id, scope.episodes, row):
        result[place] = rows
    return result.view(TRAITS)


def numbered(connection: Connection, scope: Scope, numbers: list[int]) -> dict[int, Episode]:
    return dict(_select(connection, scope, "key IN :keys", keys=[scope.key(Kind.EPISODE, each) for each in numbers]))


def texts(connection: Connection, scope: Scope, numbers: list[int], most_chars: int) -> dict[int, str]:
    """How each of these episodes starts."""
    query = f"SELECT key, substr(text, 1, {most_chars}) FROM assistant_episodes WHERE key IN :keys"
    rows = run(connection, query, keys=[scope.key(Kind.EPISODE, each) for each in numbers])
    return {key - scope.key(Kind.EPISODE): text for key, text in rows}


def of_session(connection: Connection, scope: Scope, session_id: str) -> dict[int, Episode]:
    return dict(_select(connection, scope, "scope = :scope AND session_id = :name", scope=scope.id, name=session_id))


def every(connection: Connection, scope: Scope) -> Iterator[tuple[int, Episode]]:
    return _select(connection, scope, "key BETWEEN :first AND :last", **scope.keys(Kind.EPISODE))


def _select(connection: Connection, scope: Scope, condition: str, /, **values: Any) -> Iterator[tuple[int, Episode]]:
    query = f"SELECT key, {_COLUMNS} FROM assistant_episodes WHERE {condition} ORDER BY key"
    for row in run(connection, query, **values).mappings():
        fields = {**row, "metadata": json.loads(row["metadata"])}
        yield fields.pop("key") - scope.key(Kind.EPISODE), Episode(**fields)


def _traits(episode: Episode, conversation: int) -> tuple[object, ...]:
    text = episode.text
    asks = "?" in text or words.is_question(text)
    flags = True, asks, text.endswith("?"), bool(_NAMES_TIME.search(text))
    return conversation, episode.at, author_code(episode.author), min(len(words.content_words(text)), 100), *flags
