"""The entries of a changelog for the releases of a step, without its fixes and chores."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from docs_assistant.library.changes.naming import Names
from docs_assistant.library.changes.records import Change, Kind, What
from docs_assistant.library.changes.statements import statements_in
from docs_assistant.library.changes.step import Step
from docs_assistant.library.changes.version_editions import CODE_SPAN, Sentence, is_in_blog, trail
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.text.words import sentences

_NO_CHANGE_OF_USE = re.compile(
    r"(?i)\W*(?:(?:bug ?)?fix|docs?\b|documentation|improved doc|chore|refactor|tests?\b|ci\b|bump|perf|internal|"
    r"vendored|dependenc|(?:new )?contributors|thanks|"
    r"require `[\w-]+[<>=]|(?:improve|speed up).*\bperformance|update dependenc)"
)
_ADDED = re.compile(r"(?i)\W*(?:add(?:s|ed|itions)?|new|feat(?:ures?)?|enh(?:ancements?)?|introduced?|support)\b")
_REMOVED = re.compile(r"(?i)\W*(?:remove[sd]?|removals?|drop(?:s|ped)?)\b")
_CHANGED = re.compile(r"(?i)\W*(?:deprecate|change|rename)")
_LABEL_WORDS = 3
_TICKET = re.compile(r"^\w+ #\d+: ")
_REFERENCES = re.compile(r" ?\((?:#\d[^()]*|[0-9a-f]{7,40})\)| #\d+\b(?!:)")
_HOUSEKEEPING = re.compile(r"\b(?:docs|[Dd]ocumentation|README|CI|[Ll]inter|[Tt]ypos?|internal)\b")
_SUBJECT = re.compile(r"(?i)(?:add(?:s|ed)?|introduced?|new):? (?:an? |the |new )*`+([^`]+)`+")


def entries(passages: list[Passage], step: Step, names: Names) -> Iterator[Change]:
    """An entry that adds one command, flag or setting is named after it. Any other is named after its release."""
    release_heading = re.compile(
        rf"(?i)\W*(?:(?:change ?log|changes|release notes|what['’]s new) (?:for|in) )?"
        rf"{step.version}(?:(?:a|b|rc)\d+)?(?!\w)"
    )
    logs = (each for each in passages if each.is_history and not is_in_blog(each))
    for _, run in groupby(logs, lambda each: (each.host, each.heading)):
        section = list(run)
        headings = trail(section[0])
        releases = [(at, each[1]) for at, each in enumerate(map(release_heading.match, headings)) if each]
        at, release = next(((at, each) for at, each in reversed(releases) if "." in each), (0, ""))
        if not release or not step.holds(release):
            continue
        for item, labels in _items(section):
            groups = [*headings[at + 1 :], *labels]
            is_housekeeping = _HOUSEKEEPING.search(CODE_SPAN.sub("", item.text))
            if not is_housekeeping and not any(map(_NO_CHANGE_OF_USE.match, [*groups, item.text])):
                entry = _entry(item, groups, release, names)
                yield replace(entry, detail=": ".join([*labels[-1:], entry.detail]))


def _items(section: list[Passage]) -> Iterator[tuple[Sentence, list[str]]]:
    """Each item's first sentence, with the labels like "New commands" that it is nested under. One that is nested under
    another entry counts only if it names what was removed, renamed or deprecated."""
    items = [
        (block.level, Sentence(_REFERENCES.sub("", sentences(block.text[2:])[0]), block.line, passage))
        for passage in section
        for block in passage.blocks
        if block.kind == "text" and block.text.startswith("- ")
    ]
    above: list[tuple[int, str]] = []
    for at, (level, item) in enumerate(items):
        above = [each for each in above if each[0] < level]
        labels = [text for _, text in above if _is_label(text)]
        has_nested = at + 1 < len(items) and items[at + 1][0] > level
        if not (has_nested and _is_label(item.text)) and (len(labels) == len(above) or statements_in(item.text)):
            yield item, labels
        above.append((level, item.text))


def _is_label(text: str) -> bool:
    return len(text.split()) <= _LABEL_WORDS and not text.endswith(".")


def _entry(item: Sentence, groups: list[str], release: str, names: Names) -> Change:
    text, line, passage = item
    said = _TICKET.sub("", text)
    kind: Kind = next(filter(None, map(_kind, [said, text, *reversed(groups)])), "changed")
    if verbs := {each.verb for each in statements_in(said)}:
        kind = "removed" if verbs == {"removed"} else "changed"
    what: What = "note"
    if subject := _SUBJECT.match(said):
        what, name = names.identify(subject[1], said)
        what = "note" if what == "command" and not re.match(" (?:sub)?command|\\W*$", said[subject.end() :]) else what
    return Change(kind, what, release if what == "note" else name, said, passage, line)


def _kind(text: str) -> Kind | None:
    if _REMOVED.match(text):
        return "removed"
    return "added" if _ADDED.match(text) else "changed" if _CHANGED.match(text) else None
