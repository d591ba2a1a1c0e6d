"""`state show` and `state unset`."""

import json
from argparse import Namespace
from itertools import groupby

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console
from docs_assistant.cli.flags import apps_of
from docs_assistant.memory import state
from docs_assistant.text.strings import one_line

_LIFETIMES = {
    "session": "lives as long as this session",
    "user": "lives across all your sessions, until unset or erased",
    "app": "shared by every user of this database, until unset",
}


async def show(options: Namespace, resources: Resources) -> None:
    items = await state.items(resources.memory, resources.settings.user, apps_of(options), options.session)
    if options.json:
        for item in items:
            console.emit({"id": item.key, **vars(item)})
        return
    for (scope, app, session_id), members in groupby(items, lambda item: (item.scope, item.app, item.session_id)):
        console.say(f"{f'session {session_id[:8]}' if session_id else scope} ({app}): {_LIFETIMES[scope]}")
        for item in members:
            line = f"{item.key} = {json.dumps(item.value, ensure_ascii=False)}"
            console.say(f"  {one_line(line, max(console.width() - 2, 60))}")
    console.say("temp: lives for one turn, and is never stored" if items else "No state yet.")


async def unset(options: Namespace, resources: Resources) -> None:
    user, team = resources.settings.user, await resources.memory.access()
    whose = "your " if team and not team.is_owner else ""
    for item in await state.unset(resources.memory, user, apps_of(options), options.session, options.key):
        console.result(
            options.json,
            {"id": item.key, "app": item.app, "scope": item.scope},
            f"Removed {item.key} from {item.scope} state of {item.app}, and from {whose}stored state changes.\n"
            "Messages that mention its value stay; `memory forget --matching` blanks those.",
        )
