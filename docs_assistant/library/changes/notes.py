"""Changes that a manual dates itself: "Added in 2.1", "deprecated since v3", front matter's `since`."""

import re
from collections.abc import Iterator
from itertools import groupby

from docs_assistant.library.changes.naming import Names
from docs_assistant.library.changes.records import Change, Kind
from docs_assistant.library.changes.statements import statements_in
from docs_assistant.library.changes.step import Step
from docs_assistant.library.changes.version_editions import CODE_SPAN, Edition, Sentence, summary_of, trail

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("added", "new", "introduced", "available"), "added"),
    **dict.fromkeys(("removed", "dropped"), "removed"),
}
_VERBS = "|".join([*_KINDS, "changed", "deprecated", "renamed"])
_PLANNED = re.compile(r"(?i)\bbe $")
_DIGIT = re.compile(r"\d")
_BARE_WORDS = 2
"""A note with no more words than this beside its verb and version speaks for its whole section."""


def dated(edition: Edition, step: Step, names: Names) -> Iterator[Change]:
    pattern = re.compile(
        rf"(?i)\b(?:({_VERBS})(?: default.{{0,60}}?)? (?:in|since|as of|from)|since|as of|starting (?:with|in|from)):? "
        rf"{step.version}"
    )
    for _, run in groupby(edition.sentences, lambda each: (each.passage.host, each.passage.heading, each.passage.name)):
        section = list(run)
        found = {at: pattern.search(each.text) for at, each in enumerate(section) if _DIGIT.search(each.text)}
        notes = {at: match for at, match in found.items() if match and _is_dated(match)}
        for at, match in notes.items():
            if step.holds(match[2]):
                before = summary_of(each.text for n, each in enumerate(section[:at]) if n not in notes)
                end = next((n for n in notes if n > at), len(section))
                after = summary_of(each.text for each in section[at + 1 : end])
                yield from _of_note(section[at], match, before, after, names)
    yield from _whole_pages(edition, step)


def _is_dated(match: re.Match[str]) -> bool:
    """Not by a plan, nor by a count or a year as in "since 2019"."""
    is_plain_number = match[2].isdigit() and re.search(rf"(?i)\b(?:in|since|of|from|with):? {match[2]}$", match[0])
    return not is_plain_number and not _PLANNED.search(match.string[: match.start()])


def _of_note(note: Sentence, match: re.Match[str], before: str, after: str, names: Names) -> Iterator[Change]:
    """`before` opens its section, and `after` follows it. A bare "Added in 2.1" at either end of a section speaks for
    all of that, and in the middle only for what follows."""
    kind = _KINDS.get((match[1] or "").lower(), "changed")
    passage, text = note.passage, note.text.removeprefix("- ")
    what, name = names.subject_of(passage)
    gone: list[str] = []
    if "default" in match[0].lower():
        what = "default"
    elif len(note.text.replace(match[0], "").split()) > _BARE_WORDS:
        spans = CODE_SPAN.findall(note.text[: match.start()])
        what, name = names.identify(spans[0], text) if len(spans) == 1 and match[1] else (what, name)
    else:
        kind = kind if match[1] else "added"
        what = "note" if kind == "added" and before and after else what
        if explanation := (after or before if kind == "added" else after):
            text = f"{text.rstrip('.:')}: {explanation.removeprefix('- ')}"
        gone = [each.name for each in statements_in(after) if each.verb == "removed"]
    if gone:
        yield from (Change("removed", *names.identify(each, text), text, passage, note.line) for each in gone)
    else:
        yield Change(kind, what, name, text, passage, note.line)


def _whole_pages(edition: Edition, step: Step) -> Iterator[Change]:
    """Front matter dates every passage of a page, though no sentence says so."""
    for first, *rest in edition.pages.values():
        dates: list[tuple[Kind, str]] = [("added", first.since), ("removed", first.until)]
        for kind, release in dates:
            is_of_page = release not in first.text and all(release in (each.since, each.until) for each in rest)
            if release and step.holds(release) and is_of_page:
                yield Change(kind, "page", trail(first)[0], f"{kind.title()} in {release}.", first, first.line)
