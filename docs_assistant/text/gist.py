"""The part of a long paste that is worth searching for."""

import re

from docs_assistant.text import words

_MAX_CHARS = 2000
_READ_CHARS = 20_000
_MOST_QUESTIONS = 6
_TROUBLE = re.compile(
    r"error|fatal|fail|exception|denied|cannot|can't|unable|invalid|not found|panic|warn", re.IGNORECASE
)


def gist(text: str) -> str:
    """Of a pasted log or a long letter: what asks, and the last lines that report trouble."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) <= 3 and len(text) <= _MAX_CHARS:
        return text
    lines = lines if len(lines) > 3 else words.sentences(text[:_READ_CHARS]) or [""]
    is_letter = sum(line.endswith((".", "?", "!", ",")) for line in lines) > len(lines) / 2
    if is_letter and len(text) <= _MAX_CHARS:
        return " ".join(lines)  # the search knows best which of its sentences are about the docs
    trouble = list(dict.fromkeys(line[:300] for line in lines if _TROUBLE.search(line)))
    asked = [line[:300] for line in (lines[0], lines[-1]) if words.is_question(line)]
    asked += _questions([line for line in lines if "?" in line][:_MOST_QUESTIONS])
    ends = [line[:300] for line in (lines[0], *lines[-2:])]
    return "\n".join(dict.fromkeys([*asked, *(trouble[-3:] or ends)]))[:_MAX_CHARS]


def _questions(lines: list[str]) -> list[str]:
    sentences = (sentence for line in lines for sentence in words.sentences(line[:_READ_CHARS]))
    return list(dict.fromkeys(each[-300:] for each in sentences if each.endswith("?") and " " in each))[
        :_MOST_QUESTIONS
    ]
