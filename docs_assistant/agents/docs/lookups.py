"""What the docs tools return, as plain data. The agent and the MCP server share this."""

from typing import Any

from docs_assistant.library.finding import MAX_WORDS
from docs_assistant.library.library import Library
from docs_assistant.library.passages import Passage

MAX_PAGE_CHARS = 6000
_PASSAGES = 4
_PASSAGE_CHARS = 4200


def version_key(library: Library) -> str:
    return f"user:{library.site.slug}_version"


def own_version(library: Library, state: Any) -> str | None:
    """The saved version. If the docs no longer cover it, it is returned as it is, for `search` to refuse."""
    saved = state.get(version_key(library))
    return (library.versions.resolve(str(saved)) or str(saved)) if saved and library.versions else None


def search(
    library: Library, query: str, version: str | None, context: str = "", max_words: int = MAX_WORDS
) -> dict[str, Any]:
    version = library.checked_version(version) if version and library.versions else None
    finding = library.consult(query, version, context, max_words)
    passages: list[dict[str, Any]] = []
    room = _PASSAGE_CHARS
    for hit in finding.hits[:_PASSAGES] if finding.verdict != "not_found" else ():
        if (room := room - len(hit.passage.text)) >= 0 or not passages:
            caution = {"caution": f"{version} has another command for this."} if hit.is_overridden else {}
            passages.append(described(library, hit.passage) | caution)
    for passage, (_, line, _) in zip(passages, finding.quoted, strict=False):
        passage["quoted_from"] = line
    result = {"verdict": finding.verdict, "version": version, "passages": passages, "excerpt": finding.answer}
    return result | ({"closest_page": finding.hits[0].passage.page} if finding.hits and not passages else {})


def read(library: Library, name: str, line: int, version: str | None) -> dict[str, Any]:
    page = library.find_page(name, version)
    everything = library.passages_of(page)
    start = max((each.line for each in everything if each.line <= line), default=0)
    remaining = [each for each in everything if each.line >= start]
    # A page of another version is shown, labelled; within a page, the parts for other versions are left out.
    remaining = [each for each in remaining if library.versions.allows(each.scope, version)] or remaining
    shown: list[dict[str, Any]] = []
    room = MAX_PAGE_CHARS
    for passage in remaining:
        if (room := room - len(passage.text) - len(passage.heading) - 50) < 0 and shown:
            following = next((each.line for each in remaining if each.line > max(start, passage.line - 1)), None)
            return {"page": page, "passages": shown} | ({"continues_at_line": following} if following else {})
        shown.append(described(library, passage))
    return {"page": page, "passages": shown}


def described(library: Library, passage: Passage) -> dict[str, Any]:
    notes = {
        "only_for_versions": library.versions.covered_by(passage.scope),
        "added_in": passage.since,
        "removed_in": passage.until,
    }
    about = {"page": passage.page, "line": passage.line, "heading": passage.heading, "text": passage.text}
    return about | {name: value for name, value in notes.items() if value}


def source(passage: dict[str, Any]) -> dict[str, Any]:
    return {"page": passage["page"], "line": passage.get("quoted_from", passage["line"]), "heading": passage["heading"]}
