"""Saying who shared a note. A stored reply has the byline without the name, which is put in when it is shown."""

import re
from collections.abc import Mapping

SOMEONE = "a team member"
_ERASED = "a former member"
_BYLINE = re.compile(rf"`(\w+)`, shared by {SOMEONE}")


def byline(note_id: str, author: str = SOMEONE) -> str:
    return f"`{note_id}`, shared by {author or _ERASED}"


def ids_in(text: str) -> list[str]:
    return _BYLINE.findall(text)


def named(text: str, authors: Mapping[str, str]) -> str:
    """`authors` goes by the notes' ids."""
    return _BYLINE.sub(lambda found: byline(found[1], authors.get(found[1], SOMEONE)), text)
