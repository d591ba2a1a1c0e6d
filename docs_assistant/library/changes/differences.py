"""The commands, flags and settings that one inventory has and the other lacks, or describes otherwise."""

from collections.abc import Iterator

from docs_assistant.library.changes.definitions import Definition
from docs_assistant.library.changes.inventory import Inventory
from docs_assistant.library.changes.records import Change, Kind, What

_MOST_FIRST_FLAGS = 3
"""Where one edition lists no flags of a command and the other more than this, the list is new, and not the flags."""


def differences(old: Inventory, new: Inventory) -> Iterator[Change]:
    for own, other, kind in _both_ways(old, new):
        yield from _commands(own, other, kind)
        yield from _listed_flags(own, other, kind)
        yield from _used_flags(own, other, kind)
        yield from _settings(own, other, kind)
    for name, before, after in _in_both(old, new):
        yield from _redefined(name, before, after)


def _both_ways(old: Inventory, new: Inventory) -> list[tuple[Inventory, Inventory, Kind]]:
    return [(old, new, "removed"), (new, old, "added")]


def _has_command(inventory: Inventory, command: str) -> bool:
    commands = inventory.commands
    return command in (commands.program, *commands.documented) or command in commands.mentioned


def _commands(own: Inventory, other: Inventory, kind: Kind) -> Iterator[Change]:
    """A command stands for its subcommands too."""
    found = {
        command: said
        for command, said in (own.used_commands | own.commands.documented).items()
        if not _has_command(other, command)
        and not any(each.startswith(f"{command} ") for each in other.commands.documented)
        and f"`{command.partition(' ')[2]}` command" not in other.edition.prose
    }
    for command, said in found.items():
        if command.rpartition(" ")[0] not in found:
            yield Change(kind, "command", command, said.text, said.passage, said.line)


def _listed_flags(own: Inventory, other: Inventory, kind: Kind) -> Iterator[Change]:
    """A command's list of flags is trusted over examples elsewhere, which are often left behind by a removal."""
    for command, flags in own.flags.items():
        others = other.flags.get(command, {})
        if not _has_command(other, command) or (not others and len(flags) > _MOST_FIRST_FLAGS):
            continue
        is_exact = bool(others) and command != own.commands.program
        named = other.flags_named[command] if is_exact else other.edition.names
        for flag, definition in flags.items():
            is_there = any(
                name in others or name in named or other.inherited(command, name) for name in definition.names
            )
            was_used = kind == "added" and (command, flag) in other.used_flags
            if flag == definition.name and not (is_there or was_used or own.inherited(command, flag)):
                yield _only_there(kind, "flag", f"{command} {flag}".strip(), definition)


def _used_flags(own: Inventory, other: Inventory, kind: Kind) -> Iterator[Change]:
    """Examples stand in for the list of a command that has none. Beside a reference they are only a choice."""
    if own.commands.has_reference:
        return
    listed = {flag for flags in own.flags.values() for flag in flags}
    for (command, flag), said in own.used_flags.items():
        is_unlisted = flag not in listed and command not in own.flags
        if is_unlisted and flag not in other.edition.names and _has_command(other, command):
            yield Change(kind, "flag", f"{command} {flag}", said.text, said.passage, said.line)


def _settings(own: Inventory, other: Inventory, kind: Kind) -> Iterator[Change]:
    for name, (definition, *_) in own.settings.items():
        if name not in other.settings and not other.edition.has_name(name):
            yield _only_there(kind, "setting", name, definition)
    for name, said in own.used_variables.items():
        if name not in own.settings and name not in other.edition.names:
            yield Change(kind, "setting", name, said.text, said.passage, said.line)


def _in_both(old: Inventory, new: Inventory) -> Iterator[tuple[str, Definition, Definition]]:
    for command, flags in new.flags.items():
        for flag, after in flags.items():
            if flag == after.name and (before := old.flags.get(command, {}).get(flag)):
                yield f"{command} {flag}".strip(), before, after
    for name, definitions in new.settings.items():
        earlier = old.settings.get(name, [])
        for after in definitions:
            is_only_one = len(earlier) == len(definitions) == 1
            same = [each for each in earlier if is_only_one or each.place == after.place]
            if len(same) == 1:
                yield name, same[0], after


def _redefined(name: str, before: Definition, after: Definition) -> Iterator[Change]:
    if (before.head, before.paragraphs) == (after.head, after.paragraphs):
        return
    what: What = "flag" if after.is_flag else "setting"
    if after.default and before.default and after.default.differs_from(before.default):
        detail = after.default.instead_of(before.default)
        yield _of_definition("changed", "default", name, detail, after, before)
    elif (
        not before.default
        and after.default
        and after.takes_value
        and not before.takes_value
        and before.place == after.place
    ):
        yield _of_definition("changed", what, name, f"now takes a value, default {after.default.shown}", after, before)
    if after.deprecation and "deprecat" not in " ".join(before.paragraphs).lower():
        yield _of_definition("changed", what, name, after.deprecation, after, before)


def _only_there(kind: Kind, what: What, name: str, definition: Definition) -> Change:
    """Of what is gone, its deprecation may tell what to use now."""
    has_advice = kind == "removed" and "`" in definition.deprecation.lower().partition("deprecated")[2]
    return _of_definition(kind, what, name, definition.deprecation if has_advice else definition.summary, definition)


def _of_definition(
    kind: Kind, what: What, name: str, detail: str, cited: Definition, before: Definition | None = None
) -> Change:
    return Change(kind, what, name, detail, cited.passage, cited.line, before.passage if before else None)
