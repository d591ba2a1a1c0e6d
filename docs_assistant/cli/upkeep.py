"""`erase`, `copy`, `completion` and `warm`."""

from argparse import Namespace
from dataclasses import replace

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import arguments, console, running
from docs_assistant.errors import InputError
from docs_assistant.memory.counts import Counts
from docs_assistant.records import names
from docs_assistant.settings import FORK, SPAWN
from docs_assistant.text.strings import counted, listed
from docs_assistant.warm import control
from docs_assistant.warm.files import Status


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

    counts = running.run_async(work())
    gone, unsigned = counts.only("sessions", "facts", "messages", "notes"), counts.only("answers", "shared_notes")
    console.result(
        options.json,
        {"user_id": user, "db": str(location), **gone, "unsigned": unsigned},
        f"Erased {user} from {location}: {_in_words(gone)}, "
        f"with their state and chat history.\nTeam bookmarks, {counted(counts.answers, 'verified answer')} and "
        f"{counted(counts.shared_notes, 'shared note')} stay, without the name. "
        "Other databases and backups are not touched.",
    )


async def copy(options: Namespace, resources: Resources) -> None:
    from docs_assistant.memory import copying
    from docs_assistant.team import copying as team_copying

    settings = resources.settings
    async with Resources(replace(settings, db=options.target)) as other:
        chosen = await copying.select(resources.memory, other.memory, settings.user, is_named=settings.names_user)
        counts = await copying.copy(resources.memory, other.memory, chosen, resources.progress)
        shared = await team_copying.copy(resources.memory, other.memory, chosen.user, chosen.as_user)
    copied = counts.only("sessions", "events", "facts", "messages", "notes") | shared.only("shared_notes", "answers")
    text = f"Copied {_in_words(copied)} from {resources.memory.database.location} to {other.memory.database.location}."
    if chosen.user != chosen.as_user:
        text += f"\nWhat was {chosen.user}'s is {chosen.as_user}'s there, since that is your role."
    console.result(options.json, copied, f"{text}\nSet DOCS_ASSISTANT_DB to the URL to use it.")


def _in_words(counts: dict[str, int]) -> str:
    return listed([counted(count, kind.removesuffix("s").replace("_", " ")) for kind, count in counts.items()])


def completion(options: Namespace, resources: Resources) -> None:
    import shtab

    print(shtab.complete(arguments.build(), options.shell))


def warm_status(options: Namespace, resources: Resources) -> None:
    servers, settings = control.servers(), resources.settings
    for server in servers:
        spare = "A spare process is ready." if server.spare else "It is preparing a spare process."
        text = f"The warm server is {server.state} (pid {server.pid}, {server.mode} mode). {spare}"
        console.result(options.json, vars(server), text)
    if not servers:
        wish = "1" if settings.warm_mode == FORK else SPAWN
        reason = "The next question starts it." if settings.warm else f"DOCS_ASSISTANT_WARM={wish} turns it on."
        stopped = Status(None, "stopped", settings.warm_mode, spare=False)
        console.result(options.json, vars(stopped), f"The warm server is stopped. {reason}")


def warm_stop(options: Namespace, resources: Resources) -> None:
    console.say("Stopped the warm server." if control.stop() else "The warm server was already stopped.")
