"""The vectors in a docs index, one for each distinct text. Every write is of a whole batch."""

from collections.abc import Iterable

import numpy as np

from docs_assistant.inference import ranking
from docs_assistant.library.indexes.index_file import IndexFile
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.text.strings import digest

_BLOCK_ROWS = 256


def text_key(passage: Passage) -> str:
    """Passages that have the same one share their vectors."""
    return digest(passage.heading, passage.text)


class Vectors:
    def __init__(self, file: IndexFile) -> None:
        self._file = file

    @property
    def model(self) -> str | None:
        """The identity of the encoder that made them."""
        identity: str | None = self._file.get("model")
        return identity

    def use_model(self, identity: str) -> None:
        if self.model != identity:
            with self._file.transaction(write=True):
                self._file.db.execute("UPDATE texts SET tokens = NULL")
                self._file.db.execute("DELETE FROM vector_blocks")
                self._file.set(model=identity)

    def unembedded(self, limit: int = -1) -> dict[int, int]:
        """For each text that needs vectors, a passage that has it."""
        query = """SELECT texts.id, min(p.id) FROM texts INDEXED BY texts_to_embed CROSS JOIN passages p
            ON p.text = texts.id WHERE tokens IS NULL AND is_wanted GROUP BY texts.id LIMIT ?"""
        return dict(self._file.db.execute(query, (limit,)))

    def store(self, identity: str, embedded: Iterable[tuple[Passage, ranking.Bytes, bytes]]) -> None:
        """Each passage comes with its vector and its packed tokens."""
        blocks: dict[int, ranking.Bytes] = {}
        with self._file.transaction(write=True):
            for passage, vector, tokens in embedded if self.model == identity else ():
                update = "UPDATE texts SET tokens = ? WHERE digest = ? RETURNING id"
                for (text,) in self._file.db.execute(update, (tokens, text_key(passage))).fetchall():
                    number, row = divmod(text, _BLOCK_ROWS)
                    if number not in blocks:
                        blocks[number] = self._block(number, len(vector))
                    blocks[number][row] = vector
            self._file.db.executemany(
                "REPLACE INTO vector_blocks VALUES (?, ?)", ((n, b.tobytes()) for n, b in blocks.items())
            )

    def _block(self, number: int, dimensions: int) -> ranking.Bytes:
        row = self._file.db.execute("SELECT vectors FROM vector_blocks WHERE number = ?", (number,)).fetchone()
        return np.frombuffer(bytearray(row[0] if row else _BLOCK_ROWS * dimensions), np.int8).reshape(-1, dimensions)

    def similarities(self, queries: ranking.Floats) -> ranking.Floats:
        """A row for every text, by its id, and in it the text's similarity to each of the queries."""
        last = self._file.db.execute("SELECT coalesce(max(id), 0) FROM texts").fetchone()[0]
        result = np.zeros((last // _BLOCK_ROWS + 1, _BLOCK_ROWS, len(queries)), np.float32)
        for number, vectors in self._file.db.execute("SELECT number, vectors FROM vector_blocks"):
            result[number] = ranking.similarities(np.frombuffer(vectors, np.int8).reshape(_BLOCK_ROWS, -1), queries.T)
        return result.reshape(-1, len(queries))
