"""`team init`, `add`, `remove` and `list`."""

from argparse import Namespace

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console
from docs_assistant.team import membership
from docs_assistant.team.membership import Person, Roster
from docs_assistant.text.strings import counted, listed


async def init(options: Namespace, resources: Resources) -> None:
    roster = await membership.init(resources.memory)
    if options.json:
        for person in roster.people:
            console.emit(_record(person))
    else:
        lines = [
            f"{resources.memory.database.location} is a team's database: each role is its own user.",
            f"Its owner, {roster.people[0].name}, can still read everything.",
            f"It has {counted(len(roster.named('member')), 'member')}. Add one with `docs-assistant team add ROLE`.",
        ]
        console.say("\n".join(lines + _out_of_reach(roster)))
    _warn(roster.loopholes)


async def add(options: Namespace, resources: Resources) -> None:
    is_new = await membership.add(resources.memory, options.role)
    roster = await membership.roster(resources.memory)
    person = next(each for each in roster.people if each.name == options.role)
    text = f"Added {person.name} to the team" if is_new else f"{person.name} is already in the team"
    earlier = f", with {counted(person.sessions, 'session')} stored under that name" if person.sessions else ""
    console.result(options.json, _record(person), f"{text}{earlier}.")
    _warn(roster.loopholes)


async def remove(options: Namespace, resources: Resources) -> None:
    await membership.remove(resources.memory, options.role)
    console.result(
        options.json,
        {"role": options.role, "standing": "removed"},
        f"Removed {options.role} from the team. Their data stays, until you erase it with `erase --user`.",
    )


async def list_members(options: Namespace, resources: Resources) -> None:
    roster = await membership.roster(resources.memory)
    team = [each for each in roster.people if each.standing in ("owner", "member")]
    if options.json:
        for person in team:
            console.emit(_record(person))
    else:
        console.table([(each.name, each.standing, f"{each.sessions:,}") for each in team], ("ROLE", "IS", "SESSIONS"))
    for line in _out_of_reach(roster):
        console.remark(line)
    _warn(roster.loopholes)


def _record(person: Person) -> dict[str, object]:
    return {"role": person.name, "standing": person.standing, "sessions": person.sessions}


def _out_of_reach(roster: Roster) -> list[str]:
    lines = []
    if names := roster.named("not_added"):
        lines.append(f"The rows of {listed(names)} wait for `team add`: a role of that name exists, and is no member.")
    if names := roster.named("no_role"):
        lines.append(
            f"The rows of {listed(names)} match no role, so only the owner can reach them. Make a login role of the "
            "same name and add it, or erase them with `erase --user`."
        )
    return lines


def _warn(loopholes: list[str]) -> None:
    for each in loopholes:
        console.remark(f"warning: {each}")
