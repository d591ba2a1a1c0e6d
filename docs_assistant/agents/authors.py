"""Naming the authors of shared notes to the person who reads a turn.

The name stands in the note's row alone. One that was stored in a reader's session could not be erased, since members
cannot change each other's. So no result, reply or request to a model holds it, and only what is shown gets it.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from docs_assistant.database.core import Database
from docs_assistant.notices import notice
from docs_assistant.team import notes
from docs_assistant.team.notes import SharedNote
from docs_assistant.text.strings import day
from docs_assistant.wording import bylines

if TYPE_CHECKING:
    from google.adk.events import Event


async def in_event(database: Database, event: "Event") -> "Event":
    """A copy for showing, if it speaks of a shared note. It must never be stored."""
    parts = (event.content and event.content.parts) or []
    said = [[part.text, part.function_response and part.function_response.response] for part in parts]
    if event.partial or not (authors := await _authors(database, said)):
        return event
    shown = event.model_copy(deep=True)
    for part in (shown.content and shown.content.parts) or ():
        part.text = _named(part.text, authors)
        if result := part.function_response:
            result.response = _named(result.response, authors)
    shown.custom_metadata = _named(shown.custom_metadata, authors)
    return shown


async def in_state(database: Database, state: dict[str, Any]) -> dict[str, Any]:
    """Likewise. State holds a copy of the last reply."""
    authors = await _authors(database, state)
    return dict(_named(state, authors)) if authors else state


def announce(given: Sequence[SharedNote]) -> None:
    """For a chat model's turn, since the model cannot say who wrote them."""
    if given:
        named = "; ".join(f"{bylines.byline(each.id, each.author)} on {day(each.at)}" for each in given)
        notice(f"The model was given the team's {'notes' if given[1:] else 'note'} {named}.")


async def _authors(database: Database, value: Any) -> dict[str, str]:
    ids = set(filter(notes.is_id, _ids(value)))
    return await database.read(notes.authors, ids) if ids else {}


def _ids(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from bylines.ids_in(value)
    elif isinstance(value, dict):
        yield str(value.get("id"))
        yield from _ids(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _ids(item)


def _named(value: Any, authors: Mapping[str, str]) -> Any:
    """Each byline gets its name, and each item with a note's id an `author`."""
    if isinstance(value, dict):
        signature = {"author": authors[value["id"]]} if str(value.get("id")) in authors else {}
        return {key: _named(item, authors) for key, item in value.items()} | signature
    if isinstance(value, list):
        return [_named(item, authors) for item in value]
    return bylines.named(value, authors) if isinstance(value, str) else value
