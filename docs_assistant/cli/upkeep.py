"""`erase`, `copy`, `completion` and `warm`."""

from argparse import Namespace
from dataclasses import replace

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import arguments, console, running
from docs_assistant.errors import InputError
from docs_assistant.memory.counts import Counts
from docs_assistant.records import names
from docs_assistant.text.strings import counted, listed
from docs_assistant.warm import control


def erase(options: Namespace, resources: Resources) -> None:
    from docs_assistant.memory import erasure

    user, location = resources.settings.user, resources.memory.database.location
    if location.is_missing_file:
        raise InputError(f"There is no database at {location}, so nothing was erased. Name the one to erase with --db.")
    if not options.yes:
        console.confirm(f"Erase everything about {user} in {location}?", "Add --yes to confirm.")

    async def work() -> Counts:
        async with resources:
            return await resources.memory.destroy(user, erasure.erase, user, names.ALL_APPS)

    gone = running.run_async(work()).only("sessions", "facts", "messages", "notes")
    console.result(
        options.json,
        {"user_id": user, "db": str(location), **gone},
        f"Erased {user} from {location}: {_in_words(gone)}, "
        "with their state and chat history.\nTeam bookmarks stay, without the name. "
        "Other databases and backups are not touched.",
    )


async def copy(options: Namespace, resources: Resources) -> None:
    from docs_assistant.memory import copying

    async with Resources(replace(resources.settings, db=options.target)) as other:
        counts = await copying.copy(resources.memory, other.memory, resources.progress)
    copied = counts.only("sessions", "events", "facts", "messages", "notes")
    text = f"Copied {_in_words(copied)} from {resources.memory.database.location} to {other.memory.database.location}."
    console.result(options.json, copied, f"{text}\nSet DOCS_ASSISTANT_DB to the URL to use it.")


def _in_words(counts: dict[str, int]) -> str:
    return listed([counted(count, kind.removesuffix("s")) for kind, count in counts.items()])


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
