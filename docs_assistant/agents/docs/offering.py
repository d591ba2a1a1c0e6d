"""What a chat model is given of the candidates: the best whole, and as many others as fit in brief."""

from collections.abc import Sequence
from typing import Any

from docs_assistant.agents.chat import results
from docs_assistant.library.library import Library
from docs_assistant.library.quotes import quoting
from docs_assistant.library.retrieval.candidates import Candidate
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.text.tokens import tokens, within

CANDIDATES = 30
_WHOLE_SHARE = 0.85
_BRIEF_WORDS = 40
_FRAME_TOKENS = 14  # around each passage, besides its source, heading and note


def offered(candidates: Sequence[Candidate], library: Library, version: str | None, room: int) -> list[dict[str, Any]]:
    """Within `room` tokens, best first."""
    chosen: list[dict[str, Any]] = []
    used = 0
    for candidate in candidates:
        shown = cautioned(candidate, library, version)
        if used + _size(shown) > (_WHOLE_SHARE * room if chosen else room):
            shown = _in_brief(candidate, shown)
        if not chosen and _size(shown) > room:
            shown["text"] = within(shown["text"], max(room - _size(shown | {"text": ""}), 0))
        if used + _size(shown) <= room:
            chosen.append(shown)
            used += _size(shown)
    return chosen


def described(passage: Passage, library: Library) -> dict[str, Any]:
    """A passage as tools' results and `search --json` give it."""
    notes = {
        "only_for_versions": library.versions.covered_by(passage.scope),
        "added_in": passage.since,
        "removed_in": passage.until,
    }
    about = library.cite(passage).as_source() | {"text": passage.text}
    return about | {name: value for name, value in notes.items() if value}


def cautioned(candidate: Candidate, library: Library, version: str | None) -> dict[str, Any]:
    caution = {"caution": f"{version} has another command for this."} if candidate.is_overridden else {}
    return described(candidate.passage, library) | caution


def _in_brief(candidate: Candidate, whole: dict[str, Any]) -> dict[str, Any]:
    brief = quoting.quote(candidate, (), _BRIEF_WORDS).text
    is_shorter = brief and tokens(brief) + _FRAME_TOKENS < tokens(whole["text"])
    return whole | {"text": brief, "is_abridged": True} if is_shorter else whole


def _size(passage: dict[str, Any]) -> int:
    return tokens(" ".join(results.for_model(passage).values())) + _FRAME_TOKENS
