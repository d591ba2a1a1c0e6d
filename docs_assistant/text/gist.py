"""The part of a long paste that is worth searching for."""

import re

from docs_assistant.text import words

_MAX_CHARS = 2000
_TROUBLE = re.compile(
    r"error|fatal|fail|exception|denied|cannot|can't|unable|invalid|not found|panic|warn", re.IGNORECASE
)


def gist(text: str) -> str:
    """Of a pasted log, the first line and the last lines that report trouble."""
    lines = [line.strip()[:300] for line in text.splitlines() if line.strip()]
    if len(lines) <= 3:
        return text[:_MAX_CHARS]
    trouble = list(dict.fromkeys(line for line in lines if _TROUBLE.search(line)))
    asked = [line for line in (lines[0], lines[-1]) if words.is_question(line)]
    return "\n".join(dict.fromkeys([*asked, *(trouble[-3:] or (lines[0], *lines[-2:]))]))
