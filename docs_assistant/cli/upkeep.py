"""`erase`, `copy`, `completion` and `warm`."""

from argparse import Namespace
from dataclasses import replace

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import arguments, console
from docs_assistant.errors import InputError
from docs_assistant.records import names
from docs_assistant.text.strings import counted, listed
from docs_assistant.warm import control


def erase(options: Namespace, resources: Resources) -> None:
    from docs_assistant.cli import running
    from docs_assistant.memory import erasure

    user, location = resources.settings.user, resources.memory.database.location
    if location.path and not location.path.exists():
        raise InputError(f"There is no database at {location}, so nothing was erased. Name the one to erase with --db.")
    if not options.yes:
        console.confirm(f"Erase everything about {user} in {location}?", "Add --yes to confirm.")

    async def work() -> dict[str, int]:
        async with resources:
            return await resources.memory.destroy(erasure.erase, user, names.ALL_APPS)

    counts = running.run_async(work())
    gone = {kind: counts.get(kind, 0) for kind in ("sessions", "facts", "messages", "notes")}
    console.result(
        options.json,
        {"user_id": user, "db": str(location), **gone},
        f"Erased {user} from {location}: {listed([counted(count, kind[:-1]) for kind, count in gone.items()])}, "
        "with their state and chat history.\nTeam bookmarks stay, without the name. "
        "Other databases and backups are not touched.",
    )


async def copy(options: Namespace, resources: Resources) -> None:
    from docs_assistant.agents.sessions import SessionStore
    from docs_assistant.memory import copying

    source = resources.memory.database.location
    if source.path and not source.path.exists():
        raise InputError(f"There is no database at {source}. Name the one to copy with --db.")
    async with Resources(replace(resources.settings, db=options.target)) as other:
        target = other.memory.database.location
        if not target.is_postgres or source.is_postgres:
            raise InputError("`copy` goes from SQLite to PostgreSQL. Give a file as --db, and a postgresql:// URL.")
        await resources.memory.prepare()
        await SessionStore(other.memory).prepare_tables()
        counts = await copying.copy(resources.memory, other.memory, resources.progress)
    copied = {kind: counts[kind] for kind in ("sessions", "events", "facts", "messages", "notes")}
    text = f"Copied {listed([counted(count, kind[:-1]) for kind, count in copied.items()])} from {source} to {target}."
    console.result(options.json, copied, f"{text}\nSet DOCS_ASSISTANT_DB to the URL to use it.")


def completion(options: Namespace, resources: Resources) -> None:
    import shtab

    print(shtab.complete(arguments.build(), options.shell))


def warm_status(options: Namespace, resources: Resources) -> None:
    servers = control.servers()
    for server in servers:
        console.result(options.json, vars(server), f"The warm server is {server.state} (pid {server.pid}).")
    if not servers:
        reason = (
            "The next question starts it."
            if resources.settings.warm
            else "DOCS_ASSISTANT_WARM=1 turns it on, on Linux."
        )
        console.result(options.json, {"pid": None, "state": "stopped"}, f"The warm server is stopped. {reason}")


def warm_stop(options: Namespace, resources: Resources) -> None:
    console.say("Stopped the warm server." if control.stop() else "The warm server was already stopped.")
