"""An event as ADK stores it, and which of its fields can hold what someone said."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from docs_assistant.records.names import BLANK

Json = dict[str, Any]
Holder = Literal["event", "actions", "content", "part", "function_call", "function_response"]

# Ids, flags, counts and names that the code chose. Masking and erasure leave these alone.
_STRUCTURE: dict[Holder, str] = {
    "event": """id invocation_id author timestamp branch isolation_scope node_info long_running_tool_ids model_version
        partial turn_complete turn_complete_reason interaction_status finish_reason error_code interrupted go_away
        usage_metadata cache_creation_token_count cache_metadata avg_logprobs interaction_id environment_id
        live_session_id live_session_resumption_update voice_activity""",
    "actions": """skip_summarization artifact_delta transfer_to_agent escalate end_of_agent route
        rewind_before_invocation_id""",
    "content": "role",
    "part": "thought thought_signature media_resolution media_processing video_metadata",
    "function_call": "id name will_continue",
    "function_response": "id name will_continue scheduling",
}
# Where our own agents put text, and the way down to those places. Masking and erasure each edit these in place.
_OURS: dict[Holder, str] = {
    "event": "content actions custom_metadata error_message",
    "actions": "state_delta",
    "content": "parts",
    "part": "text function_call function_response",
    "function_call": "args",
    "function_response": "response",
}
_KNOWN = {holder: frozenset(f"{_STRUCTURE[holder]} {_OURS[holder]}".split()) for holder in _STRUCTURE}


def other_fields(holder: Holder, names: Iterable[str]) -> list[str]:
    """Those that another agent or a later ADK may fill with text, such as a transcription or a compacted history."""
    return [name for name in names if name not in _KNOWN[holder]]


@dataclass(frozen=True)
class ToolMessage:
    """A call with its arguments, or a result."""

    tool: str
    data: Json
    is_result: bool


@dataclass(frozen=True)
class Edits:
    """How to rewrite each place of an event that holds text."""

    text: Callable[[str], str]
    tool_data: Callable[[ToolMessage], Json]
    metadata: Callable[[Json], Json]
    state_delta: Callable[[Json], Json]


@dataclass(frozen=True)
class StoredEvent:
    app: str
    user: str
    session: str
    id: str
    invocation: str
    data: Json
    """For this package only."""

    @property
    def author(self) -> str:
        return str(self.data.get("author", ""))

    @property
    def at(self) -> float:
        return float(self.data.get("timestamp", 0))

    @property
    def texts(self) -> list[str]:
        """Without the model's thoughts."""
        return [part["text"] for part in self._parts if part.get("text") and not part.get("thought")]

    @property
    def every_text(self) -> str:
        """Wherever in the event it stands."""
        return "\n".join(_strings(self.data))

    @property
    def is_user_message(self) -> bool:
        return self.author == "user" and bool(self.texts)

    @property
    def tool_messages(self) -> list[ToolMessage]:
        return [_tool_message(part, holder) for part in self._parts for holder in _PAYLOADS if holder in part]

    @property
    def metadata(self) -> Json:
        return dict(self.data.get("custom_metadata") or {})

    @property
    def state_delta(self) -> Json:
        return dict((self.data.get("actions") or {}).get("state_delta") or {})

    @property
    def error_message(self) -> str:
        return str(self.data.get("error_message") or "")

    @property
    def _parts(self) -> list[Json]:
        return list((self.data.get("content") or {}).get("parts") or [])

    def with_state_delta(self, delta: Json) -> "StoredEvent":
        if delta == self.state_delta:
            return self
        return replace(self, data=self.data | {"actions": self.data["actions"] | {"state_delta": delta}})

    def edited(self, edits: Edits) -> "StoredEvent":
        """The event keeps its shape, so that its session still resumes. Of the `other_fields`, whose shapes we do not
        know, one is dropped whole if any text in it would change."""
        data = _without_edited(self.data, "event", edits)
        if self._parts:
            parts = [_edited_part(part, edits) for part in self._parts]
            data["content"] = _without_edited(data["content"], "content", edits) | {"parts": parts}
        if data.get("actions"):
            data["actions"] = _without_edited(data["actions"], "actions", edits)
        if self.metadata:
            data["custom_metadata"] = edits.metadata(self.metadata)
        if self.error_message:
            data["error_message"] = edits.text(self.error_message)
        return replace(self, data=data).with_state_delta(edits.state_delta(self.state_delta))


_PAYLOADS: dict[Holder, str] = {"function_call": "args", "function_response": "response"}


def _tool_message(part: Json, holder: Holder) -> ToolMessage:
    data = part[holder].get(_PAYLOADS[holder]) or {}
    return ToolMessage(part[holder].get("name", ""), data, is_result=holder == "function_response")


def _edited_part(part: Json, edits: Edits) -> Json:
    edited = _without_edited(part, "part", edits)
    if "text" in part:
        edited["text"] = edits.text(part["text"])
    for holder, payload in _PAYLOADS.items():
        if holder in part:
            edited[holder] = _without_edited(part[holder], holder, edits)
            if payload in part[holder]:
                edited[holder][payload] = edits.tool_data(_tool_message(part, holder))
    return edited if edited or not part else {"text": BLANK}


def _without_edited(fields: Json, holder: Holder, edits: Edits) -> Json:
    doomed = [name for name in other_fields(holder, fields) if _would_change(fields[name], edits.text)]
    return {name: value for name, value in fields.items() if name not in doomed}


def _would_change(value: Any, edit: Callable[[str], str]) -> bool:
    if isinstance(value, dict):  # an attachment's data is base64, in which any short word stands by chance
        value = [item for key, item in value.items() if not (key == "data" and "mime_type" in value)]
    if isinstance(value, list):
        return any(_would_change(item, edit) for item in value)
    return isinstance(value, str) and edit(value) != value


def _strings(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _strings(item)]
    return [value] if isinstance(value, str) else []
