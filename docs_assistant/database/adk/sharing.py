"""ADK's tables in a team's database: whose each row is, and the two things that reach past one's own events."""

import json
from dataclasses import replace

from sqlalchemy import Connection

from docs_assistant.database.adk.events import Json
from docs_assistant.database.adk.signatures import AUTHOR_FIELD
from docs_assistant.database.adk.tables import MARKER_TABLE
from docs_assistant.database.core import run
from docs_assistant.database.row_security import ME, Routine, Rule, private, read_only
from docs_assistant.records import names
from docs_assistant.records.stored import GAP_FIELD


def _mentions(name: str) -> str:
    """As `events_mentioning` asks, so that it too can use the indexes. It parses nothing, and so fails on no event."""
    return f"CAST(event_data AS TEXT) LIKE '%{name}%'"


_OWN = private(f"user_id = {ME}")
RULES = {
    MARKER_TABLE: read_only(),
    "app_states": Rule(
        "SELECT, INSERT, UPDATE (state, update_time)", {"ALL": "USING (true)"}, trigger="assistant_check_app_state"
    ),
    "user_states": _OWN,
    "sessions": _OWN,
    "events": replace(
        _OWN,
        indexes={
            "assistant_events_with_gap": f"(app_name) WHERE {_mentions(GAP_FIELD)}",
            "assistant_events_with_author": f"(app_name) WHERE {_mentions(AUTHOR_FIELD)}",
        },
    ),
}


def routines(schema: str) -> list[Routine]:
    """`schema` is quoted. An event that PostgreSQL cannot parse, as with a NUL, is passed over: one member must not be
    able to make these fail for all, and an error would quote the event."""
    signed = f"""'strict $.** ? (@.type() == "object" && exists (@.{AUTHOR_FIELD}))'"""
    check_app_state = f"""BEGIN
        IF NOT row_security_active(TG_RELID) THEN RETURN NEW; END IF;
        IF EXISTS (
            SELECT key, item FROM jsonb_each(NEW.state::jsonb), jsonb_path_query(value, {signed}) item
                WHERE item -> '{AUTHOR_FIELD}' <> to_jsonb({ME})
            EXCEPT SELECT key, item FROM jsonb_each(OLD.state::jsonb), jsonb_path_query(value, {signed}) item
        ) THEN
            RAISE insufficient_privilege USING MESSAGE = 'shared state can be signed only with one''s own name';
        END IF;
        RETURN NEW;
    END"""
    gaps = f"""DECLARE stored json; marks json; gap json; BEGIN
        FOR stored IN SELECT event_data FROM {schema}.events
            WHERE app_name = '{names.DOCS}' AND {_mentions(GAP_FIELD)} ORDER BY timestamp, id
        LOOP
            BEGIN
                marks := stored -> 'custom_metadata';
                gap := coalesce(marks -> '{names.RECORD}', marks) -> '{GAP_FIELD}';
                IF coalesce(marks ->> '{names.OFF_THE_RECORD}', 'false') = 'false'
                    AND strpos(gap ->> 'question', '{names.BLANK}') = 0 THEN RETURN NEXT gap; END IF;
            EXCEPTION WHEN data_exception OR program_limit_exceeded THEN NULL;
            END;
        END LOOP;
    END"""
    before, after = names.signed("\0").split("\0")
    unnamed = f"""BEGIN
        RETURN CASE json_typeof(whole)
            WHEN 'object' THEN (
                SELECT coalesce(json_object_agg(key, {schema}.assistant_unnamed(value) ORDER BY ordinality), '{{}}')
                FROM json_each(whole) WITH ORDINALITY WHERE key <> '{AUTHOR_FIELD}' OR value::jsonb <> to_jsonb({ME}))
            WHEN 'array' THEN (
                SELECT coalesce(json_agg({schema}.assistant_unnamed(value) ORDER BY ordinality), '[]')
                FROM json_array_elements(whole) WITH ORDINALITY)
            WHEN 'string' THEN to_json(replace(whole #>> '{{}}', '{before}' || {ME} || '{after}', '{names.signed("")}'))
            ELSE whole END;
    END"""
    unsign_events = f"""DECLARE event record; BEGIN
        FOR event IN SELECT * FROM {schema}.events WHERE app_name = app AND {_mentions(AUTHOR_FIELD)} LOOP
            BEGIN
                CONTINUE WHEN NOT EXISTS (
                    SELECT FROM jsonb_path_query(event.event_data::jsonb, {signed}) item
                    WHERE item -> '{AUTHOR_FIELD}' = to_jsonb({ME}));
                UPDATE {schema}.sessions SET state = {schema}.assistant_unnamed(state)
                    WHERE (app_name, user_id, id) = (app, event.user_id, event.session_id)
                    AND {schema}.assistant_unnamed(state)::jsonb <> state::jsonb;
                UPDATE {schema}.events SET event_data = {schema}.assistant_unnamed(event_data)
                    WHERE (app_name, user_id, session_id, id) = (app, event.user_id, event.session_id, event.id);
            EXCEPTION WHEN data_exception OR program_limit_exceeded THEN NULL;
            END;
        END LOOP;
    END"""
    return [
        Routine("assistant_check_app_state", "", "trigger", check_app_state),
        Routine("assistant_gaps", "", "SETOF json", gaps, as_owner=True),
        Routine("assistant_unnamed", "whole json", "json", unnamed),
        Routine("assistant_unsign_events", "app text", "void", unsign_events, as_owner=True),
    ]


def shared_gaps(connection: Connection) -> list[Json]:
    """Of all users, oldest first, and nothing else of their events. None that is off the record or blanked."""
    query = "SELECT CAST(gap AS TEXT) FROM assistant_gaps() WITH ORDINALITY AS gaps (gap, place) ORDER BY place"
    return [json.loads(each) for each in run(connection, query).scalars()]


def unsign_as_member(connection: Connection, app: str) -> None:
    """What `signatures.unsign_events` does, for the connected role's own name."""
    run(connection, "SELECT assistant_unsign_events(:app)", app=app)
