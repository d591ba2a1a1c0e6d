"""Blanking forgotten text in stored sessions. Events keep their shape, so that a session still resumes."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection

from docs_assistant.database import adk
from docs_assistant.database.adk import Json, StoredEvent, ToolMessage
from docs_assistant.memory.tombstones import Phrases
from docs_assistant.records import names, stored
from docs_assistant.records.names import BLANK

_CODE_KEYS = frozenset(
    {"id", "role", "author", "status", "kind", "timestamp", "fingerprint", names.STATUS, names.REASON}
)
"""Under these keys, tools' results and state hold codes and never anyone's words."""

Blank = Callable[[str], str]


@dataclass
class Targets:
    phrases: Phrases
    """Blanked wherever they stand."""
    turns: set[str] = field(default_factory=set)
    """Invocations that are blanked whole. Those whose tool call made a forgotten item are added as they are found."""
    ids: set[str] = field(default_factory=set)
    """Forgotten items. A turn that recalled one loses its copy and its reply, which may be a paraphrase."""
    everything: bool = False
    sources: set[str] = field(default_factory=set)
    """The events that stated a forgotten fact."""
    values: Phrases | None = None
    """Takes the place of `phrases` in the turns of those, and in those that recalled a forgotten item."""
    piped: Phrases = field(default_factory=lambda: Phrases(()))
    """Blanked in the sessions whose piped text holds one. Their turns are added to `piped_turns` as they are found."""
    piped_turns: set[str] = field(default_factory=set)
    only: Collection[str] | None = None
    """The events to look at, if not all."""


def blank_sessions(connection: Connection, user: str, app: str, targets: Targets) -> tuple[int, set[str]]:
    """Returns how many sessions changed, and the invocations whose reply was blanked."""
    changed, echoing = 0, set()
    for session in adk.read_sessions(connection, user, [app]):
        events = adk.read_events(connection, user, app, session.id)
        if targets.only is not None and not (events := [each for each in events if each.id in targets.only]):
            continue
        if targets.piped.tokens and any(targets.piped.occur_in(piped_text(each)) for each in events):
            targets.piped_turns |= {each.invocation for each in events}  # a follow-up carries the text along
        targets.turns |= {each.invocation for each in events if targets.everything or _made_one(each, targets.ids)}
        recalling = {event.invocation for event in events if _recalls(event, targets)}
        echoing |= recalling
        changed += _blank_session(
            connection, adk.StateRow.of_session(app, user, session.id), events, recalling, targets
        )
    adk.edit_state(connection, adk.StateRow.of_user(app, user), lambda state: _user_state(state, targets.phrases))
    return changed, echoing


def piped_text(event: StoredEvent) -> str:
    return "".join(text for text in event.texts[1:] if event.is_user_message and text.startswith(names.PIPED))


def quoted_docs(connection: Connection, user: str, app: str) -> str:
    """The passages that the user's sessions were shown."""
    found = (
        passage
        for session in adk.read_sessions(connection, user, [app])
        for event in adk.read_events(connection, user, app, session.id)
        for result in _results(event)
        for passage in result.data.get("passages") or ()
    )
    return "\n".join({str(passage.get("text")) for passage in found if isinstance(passage, dict)})


def _blank_session(
    connection: Connection, row: adk.StateRow, events: list[StoredEvent], recalling: set[str], targets: Targets
) -> bool:
    doomed = [
        event
        for event in events
        if event.invocation in targets.turns or (event.invocation in recalling and not event.is_user_message)
    ]
    removed_texts = {text for event in doomed for text in ("".join(event.texts), *event.texts)} - {""}

    close = recalling | {event.invocation for event in events if event.id in targets.sources}

    def blanker(phrases: Phrases) -> Blank:
        """State holds copies of replies."""
        return lambda text: BLANK if text in removed_texts else phrases.blanked(text)

    blank, blank_closely = blanker(targets.phrases), blanker(targets.values or targets.phrases)

    asked = {each.invocation for each in events if each.id in targets.sources} | {
        each.invocation for each in events if each.is_user_message and any(map(targets.phrases.occur_in, each.texts))
    }
    piped = targets.piped_turns.intersection(each.invocation for each in events)
    in_state = _then(blank, targets.piped) if piped else blank
    has_changed = adk.edit_state(connection, row, lambda state: _blanked(state, in_state))
    for event in events:
        turn = event.invocation
        # The docs' words in the reply to a question that stated a fact are not the user's.
        is_own = event.is_user_message or any(not each.is_result for each in event.tool_messages) or turn in recalling
        own_blank = blank_closely if turn in close and is_own else blank
        own_blank = _then(own_blank, targets.piped) if turn in piped else own_blank
        edited = event.edited(
            _edits(event, own_blank, targets, has_recalled=turn in recalling, is_asked_with_phrase=turn in asked)
        )
        if edited != event:
            adk.write_event(connection, edited)
            has_changed = True
    return has_changed


def _edits(
    event: StoredEvent, blank: Blank, targets: Targets, *, has_recalled: bool, is_asked_with_phrase: bool
) -> adk.Edits:
    in_text = _everything if event.invocation in targets.turns else blank

    def tool_data(message: ToolMessage) -> Json:
        return dict(_blanked(message.data, in_text, ids=targets.ids))

    def record(fields: Json) -> Json:
        """An answer holds what its reply was made from, so it goes as the reply does."""
        retold = stored.RETOLD_FIELDS if is_asked_with_phrase else ()
        blanks = {key: _everything if has_recalled or key in retold else in_text for key in fields}
        return {key: _blanked({key: value}, blanks[key], stored.CODE_FIELDS)[key] for key, value in fields.items()}

    def metadata(marks: Json) -> Json:
        answer = marks.get(names.RECORD)
        return dict(_blanked(marks, in_text)) | ({names.RECORD: record(answer)} if isinstance(answer, dict) else {})

    def state_delta(delta: Json) -> Json:
        own = {key: value for key, value in delta.items() if key.startswith("user:")}
        others = {key: value for key, value in delta.items() if key not in own}
        return dict(_blanked(others, blank)) | _user_state(own, targets.phrases)

    return adk.Edits(in_text, tool_data, metadata, state_delta)


def _then(blank: Blank, phrases: Phrases) -> Blank:
    return lambda text: phrases.blanked(blank(text))


def _everything(text: str) -> str:
    return text and BLANK


def _results(event: StoredEvent) -> list[ToolMessage]:
    return [message for message in event.tool_messages if message.is_result]


def _made_one(event: StoredEvent, ids: set[str]) -> bool:
    return any(str(result.data.get("id")) in ids for result in _results(event))


def _recalls(event: StoredEvent, targets: Targets) -> bool:
    results, recalled = _results(event), stored.recalled_ids(event.metadata)
    return bool(targets.ids & recalled) or any(_holds(result.data, targets.ids) for result in results)


def _holds(value: Any, ids: set[str]) -> bool:
    if isinstance(value, dict):
        return str(value.get("id")) in ids or any(_holds(item, ids) for item in value.values())
    return isinstance(value, list) and any(_holds(item, ids) for item in value)


def _blanked(value: Any, blank: Blank, spared: Collection[str] = _CODE_KEYS, ids: Collection[str] = ()) -> Any:
    """Every string but those under `spared` keys. An item with one of the `ids` goes whole."""
    if isinstance(value, list):
        return [_blanked(item, blank, spared, ids) for item in value]
    if isinstance(value, dict):
        if str(value.get("id")) in ids:
            return {"id": value["id"], "forgotten": True}
        return {key: item if key in spared else _blanked(item, blank, spared, ids) for key, item in value.items()}
    return blank(value) if isinstance(value, str) else value


def _user_state(state: Json, phrases: Phrases) -> Json:
    """A `user:` setting that holds a phrase is removed: a blank must not be taken for a version or a language."""
    kept = {key: _user_state(value, phrases) if isinstance(value, dict) else value for key, value in state.items()}
    return {
        key: _blanked(value, phrases.blanked)
        for key, value in kept.items()
        if not phrases.occur_in(f"{key.removeprefix('user:')} | {value if isinstance(value, str) else ''}")
    }
