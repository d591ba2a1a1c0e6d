"""`state show` and `state unset`."""

import json
from argparse import Namespace
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from sqlalchemy import Connection

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, sessions
from docs_assistant.errors import InputError
from docs_assistant.memory import erasure, transcripts
from docs_assistant.memory.transcripts import StoredSession
from docs_assistant.text.strings import one_line

_LIFETIMES = {
    "session": "lives as long as this session",
    "user": "lives across all your sessions, until unset or erased",
    "app": "shared by every user of this database, until unset",
}


async def show(options: Namespace, resources: Resources) -> None:
    items = await _items(options, resources)
    if options.json:
        for item in items:
            console.emit(item)
        return
    for (scope, app), own in groupby(items, lambda item: (item["scope"], item["app"])):
        members = list(own)
        name = f"session {members[0]['session_id'][:8]}" if scope == "session" else scope
        console.say(f"{name} ({app}): {_LIFETIMES[scope]}")
        for item in members:
            line = f"{item['key']} = {json.dumps(item['value'], ensure_ascii=False)}"
            console.say(f"  {one_line(line, max(console.width() - 2, 60))}")
    console.say("temp: lives for one turn, and is never stored" if items else "No state yet.")


async def unset(options: Namespace, resources: Resources) -> None:
    items = await _items(options, resources)
    found = [each for each in items if each["key"] == options.key] or [
        each for each in items if each["key"] == f"user:{options.key}"
    ]
    if not found:
        raise InputError(f"There is no key {options.key!a}. `state show` lists them.")
    for item in found:
        await resources.memory.destroy(
            erasure.unset, resources.settings.user, item["app"], item["key"], item["session_id"]
        )
        console.result(
            options.json,
            {"id": item["key"], "app": item["app"], "scope": item["scope"]},
            f"Removed {item['key']} from {item['scope']} state of {item['app']}, and from stored state changes.\n"
            "Messages that mention its value stay; `memory forget --matching` blanks those.",
        )


async def _items(options: Namespace, resources: Resources) -> list[dict[str, Any]]:
    """The user's and the apps' state, and that of one session: the latest, unless one is named."""
    user, apps = resources.settings.user, sessions.apps_of(options)
    if options.session:
        chosen = [await sessions.find(resources, options.session, apps)]
    else:
        chosen = await resources.memory.read(transcripts.sessions, user, apps, 1)
    return await resources.memory.read(_read, user, apps, chosen)


def _read(connection: Connection, user: str, apps: Sequence[str], chosen: list[StoredSession]) -> list[dict[str, Any]]:
    rows: list[tuple[str, str, tuple[str, ...]]] = [
        ("session", "sessions", (each.app, user, each.id)) for each in chosen
    ]
    rows += [("user", "user_states", (app, user)) for app in apps] + [("app", "app_states", (app,)) for app in apps]
    items = []
    for scope, table, row in rows if transcripts.exist(connection) else ():
        for name, value in sorted(transcripts.state(connection, table, *row).items()):
            key = name if scope == "session" else f"{scope}:{name}"
            session_id = row[2] if scope == "session" else None
            items.append(
                {"id": key, "key": key, "value": value, "scope": scope, "app": row[0], "session_id": session_id}
            )
    return items
