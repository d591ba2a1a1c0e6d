"""Verified answers, which everyone on a database shares: their table, and finding the one for a question."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from pydantic import TypeAdapter
from sqlalchemy import Connection, RowMapping

from docs_assistant.database.core import run
from docs_assistant.errors import InputError
from docs_assistant.inference.encoder import Encoder
from docs_assistant.notices import notice_once
from docs_assistant.records.answer import Citation, Record
from docs_assistant.team import sameness
from docs_assistant.text.strings import counted

_COLUMNS = "id, product, version, question, text, sources, author, at, model, vector"
_LATEST_TIME = 1e11  # as for shared notes; a date can still be made of it


class Source(Record):
    """A passage as it stood when it was verified."""

    citation: Citation
    label: str
    text: str
    quote: str
    """The part that answers, short enough for a reply."""
    lines_in: int = 0
    """How far into the passage the citation points."""


_SOURCES = TypeAdapter(tuple[Source, ...])


@dataclass(frozen=True)
class Verified:
    id: str
    product: str
    version: str
    """Empty for all."""
    question: str
    text: str
    sources: tuple[Source, ...]
    author: str
    """Who verified it last. Empty once they were erased."""
    at: float
    model: str = ""
    vector: bytes | None = field(default=None, repr=False)
    """Of the question, by that encoder."""

    @property
    def revision(self) -> str:
        """Changes when it is confirmed."""
        return f"{self.id}@{self.at:.3f}"

    def known_to(self, encoder: Encoder | None) -> sameness.Known:
        if self.vector and encoder and encoder.identity == self.model:
            return sameness.Known(self.question, np.frombuffer(self.vector, "<f2").astype(np.float32))
        return sameness.Known(self.question, None)


def packed_vector(question: str, encoder: Encoder, product: str) -> bytes:
    return bytes(sameness.vector_of(question, encoder, product).astype("<f2").tobytes())


def closest(
    question: str, among: Sequence[Verified], encoder: Encoder | None
) -> tuple[Verified, sameness.Match] | None:
    """They are all of one product. Of those with the same wording, the first counts. This blocks."""
    first = list({each.question.casefold(): each for each in reversed(among)}.values())[::-1]
    match = among and sameness.closest(question, [each.known_to(encoder) for each in first], encoder, among[0].product)
    return (first[match.at], match) if match else None


def every(connection: Connection) -> list[Verified]:
    """Newest first. Every turn reads them, so a row that a member broke with SQL must not stop the whole team."""
    found = []
    for row in run(connection, f"SELECT {_COLUMNS} FROM assistant_answers ORDER BY at DESC, id").mappings():
        try:
            found.append(_checked(row))
        except ValueError:
            notice_once(
                f"The verified answer {row['id'][:40]!a} cannot be read, and is left out. "
                "Delete its row from the table assistant_answers."
            )
    return found


def with_id(among: Sequence[Verified], prefix: str) -> Verified:
    found = [each for each in among if prefix and each.id.startswith(prefix)]
    if len(found) > 1:
        raise InputError(f"{counted(len(found), 'verified answer')} start with {prefix}. Give more of the id.")
    if not found:
        raise InputError(f"There is no verified answer {prefix[:40]!r}. `answers list` shows them.")
    return found[0]


def add(connection: Connection, answer: Verified, in_place_of: Sequence[Verified] = ()) -> None:
    for each in in_place_of:
        remove(connection, each)
    places = ", ".join(f":{name}" for name in _COLUMNS.split(", "))
    run(connection, f"INSERT INTO assistant_answers ({_COLUMNS}) VALUES ({places})", **_row(answer))


def confirm(connection: Connection, answer: Verified) -> None:
    update = "UPDATE assistant_answers SET sources = :sources, author = :author, at = :at WHERE id = :id"
    if not run(connection, update, **_row(answer)).rowcount:
        raise InputError(f"The verified answer {answer.id} was removed just now. `answers add` makes a new one.")


def remove(connection: Connection, answer: Verified) -> None:
    run(connection, "DELETE FROM assistant_answers WHERE id = :id", id=answer.id)


def _row(answer: Verified) -> dict[str, object]:
    sources = [each.model_dump(mode="json", exclude_defaults=True) for each in answer.sources]
    return vars(answer) | {"sources": json.dumps(sources, ensure_ascii=False)}


def _checked(row: RowMapping) -> Verified:
    sources = _SOURCES.validate_json(row["sources"])
    if not (row["text"] or sources) or not 0 <= row["at"] < _LATEST_TIME or len(row["vector"] or b"") % 2:
        raise ValueError("not a row that `add` writes")
    return Verified(**{**row, "sources": sources})
