"""Defaults and limits that are stated in running text: a sentence that stays the same but for its value."""

import re
from collections.abc import Iterator

from docs_assistant.library.changes import defaults
from docs_assistant.library.changes.naming import Names
from docs_assistant.library.changes.records import Change
from docs_assistant.library.changes.version_editions import CODE_SPAN, Edition, Sentence, page_name, trail
from docs_assistant.text.strings import one_line

_RULE = re.compile(r"(?i)\b(?:defaults?|requires?|at (?:least|most)|m(?:ax|in)imum|limit(?:ed)?|up to|kept|expires?)\b")
_EXAMPLE = re.compile(r"(?i)\b(?:examples?|for instance|e\.g|such as|suppose|generated|(?:19|20)\d\d-\d\d)\b")
_NUMBER = re.compile(r"(?<![\w.#/-])\d(?:\w|[.,](?=\d))*\+?")
_SENTENCE_CHARS = 130


def restated(old: Edition, new: Edition, names: Names) -> Iterator[Change]:
    earlier = _by_frame(old, new)
    for frame, (after, *more) in _by_frame(new, old).items():
        if more or len(earlier.get(frame, ())) != 1:
            continue
        (before,) = earlier[frame]
        was, now = defaults.stated_in(before.text), defaults.stated_in(after.text)
        if was and now:
            if now.differs_from(was):
                spans = CODE_SPAN.findall(after.text)
                name = next((each for each in spans if each not in (now.shown, after.passage.name)), "")
                name = (names.identify(name, after.text) if name else names.subject_of(after.passage))[1]
                yield Change("changed", "default", name, now.instead_of(was), after.passage, after.line, before.passage)
        elif gone := [each for each in _NUMBER.findall(before.text) if each not in _NUMBER.findall(after.text)]:
            detail = f"{one_line(after.text, _SENTENCE_CHARS)} (was {', '.join(gone)})"
            yield Change("changed", "note", trail(after.passage)[-1], detail, after.passage, after.line, before.passage)


def _by_frame(own: Edition, other: Edition) -> dict[tuple[str, ...], list[Sentence]]:
    """The rules that only this edition states so, by their place and their words without the values."""
    found: dict[tuple[str, ...], list[Sentence]] = {}
    for each in own.sentences:
        if each.text not in other.wordings and _RULE.search(each.text) and not _EXAMPLE.search(each.text):
            default = defaults.stated_in(each.text)
            frame = each.text.replace(default.shown, "") if default else _NUMBER.sub("", each.text)
            place = page_name(each.passage), trail(each.passage)[-1], each.passage.name
            found.setdefault((*place, frame), []).append(each)
    return found
