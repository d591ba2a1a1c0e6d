"""Fitting text into a number of words."""

import re
from collections.abc import Collection

from docs_assistant.text import words


def fitted(text: str, budget: int, keep: Collection[str] = ()) -> str:
    """Drop whole sentences until the text fits. Those that hold one of `keep` go last, and before them commands."""
    blocks = [block for block in re.split(r"(?s)(```.*?```)|\n\n", text) if block and block.strip()]
    pieces = [
        (number, piece)
        for number, block in enumerate(blocks)
        for piece in ([block] if block.startswith("```") else words.sentences(block))
    ]

    def dispensability(at: int) -> tuple[bool, bool]:
        piece = pieces[at][1]
        return not any(wanted in piece for wanted in keep), "`" not in piece

    kept = set()
    for at in sorted(range(len(pieces)), key=dispensability):
        if (cost := len(pieces[at][1].split())) <= budget:
            kept.add(at)
            budget -= cost
    paragraphs = [
        " ".join(piece for at, (block, piece) in enumerate(pieces) if at in kept and block == number)
        for number in range(len(blocks))
    ]
    return "\n\n".join(filter(None, paragraphs)) or abridged(text, budget)


def abridged(text: str, limit: int) -> str:
    """The start and the end, on one line. The "…" between them counts as a word, and stands even with no room."""
    parts, limit = text.split(), max(limit, 1)
    if len(parts) > limit:
        head = limit // 3
        tail = limit - head - 1
        parts = [*parts[:head], "…", *parts[len(parts) - tail :]]
    return " ".join(parts)


def with_only(text: str, kept: Collection[str]) -> str:
    """With "…" for each stretch of other words."""
    shown = [each if set(words.words(each)) <= set(kept) else "…" for each in text.split()]
    return " ".join(word for word, before in zip(shown, ["", *shown], strict=False) if not word == before == "…")
