"""`sessions list`, `show`, `delete` and `summarize`."""

import json
from argparse import Namespace
from datetime import datetime

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console
from docs_assistant.cli.flags import apps_of
from docs_assistant.database.adk import StoredEvent
from docs_assistant.memory import sessions
from docs_assistant.memory.sessions import Overview
from docs_assistant.records import names
from docs_assistant.records.reasons import Status
from docs_assistant.text.strings import clip, counted, one_line, stamp

_LISTED = 20
_AGENTS = {app: agent for agent, app in names.APPS.items()}


async def list_sessions(options: Namespace, resources: Resources) -> None:
    user, most = resources.settings.user, options.n or (None if options.json else _LISTED)
    found = await resources.memory.read(sessions.overviews, user, apps_of(options), options.query or "", most)
    if options.json:
        for each in found:
            console.emit(_record(each))
    elif found:
        rows = [row for each in found for row in _rows(each)]
        console.table(rows, ("ID", "WHEN", "AGENT", "TURNS", "FIRST QUESTION"))
    else:
        console.remark("No session matches." if options.query else "No sessions yet.")


async def show(options: Namespace, resources: Resources) -> None:
    events = await sessions.events(resources.memory, resources.settings.user, apps_of(options), options.id)
    ended = {each.invocation for each in events if each.state_delta.get(names.STATUS) not in (None, Status.INTERRUPTED)}
    for event in events:
        if options.json:
            about = {"id": event.id, "author": event.author, "at": stamp(event.at), "text": "".join(event.texts)}
            console.emit({**about, "tools": _tool_lines(event), "state_delta": event.state_delta})
        else:
            _print_event(event, event.invocation in ended)


async def delete(options: Namespace, resources: Resources) -> None:
    session, gone = await sessions.delete(resources.memory, resources.settings.user, apps_of(options), options.id)
    console.result(
        options.json,
        {"id": session.id, **gone.only("sessions", "messages", "facts")},
        f"Deleted session {session.id}: its events and state, {counted(gone.messages, 'remembered message')} and "
        f"{counted(gone.facts, 'fact')} learned in it.\nYour user: state and notes stay.",
    )


async def summarize(options: Namespace, resources: Resources) -> None:
    session = await sessions.find(resources.memory, resources.settings.user, apps_of(options), options.id)
    from docs_assistant.agents.chat import summarizing

    summary = await summarizing.summarize(resources, session)
    console.result(options.json, {"id": session.id, "text": summary}, summary)


def _record(overview: Overview) -> dict[str, object]:
    session = overview.session
    return {
        "id": session.id,
        "text": one_line(overview.first_message),
        "agent": _AGENTS[session.app],
        "turns": overview.turns,
        "status": overview.status,
        "summary": overview.summary,
        "created_at": stamp(session.created_at),
        "updated_at": stamp(session.updated_at),
    }


def _rows(overview: Overview) -> list[tuple[str, ...]]:
    session, first = overview.session, one_line(overview.first_message)
    ending = f"[{overview.status}] " if overview.status in (Status.INTERRUPTED, Status.FAILED) else ""
    row = session.id[:8], _minute(session.updated_at), _AGENTS[session.app], str(overview.turns), ending + first
    adds_something = overview.summary and not first.startswith(overview.summary.rstrip("…"))
    return [row, ("", "", "", "", f"↳ {overview.summary}")] if adds_something else [row]


def _tool_lines(event: StoredEvent) -> list[str]:
    return [
        f"{'←' if each.is_result else '→'} {each.tool} {json.dumps(each.data, ensure_ascii=False)}"
        for each in event.tool_messages
    ]


def _print_event(event: StoredEvent, turn_ended: bool) -> None:
    room, changes = max(console.width() - 4, 60), event.state_delta
    if event.is_user_message:
        console.say(f"\nyou ({_minute(event.at)}):")
        if changes.get(names.STATUS) == Status.INTERRUPTED and turn_ended:
            changes = {}  # only the mark that the turn had begun
    elif event.texts:
        console.say(f"{event.author}:")
    for text in event.texts:
        console.say("  " + clip(text, 4000).replace("\n", "\n  "))
    for line in filter(None, [*_tool_lines(event), event.error_message]):
        console.say(f"  {one_line(line, room)}")
    for key, value in changes.items():
        console.say("  " + one_line(f"state: {key} = {json.dumps(value, ensure_ascii=False)}", room))


def _minute(at: float) -> str:
    return f"{datetime.fromtimestamp(at):%Y-%m-%d %H:%M}"
