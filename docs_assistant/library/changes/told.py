"""Joining what the docs say of their changes to what comparing them shows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, zip_longest
from typing import NamedTuple

from docs_assistant.library.changes.inventory import Inventory
from docs_assistant.library.changes.naming import Names
from docs_assistant.library.changes.records import Change, Kind
from docs_assistant.library.changes.statements import Statement, former_name, listed_under, statements_in
from docs_assistant.library.changes.version_editions import CODE_SPAN, Sentence, sentences_of, trail
from docs_assistant.library.splitting.passages import Passage


class Told(NamedTuple):
    statement: Statement
    said: Sentence


def told_in(sentences: Iterable[Sentence]) -> list[Told]:
    """A sentence is read with the "Use … instead." after it, and a list's item with the sentence before the list."""
    found: list[Told] = []
    announcement = ""
    in_order = list(sentences)
    for sentence, following in zip_longest(in_order, in_order[1:]):
        if following and following.line == sentence.line and following.text.startswith(("Use ", "Please use ")):
            sentence = sentence._replace(text=f"{sentence.text} {following.text}")
        found += [Told(each, sentence) for each in statements_in(sentence.text)]
        if former := former_name(sentence.text):
            own_name = (sentence.passage.name or trail(sentence.passage)[-1]).partition(" ")[0]
            found.append(Told(Statement("renamed", former, own_name), sentence))
        if item := listed_under(announcement, sentence.text):
            found.append(Told(item, sentence._replace(text=announcement.removesuffix(":"))))
        elif not sentence.text.startswith("- "):
            announcement = sentence.text
    return found


def with_headings(passages: list[Passage]) -> Iterator[Sentence]:
    """A guide often says it in the heading."""
    for _, run in groupby(passages, lambda each: each.section):
        section = list(run)
        yield from sentences_of(section)
        yield Sentence(trail(section[0])[-1], section[0].line, section[0])


def with_successors(found: list[Change], told: list[Told], new: Inventory) -> list[Change]:
    """A removal whose successor is known becomes one change, which takes the place of that successor's addition."""
    kept, absorbed = [], set()
    for change in found:
        for statement, said in (each for each in told if each.statement.successor and _tells_of(each, change)):
            added = [each for each in found if each.kind == "added" and _is_named(each, statement.successor)]
            own = [each for each in added if not _command(each) or _command(each) == _command(change)]
            if own or not added or statement.successor in new.flags.get(_command(change), ()):
                absorbed |= set(map(id, own))
                kept.append(_retold(change, _succession(statement), said))
                break
        else:
            kept.append(change)
    return [each for each in kept if id(each) not in absorbed]


def with_deprecations(found: list[Change], told: list[Told]) -> list[Change]:
    """What is deprecated is often left out of the manual, and still works."""

    def corrected(change: Change) -> Change:
        own = [each for each in told if _tells_of(each, change)]
        is_deprecated = {each.statement.verb for each in own} == {"deprecated"}
        return _retold(change, _wording(own[0]), own[0].said) if is_deprecated else change

    return list(map(corrected, found))


def as_changes(told: list[Told], names: Names) -> Iterator[Change]:
    for each in told:
        statement, said = each
        what, name = names.identify(statement.name, said.text)
        if what == "note" and statement.successor and names.identify(statement.successor)[0] == "command":
            what, name = "command", names.as_command(statement.name)
        detail = _succession(statement) if statement.successor else _wording(each)
        kind: Kind = "removed" if statement.verb == "removed" else "changed"
        yield Change(kind, what, name, detail, said.passage, said.line)


def _tells_of(told: Told, change: Change) -> bool:
    """Of a removal. A sentence that names another of the program's commands is about that one's flag."""
    if change.kind != "removed" or not _is_named(change, told.statement.name):
        return False
    program, command = change.name.partition(" ")[0], _command(change)
    named = [each for each in CODE_SPAN.findall(told.said.text) if each.startswith(f"{program} ")]
    return not command or not named or any(f"{each} ".startswith(f"{command} ") for each in named)


def _is_named(change: Change, written: str) -> bool:
    """The docs may leave out the program or the command, and add a value."""
    words = [each.partition("=")[0] for each in written.removeprefix("$").split() if each[0] not in "<["]
    own = change.name.split()
    return bool(words) and (own[-len(words) :] == words if change.what == "flag" else words in (own, own[1:]))


def _command(change: Change) -> str:
    return change.name.rpartition(" ")[0] if change.what == "flag" else ""


def _retold(change: Change, detail: str, said: Sentence) -> Change:
    return replace(change, kind="changed", detail=detail, passage=said.passage, line=said.line, before=change.passage)


def _succession(statement: Statement) -> str:
    return f"{'renamed to' if statement.verb == 'renamed' else 'replaced by'} `{statement.successor}`"


def _wording(told: Told) -> str:
    """Of a list's item, the announcement from its verb on: "deprecated and will be removed in 5.0"."""
    text, verb = told.said.text, told.statement.verb
    return text if told.statement.name in text else verb + text.partition(verb)[2]
