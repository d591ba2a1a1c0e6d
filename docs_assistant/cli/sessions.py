"""`sessions list`, `show`, `delete` and `summarize`."""

import json
import time
from argparse import Namespace
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console
from docs_assistant.errors import InputError
from docs_assistant.memory import episodes, erasure, scopes, summaries, transcripts
from docs_assistant.memory.transcripts import StoredEvent, StoredSession
from docs_assistant.records import names
from docs_assistant.text import words
from docs_assistant.text.strings import checked_id, clip, counted, one_line

_LISTED = 20
_AGENTS = {app: agent for agent, app in names.APPS.items()}


def apps_of(options: Namespace) -> Sequence[str]:
    return [names.APPS[options.agent]] if options.agent else names.ALL_APPS


async def find(
    resources: Resources, prefix: str, apps: Sequence[str], way_out: str = "`sessions list` shows them."
) -> StoredSession:
    user = resources.settings.user
    everything = await resources.memory.read(transcripts.sessions, user, apps)
    checked_id(prefix, "session")
    found = [each for each in everything if each.id == prefix] or [
        each for each in everything if each.id.startswith(prefix)
    ]
    if len(found) > 1:
        raise InputError(f"{counted(len(found), 'session')} start with {prefix}. Give more of the id.")
    if not found:
        raise InputError(f"{user} has no session {prefix}. {way_out}")
    return found[0]


async def list_sessions(options: Namespace, resources: Resources) -> None:
    most = options.n or (None if options.json else _LISTED)
    rows = await resources.memory.read(_overview, resources.settings.user, apps_of(options), options.query or "", most)
    if options.json:
        for row in rows:
            console.emit(row)
        return
    if not rows:
        console.remark("No session matches." if options.query else "No sessions yet.")
        return
    cells = []
    for row in rows:
        when = f"{datetime.fromisoformat(row['updated_at']):%Y-%m-%d %H:%M}"
        ending = f"[{row['status']}] " if row["status"] in ("interrupted", "failed") else ""
        cells.append((row["id"][:8], when, row["agent"], str(row["turns"]), ending + row["text"]))
        if row["summary"] and not row["text"].startswith(row["summary"].rstrip("…")):
            cells.append(("", "", "", "", f"↳ {row['summary']}"))
    console.table(cells, ("ID", "WHEN", "AGENT", "TURNS", "FIRST QUESTION"))


async def show(options: Namespace, resources: Resources) -> None:
    session = await find(resources, options.id, apps_of(options))
    events = await resources.memory.read(transcripts.events, resources.settings.user, session.app, session.id)
    ended = {event.invocation for event in events if _changes(event).get(names.STATUS, "interrupted") != "interrupted"}
    for event in events:
        if options.json:
            record = {
                "id": event.id,
                "author": event.data.get("author"),
                "at": console.stamp(event.data.get("timestamp", 0)),
            }
            console.emit(
                record | {"text": "".join(event.texts), "tools": _tool_lines(event), "state_delta": _changes(event)}
            )
        else:
            _print_event(event, event.invocation in ended)


async def delete(options: Namespace, resources: Resources) -> None:
    session = await find(resources, options.id, apps_of(options))
    where = resources.settings.user, session.app, [session.id]
    counts = await resources.memory.destroy(erasure.delete_sessions, *where, time.time(), with_facts=True)
    console.result(
        options.json,
        {"id": session.id, **counts},
        f"Deleted session {session.id}: its events and state, {counted(counts['messages'], 'remembered message')} and "
        f"{counted(counts['facts'], 'fact')} learned in it.\nYour user: state and notes stay.",
    )


async def summarize(options: Namespace, resources: Resources) -> None:
    from docs_assistant.agents import summarizing

    session, user, memory = (
        await find(resources, options.id, apps_of(options)),
        resources.settings.user,
        resources.memory,
    )
    remembered = await memory.read_scope(
        session.app, user, lambda db, scope: episodes.of_session(db, scope, session.id), {}
    )
    if not remembered:
        raise InputError(f"Nothing of session {session.id} is in memory, so it has no summary. Choose another one.")
    summary = await summarizing.summarize(resources.settings, list(remembered.values()))
    await memory.write(
        lambda db: summaries.store(db, scopes.claim(db, session.app, user), session.id, summary, by_model=True)
    )
    console.result(options.json, {"id": session.id, "text": summary}, summary)


def _overview(
    connection: Connection, user: str, apps: Sequence[str], query: str, most: int | None
) -> list[dict[str, Any]]:
    owned = {app: scopes.find(connection, app, user) for app in apps}
    written = {app: summaries.of_scope(connection, scope) if scope else {} for app, scope in owned.items()}
    wanted = set(words.terms(query))
    rows: list[dict[str, Any]] = []
    for session in transcripts.sessions(connection, user, apps):
        events = transcripts.events(connection, user, session.app, session.id, users_only=not query)
        questions = [event.texts[0] for event in events if event.is_users]
        summary = written[session.app].get(session.id, ("", False))[0]
        said = " ".join([summary, *(clip(text, 20_000) for event in events for text in event.texts)])
        if query and query.lower() not in said.lower() and not (wanted and wanted <= set(words.terms(said))):
            continue
        status = transcripts.state(connection, "sessions", session.app, user, session.id).get(names.STATUS)
        times = {"created_at": console.stamp(session.created_at), "updated_at": console.stamp(session.updated_at)}
        about = {"agent": _AGENTS[session.app], "turns": len(questions), "status": status, "summary": summary}
        rows.append({"id": session.id, "text": one_line("".join(questions[:1])), **about, **times})
        if len(rows) == most:
            break
    return rows


def _changes(event: StoredEvent) -> dict[str, Any]:
    return dict((event.data.get("actions") or {}).get("state_delta") or {})


def _tool_lines(event: StoredEvent) -> list[str]:
    lines = []
    for part in (event.data.get("content") or {}).get("parts") or ():
        for kind, arrow, payload in (("function_call", "→", "args"), ("function_response", "←", "response")):
            if kind in part:
                lines.append(
                    f"{arrow} {part[kind].get('name')} {json.dumps(part[kind].get(payload, {}), ensure_ascii=False)}"
                )
    return lines


def _print_event(event: StoredEvent, turn_ended: bool) -> None:
    room, changes = max(console.width() - 4, 60), _changes(event)
    if event.is_users:
        console.say(f"\nyou ({datetime.fromtimestamp(event.data.get('timestamp', 0)):%Y-%m-%d %H:%M}):")
        if changes.get(names.STATUS) == "interrupted" and turn_ended:
            changes = {}  # only the mark that the turn had begun
    elif event.texts:
        console.say(f"{event.data.get('author')}:")
    for text in event.texts:
        console.say("  " + clip(text, 4000).replace("\n", "\n  "))
    for line in [*_tool_lines(event), *filter(None, [event.data.get("error_message")])]:
        console.say(f"  {one_line(line, room)}")
    for key, value in changes.items():
        console.say("  " + one_line(f"state: {key} = {json.dumps(value, ensure_ascii=False)}", room))
