"""Making one list of all that was found: each change once, and first what may break."""

import re
from dataclasses import replace

from docs_assistant.library.changes.records import Change
from docs_assistant.library.changes.relevance import UNRELATED, Interests
from docs_assistant.library.changes.version_editions import CODE_SPAN
from docs_assistant.text.strings import listed, one_line

_BREAKING = re.compile(r"(?i)breaking|incompatib|deprecat|default|no longer|renam|requir")
_WHATS = ("command", "flag", "setting", "default", "note", "page")
_DETAIL_CHARS = 160
_MOST_COMMANDS_NAMED = 3


def distinct(changes: list[Change]) -> list[Change]:
    """The first of those that say the same. A flag without its command repeats the same flag with one, and what
    is new needs no word on its subcommands or on how it has changed since."""
    kept: list[Change] = []
    seen: set[tuple[object, ...]] = set()
    for change in changes:
        fate = "default" if change.what == "default" else "came" if change.kind == "added" else "changed or went"
        place = (change.passage.page, change.line)
        if change.what == "note":
            own: set[tuple[object, ...]] = {(change.detail,)}
            subjects = CODE_SPAN.findall(change.detail)[:1] if change.passage.is_history else []
            repeated = {place, *own, *((each.partition(" =")[0], fate) for each in subjects)}
        else:
            bare_name = change.name.rpartition(" ")[2] if change.what == "flag" else change.name
            own = {place, (change.name, fate), (bare_name, fate)}
            repeated = {(change.name, fate), *([place] if change.what == "default" else [])}
            if change.kind == "changed":
                repeated.add((change.name, "came"))
            elif change.what == "command":
                repeated.add((change.name.rpartition(" ")[0], fate))
        if not repeated & seen:
            kept.append(change)
            seen |= own
    return kept


def ordered(changes: list[Change], interests: Interests) -> list[Change]:
    """What was asked about comes first. One change to a flag of several commands is one item."""
    ranked = sorted(
        ((interests.in_change(each), each) for each in changes),
        key=lambda pair: (pair[0], _urgency(pair[1]), _WHATS.index(pair[1].what)),
    )
    groups: dict[object, list[Change]] = {}
    for interest, change in ranked:
        is_flag = " --" in change.name and change.what in ("flag", "default")
        same = (change.kind, change.name.rpartition(" ")[2], change.detail if change.kind == "changed" else "")
        groups.setdefault(same if is_flag else id(change), []).append(
            replace(change, is_asked_about=interest != UNRELATED)
        )
    return [replace(first, detail=_detail(first, others)) for first, *others in groups.values()]


def _urgency(change: Change) -> int:
    if change.what == "page":
        return 6 if change.kind == "removed" else 7
    if change.what != "note":
        return {"removed": 0, "changed": 1, "added": 3}[change.kind]
    is_minor = change.passage.is_history and not _BREAKING.search(f"{change.passage.heading} {change.detail}")
    if change.kind == "added":
        return 5 if change.passage.is_history else 4
    return 5 if change.kind == "changed" and is_minor else 2


def _detail(change: Change, others: list[Change]) -> str:
    detail = one_line(re.sub("``+", "`", change.detail.removeprefix("- ")), _DETAIL_CHARS)
    commands = [" ".join(each.name.split()[1:-1]) or each.name.split()[0] for each in others]
    if len(commands) > _MOST_COMMANDS_NAMED + 1:
        commands[_MOST_COMMANDS_NAMED:] = [f"{len(commands) - _MOST_COMMANDS_NAMED} more"]
    return f"{detail} (also for {listed(commands)})".strip() if commands else detail
