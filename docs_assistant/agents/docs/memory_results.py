"""What memory holds, for every model: paired into exchanges, checked against today's docs, with journal notes."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Any

from google.adk.memory.memory_entry import MemoryEntry
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.load_memory_tool import LoadMemoryResponse
from google.adk.tools.tool_context import ToolContext
from google.genai import types

from docs_assistant import wording
from docs_assistant.agents import authors, dialogue
from docs_assistant.agents.docs import lookups, recollection
from docs_assistant.agents.docs.recollection import RecalledExchange
from docs_assistant.agents.docs.turn import DocsTurn
from docs_assistant.agents.events import typed_text
from docs_assistant.agents.memory_service import entry_of
from docs_assistant.agents.plugins.bounds import bounded_memories
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.memory import notes as journal_notes
from docs_assistant.memory.periods import Period
from docs_assistant.memory.store import Found
from docs_assistant.records import names, stored
from docs_assistant.records.answer import Answer, Basis, Outdated
from docs_assistant.records.statement import LIKELY
from docs_assistant.team import notes as shared_notes
from docs_assistant.team.notes import AnyNote, SharedNote
from docs_assistant.text import words
from docs_assistant.text.strings import clip, day, one_line
from docs_assistant.text.vocabulary import TALKING_TERMS
from docs_assistant.wording import bylines

_MOST_LOOKED_UP_AGAIN = 2
_WORDS_FOR_DOCS_NOW = 60
_MOST_RECENT = 8
_MOST_NOTES = 3
_NOTE_CHARS = 1000
_ABOUT_NOTES = TALKING_TERMS | set(words.terms("note journal team teammate shared write wrote written"))
"""Words that ask for a note, and say nothing of which."""
_NO_MATCH = "Nothing matched. If one of recent_questions is meant, call load_memory with its words to get the reply."
_EMPTY = "No earlier conversation is remembered."


async def check_recalled(
    tool: BaseTool, args: dict[str, Any], tool_context: ToolContext, tool_response: Any
) -> dict[str, Any] | None:
    """The agent's `after_tool_callback`. Where nothing matches, the result says so and lists the latest questions."""
    turn = DocsTurn.find(tool_context)
    if not turn or not isinstance(tool_response, LoadMemoryResponse):
        return None
    entries = tool_response.memories
    replies = {entry.id for entry in entries if entry.id and not _is_users(entry)}
    answers = {} if turn.memory else await dialogue.stored_answers(tool_context, replies)
    found = await asyncio.to_thread(_checked, turn, entries, answers)
    for entry, each in zip(entries, found, strict=True):
        if each.outdated:
            entry.custom_metadata = entry.custom_metadata | {"out_of_date": _described(each.outdated)}
    query = str(args.get("query"))
    noted = await notes(turn, query)
    turn.recalled_exchanges = [*(turn.recalled_exchanges or ()), *noted, *_paired(entries, found)]
    if noted := await asyncio.to_thread(_fitting, turn, query, noted):
        tool_response.memories = bounded_memories([*map(_as_entry, noted), *entries])
    if turn.asking:
        authors.announce([each.shared for each in noted if each.shared])
    if tool_response.memories or not turn.memory:
        return None
    said = [each for each in await turn.memory.latest(turn.app, turn.user, 3 * _MOST_RECENT) if each.role == "user"]
    recent = [{"id": each.id, "on": day(each.at), "text": one_line(each.text)} for each in said[::-1][:_MOST_RECENT]]
    turn.recent_questions = [each["text"] for each in recent]
    return {"result": tool_response, "note": _NO_MATCH if recent else _EMPTY, "recent_questions": recent}


async def latest(turn: DocsTurn, most: int, period: Period | None) -> list[RecalledExchange]:
    """From the newest episodes of lasting memory. Oldest first."""
    episodes = await turn.memory.latest(turn.app, turn.user, most, period) if turn.memory else []
    entries = [entry_of(Found(each)) for each in reversed(episodes)]
    return _paired(entries, await asyncio.to_thread(_checked, turn, entries, {}))


async def notes(turn: DocsTurn, query: str) -> list[RecalledExchange]:
    """The user's journal notes that share a word with the query, and the team's."""
    if not turn.memory:
        return []
    search = partial(journal_notes.search, query=query, limit=_MOST_NOTES)
    own = await turn.memory.read_scope(names.JOURNAL, turn.user, search, [])
    return [*map(_as_exchange, own), *await _teams_notes(turn, query)]


async def has_shared_note(turn: DocsTurn) -> bool:
    """Whether one plainly bears on the question. The user cannot refer to a note that they do not know of, so a chat
    model has to be told. Looked up once a turn."""
    if turn.has_shared_note is None:
        question = turn.interpretation.question or ""
        noted = await _teams_notes(turn, question)
        best, _ = await asyncio.to_thread(recollection.best, noted, question, turn.resources.interpreter)
        turn.has_shared_note = best is not None
    return turn.has_shared_note


async def _teams_notes(turn: DocsTurn, query: str) -> list[RecalledExchange]:
    asked = [word for word in words.content_words(query) if words.stem(word) not in _ABOUT_NOTES]
    if not turn.memory or not asked:
        return []
    found = await turn.memory.read(shared_notes.search, " ".join(asked), _MOST_NOTES)
    return [replace(_as_exchange(each), is_beside_the_point=not found.covers(each)) for each in found.notes]


def _as_exchange(note: AnyNote) -> RecalledExchange:
    content, shared = clip(note.content, _NOTE_CHARS), note if isinstance(note, SharedNote) else None
    return RecalledExchange(note.title, content, day(note.at), [note.id], is_note=True, shared=shared)


def _fitting(turn: DocsTurn, query: str, noted: list[RecalledExchange]) -> list[RecalledExchange]:
    interpreter = turn.resources.interpreter
    return [each for each in noted if sum(interpreter.referred_to(query, [(each.message, each.reply)])) >= LIKELY]


def _as_entry(note: RecalledExchange) -> MemoryEntry:
    """Without a shared note's author: see `authors`."""
    return MemoryEntry(
        id=note.ids[0],
        author=bylines.SOMEONE if note.shared else "user",
        timestamp=note.on,
        content=types.UserContent(f"{note.message}\n{note.reply}"),
        custom_metadata={"kind": "note", "shared": bool(note.shared)},
    )


def _checked(turn: DocsTurn, entries: list[MemoryEntry], answers: dict[str, Answer]) -> list[RecalledExchange]:
    """Each entry as half of an exchange."""
    halves, lookups_left = [], _MOST_LOOKED_UP_AGAIN
    for entry in entries:
        half = RecalledExchange(on=(entry.timestamp or "")[:10], ids=[entry.id] if entry.id else [])
        halves.append(half)
        if _is_users(entry):
            half.message = typed_text(entry.content)
            continue
        half.reply, half.basis = typed_text(entry.content), stored.basis_of(entry.custom_metadata)
        if answer := answers.get(entry.id or ""):
            half.reason, half.basis = answer.reason, answer.basis
        if not (half.basis and (library := turn.docs.get(half.basis.product))):
            continue
        half.outdated = _outdated(library, library.saved_version(turn.state), half.basis)
        if half.outdated and lookups_left:
            now = lookups.search(
                library, Question(half.basis.query), turn.asker.version_of(library), _WORDS_FOR_DOCS_NOW
            )
            half.outdated, lookups_left = half.outdated.but(current=now.answer), lookups_left - 1
    return halves


def _outdated(library: Library, version: str | None, basis: Basis) -> Outdated | None:
    if basis.version and (library.versions.resolve(basis.version) or basis.version) != version:
        return Outdated(kind="version_changed", version_then=basis.version, version_now=version)
    for citation in basis.passages:
        if not library.is_unchanged(citation):
            is_there = library.passages_of(citation.page)
            return Outdated(kind="page_changed" if is_there else "page_gone", page=citation.page)
    return None


def _described(outdated: Outdated) -> dict[str, Any]:
    """For a chat model."""
    described = {"because": wording.why_outdated(outdated), "docs_now": wording.docs_now(outdated)}
    sources = [each.as_source() for each in outdated.current.sources[:3]] if outdated.current else None
    return described if sources is None else described | {"passages": sources}


def _paired(entries: list[MemoryEntry], halves: list[RecalledExchange]) -> list[RecalledExchange]:
    """Oldest first, each reply with its message: by turn where memory records that, otherwise by time."""
    in_order = sorted(
        zip(entries, halves, strict=True), key=lambda pair: (pair[0].timestamp or "", not pair[1].message)
    )
    exchanges: list[RecalledExchange] = []
    last_turn = None
    for entry, half in in_order:
        this_turn = entry.custom_metadata.get("invocation_id")
        if half.reply and exchanges and not exchanges[-1].reply and this_turn == last_turn:
            asked = exchanges.pop()
            half.message, half.on, half.ids = asked.message, asked.on, asked.ids + half.ids
        if half.basis and len(words.words(half.basis.query)) > len(words.words(half.message)):
            half.message = half.basis.query  # "1.x" or "and for staging?" says little of what was asked
        exchanges.append(half)
        last_turn = this_turn
    return exchanges


def _is_users(entry: MemoryEntry) -> bool:
    return entry.author in (None, "user")
