"""What was forgotten, kept as hashes, so that it is known again without being stored."""

import re
import time
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from docs_assistant.database.core import run, run_many
from docs_assistant.memory import clock
from docs_assistant.memory.episodes import Episode
from docs_assistant.memory.scopes import Scope
from docs_assistant.records.names import BLANK
from docs_assistant.text import words
from docs_assistant.text.strings import digest

_LETTER = rf"[^\W_{words.CJK}]"
_TOKEN = re.compile(rf"{_LETTER}+[+#]{{0,2}}|[{words.CJK}]")
_SCRIPT_CHANGE = re.compile(rf"(?<=[{words.CJK}])(?={_LETTER})|(?<={_LETTER})(?=[{words.CJK}])")
_WORD_START = r"(?:(?<![^\W_])|(?<=\\[nrt])|(?<=%[23][\da-f])|(?<=[\[;]\d\dm))"  # also after an escape in a log
_MAX_TOKENS = 40

Mark = tuple[int, str, float]
"""How many words a phrase had, its hash, and when it was forgotten. With no words, it is an id."""


class Phrases:
    """Finds some phrases as whole words, whatever their case, spacing and punctuation."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.tokens = sorted({tokens for phrase in phrases if (tokens := _tokens(phrase))}, key=len, reverse=True)
        choices = "|".join(map(_pattern, self.tokens)) or "(?!)"
        self._pattern = re.compile(rf"{re.escape(BLANK)}|{choices}", re.IGNORECASE)

    def occur_in(self, text: str) -> bool:
        return self.blanked(text) != text

    def blanked(self, text: str) -> str:
        # A word counts as whole next to CJK text too. Its class is too slow to compile for every word of a phrase.
        spaced = _SCRIPT_CHANGE.sub("\0", text) if not text.isascii() else text
        return self._pattern.sub(BLANK, spaced).replace("\0", "") if self.tokens else text


def bury(connection: Connection, scope: Scope, ids: Iterable[str], phrases: Phrases, now: float) -> None:
    marks = [(0, each) for each in ids] + [(len(t[:_MAX_TOKENS]), _hash(t[:_MAX_TOKENS])) for t in phrases.tokens]
    store(connection, scope, [(count, mark, now) for count, mark in marks])


def store(connection: Connection, scope: Scope, marks: Iterable[Mark]) -> None:
    upsert = """INSERT INTO assistant_forgotten VALUES (:scope, :tokens, :digest, :at)
        ON CONFLICT (scope, tokens, digest) DO UPDATE SET at = excluded.at WHERE excluded.at > assistant_forgotten.at"""
    run_many(connection, upsert, [{"scope": scope.id, "tokens": n, "digest": mark, "at": at} for n, mark, at in marks])


def stored(connection: Connection, scope: Scope, least_tokens: int = 0) -> list[Mark]:
    query = "SELECT tokens, digest, at FROM assistant_forgotten WHERE scope = :scope AND tokens >= :least"
    return [(count, mark, at) for count, mark, at in run(connection, query, scope=scope.id, least=least_tokens)]


class Marks:
    """Finds the forgotten phrases in texts, by their hashes."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        self._forgotten_at = {mark: at for count, mark, at in marks if count}
        self._lengths = {count for count, _, _ in marks if count}

    def found_in(self, text: str) -> dict[str, float]:
        """Each with the time when it was forgotten."""
        tokens = _tokens(text) if self._forgotten_at else ()
        runs = {tokens[at : at + n] for n in self._lengths for at in range(len(tokens) - n + 1)}
        return {" ".join(run): at for run in runs if (at := self._forgotten_at.get(_hash(run)))}

    def admits(self, text: str, at: float, *, is_users: bool) -> bool:
        """Only the user can bring a phrase back, by saying it again afterwards. Then it is no longer looked for."""
        found = self.found_in(text)
        if not is_users or any(at <= then < time.time() + clock.MOST_AHEAD_SECONDS for then in found.values()):
            return not found
        for phrase in found:
            del self._forgotten_at[_hash(tuple(phrase.split()))]
        return True


def admitted(connection: Connection, scope: Scope, episodes: list[Episode]) -> list[Episode]:
    """Leave out what would bring something forgotten back."""
    marks = Marks(stored(connection, scope, least_tokens=1))
    cleared_at = scope.cleared_at if scope.cleared_at < time.time() + clock.MOST_AHEAD_SECONDS else 0
    return [
        each
        for each in episodes
        if marks.admits(each.text, each.at, is_users=each.role == "user")
        and each.at > cleared_at
        and BLANK not in each.text
    ]


def _pattern(tokens: tuple[str, ...]) -> str:
    """A word must stand whole. CJK text has no spaces, so there any character may begin or end a phrase."""
    edged = [each if words.is_cjk(each) else rf"{_WORD_START}{re.escape(each)}(?![^\W_]|[+#])" for each in tokens]
    return r"[\W_]{0,8}".join(edged)


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text.lower()))


def _hash(tokens: tuple[str, ...]) -> str:
    return digest(*tokens)
