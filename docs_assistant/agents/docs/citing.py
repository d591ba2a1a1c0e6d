"""Which passages a chat model's reply cites, and which it seems to draw on."""

import re
from collections.abc import Sequence

from docs_assistant.library.readers import EXTENSIONS
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.text import words

# A line of any other YAML or JSON file is more likely the user's own than a citation.
_PAGE_ENDING = "|".join([*map(re.escape, EXTENSIONS), r"(?:(?<=api)|(?<=swagger)|(?<=spec))\.(?:ya?ml|json)"])
_PLACE = re.compile(rf"(?<![\w./-])((?:[\w.-]+/)*[\w.-]+(?:{_PAGE_ENDING})):\d{{1,7}}")
_LINES = r"\d{1,7}(?:(?:[-–]|, ?)\d{1,7}){0,9}"
_FIRST_LINE = re.compile(r"(?<![-–\d])\d+")  # of each range
_CODE = re.compile(r"```[\w-]*\n(.+?)```|`([^`\n]+)`", re.DOTALL)
_MOSTLY, _NEARLY_ALL = 0.6, 0.8


def cited(reply: str, passages: Sequence[Passage]) -> list[Passage]:
    """Those that it names as page:line, or failing that by page, in order of mention."""
    found: list[tuple[int, Passage]] = []
    for page in {each.page for each in passages if each.page in reply}:
        own = [each for each in passages if each.page == page]
        mentions = list(re.finditer(rf"(?<![\w/-]){re.escape(page)}(?!\w)(?::({_LINES}))?", reply))
        lines = [(each.start(), int(line)) for each in mentions for line in _FIRST_LINE.findall(each[1] or "")]
        found += [(at, max(own, key=lambda one: (one.line <= line, -abs(one.line - line)))) for at, line in lines]
        if mentions and not lines:
            found.append((mentions[0].start(), by_overlap(reply, own)[0]))
    return list(dict.fromkeys(passage for _, passage in sorted(found, key=lambda each: each[0])))


def invented_places(reply: str, passages: Sequence[Passage], known: str) -> list[str]:
    """Citations of pages that the model was not given."""
    pages = {each.page for each in passages}
    places = (each for each in _PLACE.finditer(reply) if each[1] not in known)
    return [each[0] for each in places if not any(page.endswith(each[1]) for page in pages)]


def by_overlap(reply: str, passages: Sequence[Passage]) -> list[Passage]:
    """First those that hold the reply's code, then those that share most of its words."""
    return sorted(passages, key=lambda each: (_holds_code(reply, each), _share(reply, each)), reverse=True)


def rests_on(reply: str, passage: Passage) -> bool:
    return _holds_code(reply, passage) or _share(reply, passage) >= _MOSTLY


def retells(reply: str, text: str) -> bool:
    """Whether the reply has all of the text's commands, and most of its words."""
    code = (" ".join((block or span).split()).partition("<")[0].strip() for block, span in _CODE.findall(text))
    terms, squeezed = set(words.terms(text)), " ".join(reply.split())
    is_most = len(terms & set(words.terms(reply))) >= _NEARLY_ALL * len(terms)
    return bool(terms) and is_most and all(each in squeezed for each in code)


def _holds_code(reply: str, passage: Passage) -> bool:
    """By the first two words, since the user's own values may follow."""
    beginnings = (" ".join((block or span).split()[:2]) for block, span in _CODE.findall(reply))
    return any(len(each) > 3 and each in passage.text for each in beginnings)


def _share(reply: str, passage: Passage) -> float:
    terms = set(words.terms(reply))
    return len(terms & set(words.terms(f"{passage.heading} {passage.text}"))) / max(len(terms), 1)
