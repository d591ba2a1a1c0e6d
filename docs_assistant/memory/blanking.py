"""Blanking forgotten text in stored sessions. Events keep their shape, so that a session still resumes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection

from docs_assistant.memory import transcripts
from docs_assistant.memory.tombstones import BLANK, Phrases
from docs_assistant.memory.transcripts import Json, StoredEvent

_STRUCTURE = frozenset({"id", "role", "author", "last_status", "status", "kind", "timestamp", "fingerprint"})
_RECALLING_TOOLS = ("load_memory", "search_past_lessons")


@dataclass
class Targets:
    phrases: Phrases
    """Blanked wherever they stand."""
    turns: set[str] = field(default_factory=set)
    """Invocations that are blanked whole. Those whose tool call made a forgotten item are added as they are found."""
    ids: set[str] = field(default_factory=set)
    """Forgotten items. A turn that recalled one loses its copy and its reply, which may be a paraphrase."""
    every_recall: bool = False


def blank_sessions(connection: Connection, user: str, app: str, targets: Targets) -> tuple[int, set[str]]:
    """Returns how many sessions changed, and the invocations whose reply was blanked."""
    changed, echoing = 0, set()
    for session in transcripts.sessions(connection, user, [app]):
        events = transcripts.events(connection, user, app, session.id)
        targets.turns |= {event.invocation for event in events if _made_one(event, targets.ids)}
        recalling = {event.invocation for event in events if _recalls(event, targets)}
        echoing |= recalling
        removed = {
            text
            for event in events
            if event.invocation in targets.turns or (event.invocation in recalling and not event.is_users)
            for text in ("".join(event.texts), *event.texts)
        }

        def blank(text: str, removed: set[str] = removed) -> str:
            return BLANK if text and text in removed else targets.phrases.blanked(text)

        edits = [(event, _blanked_event(event, blank, targets)) for event in events]
        edits = [(event, data) for event, data in edits if data != event.data]
        for event, data in edits:
            transcripts.rewrite(connection, event, data)
        edited = transcripts.edit_state(
            connection, lambda state: _blanked(state, blank), "sessions", app, user, session.id
        )
        changed += bool(edits or edited)
    if transcripts.exist(connection):
        transcripts.edit_state(connection, lambda state: _without(state, targets.phrases), "user_states", app, user)
    return changed, echoing


def _results(event: StoredEvent) -> list[Json]:
    return [part["function_response"] for part in _parts(event.data) if "function_response" in part]


def _made_one(event: StoredEvent, ids: set[str]) -> bool:
    return any(str((result.get("response") or {}).get("id")) in ids for result in _results(event))


def _recalls(event: StoredEvent, targets: Targets) -> bool:
    results = _results(event)
    recalled = (event.data.get("custom_metadata") or {}).get("recalled") or []
    if targets.every_recall and (recalled or any(result.get("name") in _RECALLING_TOOLS for result in results)):
        return True
    return bool(targets.ids.intersection(recalled)) or any(
        _holds(each.get("response"), targets.ids) for each in results
    )


def _holds(value: Any, ids: set[str]) -> bool:
    if isinstance(value, dict):
        return str(value.get("id")) in ids or any(_holds(item, ids) for item in value.values())
    return isinstance(value, list) and any(_holds(item, ids) for item in value)


def _parts(data: Json) -> list[Json]:
    return list((data.get("content") or {}).get("parts") or [])


def _blanked_event(event: StoredEvent, blank: Callable[[str], str], targets: Targets) -> Json:
    everything = (lambda text: text and BLANK) if event.invocation in targets.turns else blank
    parts = []
    for part in map(dict, _parts(event.data)):
        if "text" in part:
            part["text"] = everything(part["text"])
        for kind, payload in (("function_call", "args"), ("function_response", "response")):
            if payload in part.get(kind, ()):
                is_copy = targets.every_recall and part[kind].get("name") in _RECALLING_TOOLS
                value = _blanked(part[kind][payload], (lambda _: BLANK) if is_copy else everything, targets.ids)
                part[kind] = part[kind] | {payload: value}
        parts.append(part)
    data = dict(event.data)
    if parts:
        data["content"] = data["content"] | {"parts": parts}
    for name in data.keys() & {"custom_metadata", "output", "error_message"}:
        data[name] = _blanked(data[name], everything)
    if delta := (data.get("actions") or {}).get("state_delta"):
        own = _without({key: value for key, value in delta.items() if key.startswith("user:")}, targets.phrases)
        others = {key: value for key, value in delta.items() if not key.startswith("user:")}
        data["actions"] = data["actions"] | {"state_delta": _blanked(others, blank) | own}
    return data


def _blanked(value: Any, blank: Callable[[str], str], ids: set[str] | None = None) -> Any:
    if isinstance(value, list):
        return [_blanked(item, blank, ids) for item in value]
    if isinstance(value, dict):
        if ids and str(value.get("id")) in ids:
            return {"id": value["id"], "forgotten": True}
        return {key: item if key in _STRUCTURE else _blanked(item, blank, ids) for key, item in value.items()}
    return blank(value) if isinstance(value, str) else value


def _without(state: Json, phrases: Phrases) -> Json:
    """A `user:` setting that holds a phrase is removed: a blank must not be taken for a version or a language."""
    kept = {key: _without(value, phrases) if isinstance(value, dict) else value for key, value in state.items()}
    return {
        key: _blanked(value, phrases.blanked)
        for key, value in kept.items()
        if not phrases.occur_in(f"{key} | {value if isinstance(value, str) else ''}")
    }


def quoted_docs(connection: Connection, user: str, app: str) -> str:
    """The passages that the user's sessions were shown."""
    events = (
        each
        for own in transcripts.sessions(connection, user, [app])
        for each in transcripts.events(connection, user, app, own.id)
    )
    found = (
        passage
        for event in events
        for result in _results(event)
        for passage in (result.get("response") or {}).get("passages") or ()
    )
    return "\n".join({str(passage.get("text")) for passage in found if isinstance(passage, dict)})
