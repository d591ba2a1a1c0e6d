"""What `database/adk` assumes of ADK, held against the installed ADK.

When an upgrade fails one of these, decide in `database/adk` whether the new field or column can hold anyone's words.
"""

import asyncio
import json
import re
import typing
from enum import Enum

import pytest
from google.adk.agents import BaseAgent
from google.adk.events import Event, EventActions
from google.adk.sessions import DatabaseSessionService
from google.adk.sessions.schemas.v1 import Base
from google.genai import types
from pydantic import BaseModel

from docs_assistant import settings
from docs_assistant.agents import apps
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.running import run_turn
from docs_assistant.database import adk
from docs_assistant.database.adk import events, tables
from docs_assistant.folders import PACKAGE
from tests.support.commands import as_url, everything_stored, sql
from tests.support.secrets import github_token

HOLDERS = {
    "event": Event,
    "actions": EventActions,
    "content": types.Content,
    "part": types.Part,
    "function_call": types.FunctionCall,
    "function_response": types.FunctionResponse,
}
OTHER_FIELDS = {
    "event": "output grounding_metadata input_transcription output_transcription logprobs_result citation_metadata",
    "actions": """transfer_reason requested_auth_configs requested_tool_confirmations compaction agent_state
        render_ui_widgets set_model_response""",
    "content": "",
    "part": """code_execution_result executable_code file_data inline_data tool_call tool_response part_metadata
        audio_transcription speech_metadata document_metadata spreadsheet_metadata audio_metadata image_metadata""",
    "function_call": "partial_args",
    "function_response": "parts",
}
STRINGS_LEFT_ALONE = """
    actions.rewind_before_invocation_id actions.route actions.transfer_to_agent content.role event.author
    event.branch event.cache_metadata.cache_name event.cache_metadata.fingerprint event.environment_id
    event.error_code event.go_away.time_left event.id event.interaction_id event.invocation_id event.isolation_scope
    event.live_session_id event.live_session_resumption_update.new_handle event.long_running_tool_ids
    event.model_version event.node_info.output_for event.node_info.path event.voice_activity.audio_offset
    function_call.id function_call.name function_response.id function_response.name part.video_metadata.end_offset
    part.video_metadata.start_offset
"""


def inner_types(annotation):
    """A field's types, without the unions, lists and dicts around them."""
    if typing.get_origin(annotation) is typing.Literal:
        return []
    arguments = typing.get_args(annotation)
    arguments = arguments[1:] if typing.get_origin(annotation) is dict else arguments
    return [kind for each in arguments for kind in inner_types(each)] if arguments else [annotation]


def is_model(kind):
    return isinstance(kind, type) and issubclass(kind, BaseModel)


def string_paths(annotation, path):
    for kind in inner_types(annotation):
        if is_model(kind):
            for name, field in kind.model_fields.items():
                yield from string_paths(field.annotation, f"{path}.{name}")
        elif kind in (str, typing.Any):
            yield path


def filled(annotation, text, depth=0):
    """A value of this type with the text in every string that it has room for."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (list, set, dict):
        item = filled(arguments[-1], text, depth)
        return None if item is None else {"note": item} if origin is dict else [item]
    if arguments:
        return next(filter(None, (filled(each, text, depth) for each in arguments)), None)
    if is_model(annotation) and depth < 4:
        values = {}
        for name, field in annotation.model_fields.items():
            if (value := filled(field.annotation, text, depth + 1)) or field.is_required():
                values[name] = value or 1
        return values or None
    is_text = annotation is typing.Any or (annotation is str and not issubclass(annotation, Enum))
    return text if is_text else None


def event_full_of(text):
    def others(holder):
        fields = HOLDERS[holder].model_fields
        return {name: filled(fields[name].annotation, text) for name in adk.other_fields(holder, fields)}

    parts = [
        {"text": text, "thought": True},
        {"text": text},
        {"function_call": {"id": "1", "name": "tool", "args": {"note": text}, **others("function_call")}},
        {"function_response": {"id": "1", "name": "tool", "response": {"note": text}, **others("function_response")}},
        *({name: value} for name, value in others("part").items() if value),
    ]
    return Event.model_validate(
        {
            "author": "full",
            "content": {"role": "model", "parts": parts, **others("content")},
            "actions": {"state_delta": {"note": text}, **others("actions")},
            "custom_metadata": {"note": text},
            "error_message": text,
            **others("event"),
        }
    )


def store_a_full_event(text):
    """Through our Runner and its plugins. Returns the session's id."""

    class Full(BaseAgent):
        async def _run_async_impl(self, context):
            yield event_full_of(text).model_copy(update={"invocation_id": context.invocation_id})

    async def run():
        async with Resources(settings.load()) as resources:
            return (await run_turn(apps.make_runner(Full(name="full"), resources), "dana", None, "Hello")).session.id

    return asyncio.run(run())


def load_with_plain_adk(db, session_id):
    async def load():
        async with DatabaseSessionService(as_url(db)) as service:
            return await service.get_session(app_name="docs_assistant", user_id="dana", session_id=session_id)

    return asyncio.run(load())


@pytest.mark.parametrize("holder", HOLDERS)
def test_every_field_of_an_event_has_been_looked_at(holder):
    fields = HOLDERS[holder].model_fields
    assert set(adk.other_fields(holder, fields)) == set(OTHER_FIELDS[holder].split())
    assert events._KNOWN[holder] <= fields.keys()


def test_the_fields_that_are_left_alone_hold_no_new_strings():
    found = {
        path
        for holder, names in events._STRUCTURE.items()
        for name in names.split()
        for path in string_paths(HOLDERS[holder].model_fields[name].annotation, f"{holder}.{name}")
    }
    assert found == set(STRINGS_LEFT_ALONE.split())


def test_the_tables_are_those_that_erasure_and_copying_know(db):
    theirs = {table.name: set(table.columns.keys()) for table in Base.metadata.sorted_tables}
    ours = {name: {*plain, data, *times} for name, (plain, data, times) in tables.COLUMNS.items()}
    assert theirs == ours | {tables.MARKER_TABLE: {"key", "value"}}
    load_with_plain_adk(db, "none")
    assert sql(db, f"SELECT key, value FROM {tables.MARKER_TABLE}") == [(tables.VERSION_KEY, tables.VERSION)]


def test_masking_reaches_every_field(db):
    secret = github_token()
    session_id = store_a_full_event(f"it is {secret}")
    assert secret.lower() not in everything_stored(db)
    stored = load_with_plain_adk(db, session_id).events[-1].model_dump_json()
    assert stored.count("it is [masked GitHub token]") + stored.count("[masked secret value]") > 50


def test_forgetting_reaches_every_field_and_the_session_still_loads(cli, db):
    session_id = store_a_full_event("about the zebrafish")
    assert everything_stored(db).count("zebrafish") > 50
    cli.json("memory", "forget", "--matching", "zebrafish")
    assert "zebrafish" not in everything_stored(db)
    assert load_with_plain_adk(db, session_id).events[-1].content.parts[1].text == "about the [forgotten]"
    assert cli.ask("How do I list releases?", "--session", session_id).reason == "good_match"


def test_forgetting_leaves_fields_that_do_not_hold_the_text(cli, db):
    session_id = store_a_full_event("about the heron")
    before = load_with_plain_adk(db, session_id).events
    cli.json("memory", "forget", "--matching", "zebrafish")
    assert load_with_plain_adk(db, session_id).events == before


@pytest.mark.parametrize("layout", [{"separators": (",", ":")}, {"indent": 2, "sort_keys": True}])
def test_nothing_depends_on_how_the_json_is_laid_out(cli, db, layout):
    cli.ask("Is there a Terraform provider?")
    views = [cli.json("sessions", "list"), cli.json("gaps")]
    for name, data in sql(db, "SELECT id, CAST(event_data AS TEXT) FROM events"):
        written = json.dumps(json.loads(data), **layout).replace("'", "''")
        sql(db, f"UPDATE events SET event_data = '{written}' WHERE id = '{name}'")
    assert [cli.json("sessions", "list"), cli.json("gaps")] == views
    assert (views[0][0]["turns"], len(views[1])) == (1, 1)


def test_no_other_module_knows_these_things():
    knowledge = re.compile(
        r"event_data|user_states|app_states|adk_internal|(?:FROM|INTO|UPDATE) (?:events|sessions)\b|sessions\.schemas"
        r'|"(?:custom_metadata|state_delta|function_response)"\]|event\.data\b'
        r"|google\.[\w.]*\._|google[\w.]* import _"
    )
    others = [path for path in PACKAGE.rglob("*.py") if path.parent.name != "adk"]
    assert len(others) > 100
    assert [(path.name, found) for path in others if (found := knowledge.findall(path.read_text()))] == []
