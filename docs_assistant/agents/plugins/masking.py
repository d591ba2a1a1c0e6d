"""Masks secrets before anything is stored, logged or sent to a model."""

import asyncio

from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from google.adk.plugins.base_plugin import BasePlugin
from google.genai import types
from pydantic import BaseModel

from docs_assistant.agents.events import plain
from docs_assistant.agents.resources import Resources
from docs_assistant.database import adk
from docs_assistant.errors import AssistantError
from docs_assistant.records import names
from docs_assistant.text.masking import announce, mask, mask_data
from docs_assistant.text.strings import MAX_MESSAGE_BYTES, checked_message, repair

_MAX_LOOKUPS = 50


class MaskingPlugin(BasePlugin):
    """Events are changed in place, so tools get masked arguments and a part keeps its `thought_signature`."""

    def __init__(self, resources: Resources) -> None:
        super().__init__("masking")
        self._resources = resources
        self._in_docs: dict[str, bool] = {}

    async def on_user_message_callback(
        self, *, invocation_context: InvocationContext, user_message: types.Content
    ) -> types.Content:
        self._in_docs.clear()
        return await asyncio.to_thread(self._masked_message, user_message)  # it may be megabytes long

    def _masked_message(self, user_message: types.Content) -> types.Content:
        message = user_message.model_copy(deep=True)
        for part in message.parts or ():
            if part.text and part.text.strip():
                if len(part.text) > MAX_MESSAGE_BYTES:  # under a Runner that is not ours
                    checked_message(part.text.removeprefix(names.PIPED))
                typed = repair(part.text)
                part.text = mask(typed, self._is_in_docs)
                announce(typed, part.text)
            self._mask_beside_text(part)
        return message

    async def on_event_callback(self, *, invocation_context: InvocationContext, event: Event) -> None:
        parts = (event.content and event.content.parts) or []
        _join_texts(parts)
        for part in parts:
            if part.text:
                part.text = mask(repair(part.text), self._is_in_docs)
            self._mask_beside_text(part)
        event.actions.state_delta.update(mask_data(event.actions.state_delta, self._is_in_docs))
        event.error_message = mask_data(event.error_message)
        event.custom_metadata = mask_data(event.custom_metadata, self._is_in_docs)
        self._mask_other_fields(event, "event")
        self._mask_other_fields(event.actions, "actions")

    def _mask_beside_text(self, part: types.Part) -> None:
        self._mask_other_fields(part, "part")
        if call := part.function_call:
            call.args = mask_data(call.args, self._is_in_docs)
            self._mask_other_fields(call, "function_call")
        if result := part.function_response:
            result.response = mask_data(plain(result.response), self._is_in_docs)
            self._mask_other_fields(result, "function_response")

    def _mask_other_fields(self, model: BaseModel, holder: adk.Holder) -> None:
        """Those that our own agents leave empty."""
        for name in adk.other_fields(holder, type(model).model_fields):
            value = model.model_dump(include={name}, exclude_none=True) if getattr(model, name) else {}
            if (masked := mask_data(value, self._is_in_docs)) != value:
                setattr(model, name, getattr(type(model).model_validate(masked), name))

    def _is_in_docs(self, setting: str) -> bool:
        """An example that the docs themselves give is no secret, and its command must stay exact."""
        if setting not in self._in_docs and len(self._in_docs) < _MAX_LOOKUPS and len(setting) < 200:
            try:
                self._in_docs[setting] = self._resources.docs.contains(setting)
            except AssistantError:
                return False
        return self._in_docs.get(setting, False)


def _join_texts(parts: list[types.Part]) -> None:
    """A secret may be split between two parts of a reply."""
    for at in range(len(parts) - 1, 0, -1):
        before, part = parts[at - 1], parts[at]
        if before.text and part.text and before.thought == part.thought and not before.thought_signature:
            part.text = before.text + part.text
            del parts[at - 1]
