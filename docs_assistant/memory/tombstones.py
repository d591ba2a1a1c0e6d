"""What was forgotten, kept as hashes, so that it is known again without being stored."""

import re
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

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


class Tombstone(NamedTuple):
    tokens: int
    """How many words the phrase had. 0 for an id."""
    digest: str
    """The phrase's hash, or the id."""
    at: float
    """When it was forgotten."""


class Phrases:
    """Finds some phrases as whole words, whatever their case, spacing and punctuation."""

    def __init__(self, phrases: Iterable[str]) -> None:
        phrases = list(phrases)
        self.tokens = _longest_first(phrases)
        # In lower case, İ is an i and a combining dot, at which its word would be cut in two.
        choices = "|".join(map(_pattern, _longest_first(each.replace("İ", "i") for each in phrases))) or "(?!)"
        self._pattern = re.compile(rf"{re.escape(BLANK)}|{choices}", re.IGNORECASE)

    def occur_in(self, text: str) -> bool:
        return self.blanked(text) != text

    def blanked(self, text: str) -> str:
        # A word counts as whole next to CJK text too. Its class is too slow to compile for every word of a phrase.
        spaced = _SCRIPT_CHANGE.sub("\0", text) if not text.isascii() else text
        return self._pattern.sub(BLANK, spaced).replace("\0", "") if self.tokens else text


def bury(connection: Connection, scope: Scope, ids: Iterable[str], phrases: Phrases, now: float) -> None:
    openings = [each[:_MAX_TOKENS] for each in phrases.tokens]
    of_ids = [Tombstone(0, each, now) for each in ids]
    store(connection, scope, of_ids + [Tombstone(len(each), _hash(each), now) for each in openings])


def store(connection: Connection, scope: Scope, tombstones: Iterable[Tombstone]) -> None:
    upsert = """INSERT INTO assistant_forgotten VALUES (:scope, :tokens, :digest, :at)
        ON CONFLICT (scope, tokens, digest) DO UPDATE SET at = excluded.at WHERE excluded.at > assistant_forgotten.at"""
    run_many(connection, upsert, [{"scope": scope.id, **each._asdict()} for each in tombstones])


def stored(connection: Connection, scope: Scope, least_tokens: int = 0) -> list[Tombstone]:
    query = "SELECT tokens, digest, at FROM assistant_forgotten WHERE scope = :scope AND tokens >= :least"
    return [Tombstone(*row) for row in run(connection, query, scope=scope.id, least=least_tokens)]


class ForgottenPhrases:
    """Finds the forgotten phrases in texts, by their hashes."""

    def __init__(self, tombstones: Sequence[Tombstone]) -> None:
        self._forgotten_at = {each.digest: each.at for each in tombstones if each.tokens}
        self._lengths = {each.tokens for each in tombstones if each.tokens}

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
    forgotten = ForgottenPhrases(stored(connection, scope, least_tokens=1))
    cleared_at = scope.cleared_at if scope.cleared_at < time.time() + clock.MOST_AHEAD_SECONDS else 0
    return [
        each
        for each in episodes
        if forgotten.admits(each.text, each.at, is_users=each.role == "user")
        and each.at > cleared_at
        and BLANK not in each.text
    ]


def _pattern(tokens: tuple[str, ...]) -> str:
    """A word must stand whole. CJK text has no spaces, so there any character may begin or end a phrase."""

    def whole(token: str, *, is_last: bool) -> str:
        may_run_on = token.endswith(("+", "#")) and not is_last  # as in C++17 and dana+ops@example.com
        end = "(?![+#])" if may_run_on else r"(?![^\W_]|[+#])"
        return token if words.is_cjk(token) else f"{_WORD_START}{re.escape(token)}{end}"

    return r"[\W_]{0,8}".join(whole(each, is_last=at == len(tokens)) for at, each in enumerate(tokens, 1))


def _longest_first(phrases: Iterable[str]) -> list[tuple[str, ...]]:
    return sorted({tokens for phrase in phrases if (tokens := _tokens(phrase))}, key=len, reverse=True)


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text.lower()))


def _hash(tokens: tuple[str, ...]) -> str:
    return digest(*tokens)
