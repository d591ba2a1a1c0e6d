"""Counting tokens without the model's tokenizer. On docs it is close for a small model, and high for a large one."""

import re

from docs_assistant.text.strings import clip

# Small models take each digit alone, and split what is not ASCII into bytes or pairs of them.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,8}|[A-Z]{1,3}|\d| (?=\d)| {2,8}|[!-/:-@\[-`{-~]{1,2}|[^ ]", re.ASCII)


def tokens(text: str) -> int:
    wide = (len(text.encode(errors="replace")) - len(text)) // 2
    return len(_PIECE.findall(text)) + wide


def within(text: str, most: int) -> str:
    """As `clip`, by tokens."""
    shortened, limit = text, len(text)
    while limit and (size := tokens(shortened)) > most:
        limit = max(min(limit * most // size, limit - 1), 0)
        shortened = clip(text, limit) if limit else "…"
    return shortened
