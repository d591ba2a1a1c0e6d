"""The docs as a reader of one version sees them."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from docs_assistant.library.changes.statements import statements_in
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.library.versions import Versions
from docs_assistant.text import words

CODE_SPAN = re.compile(r"`+([^`]+)`+")
_NAME = re.compile(r"-{0,2}[A-Za-z_][\w-]*(?:\.[\w-]+)*")
_UNLIKE_A_WORD = re.compile(r"(?<![\w.-])(?:--[\w-]+|[A-Za-z]+(?:[_.-]\w+|(?<=[a-z])[A-Z]\w*)+)")
_OF_THE_PAST = re.compile(r"(?i)\b(?:no longer|formerly|renamed from|used to be)\b")
_ASIDE = re.compile(
    r"(?i)(?:- )?(?:(?:default(?: value)?|types?|environment variable|related|alias(?:es)?|experimental)(?::|$)"
    r"|\W*(?:added|new|introduced|changed)\b.{0,50}\bv?\d+\.\d.{0,12}$|this \w+ is experimental|this is an experimental"
    r"|(?:\w+ ?){1,2}:$)"
)
_INDEX_PAGES = ("index", "_index", "readme")


class Sentence(NamedTuple):
    """Or a whole row of a table."""

    text: str
    line: int
    passage: Passage

    @property
    def is_of_the_past(self) -> bool:
        """Whether what it names may well be gone."""
        if "`" not in self.text:
            return False
        return bool(_OF_THE_PAST.search(self.text)) or any(s.verb != "deprecated" for s in statements_in(self.text))


def sentences_of(passages: Iterable[Passage]) -> Iterator[Sentence]:
    """The sentence that announces a list comes once, though each entry has it."""
    lead_in = ""
    for passage in passages:
        if passage.lead_in not in ("", lead_in):
            yield Sentence(passage.lead_in, passage.line, passage)
        lead_in = passage.lead_in
        for block in passage.blocks:
            if block.kind != "code":
                texts = [block.text] if block.kind == "row" else words.sentences(block.text)
                yield from (Sentence(text, block.line, passage) for text in texts)


def summary_of(paragraphs: Iterable[str]) -> str:
    """The first sentence that says what a thing does, rather than its type, its default or when it came."""
    telling = (each for each in paragraphs if not _ASIDE.match(each))
    return next(iter(words.sentences(next(telling, ""))), "")


def trail(passage: Passage) -> list[str]:
    """The page's title, and then each heading above the passage."""
    return passage.heading.split(" > ")


def is_in_blog(passage: Passage) -> bool:
    return "blog" in passage.host.lower().split("/")


def page_name(passage: Passage) -> str:
    """What stays of a page's path in another version's folder, and after a move."""
    path = PurePosixPath(passage.host.lower())
    return re.sub(r"^\d+[-_]", "", path.parent.name if path.stem in _INDEX_PAGES else path.stem).replace("_", "-")


def names_in(code: str) -> set[str]:
    """`build.target` also gives `build` and `target`, as which a nested example would have it."""
    whole = set(_NAME.findall(code))
    return whole.union(*(name.split(".") for name in whole if "." in name))


def written_for(version: str, passages: list[Passage], versions: Versions) -> list[Passage]:
    """Those that hold for all versions too. The folder of 1.2 is not also for 1.2.3, if that has its own."""
    scopes = {each.scope for each in passages}
    is_exact = version in scopes and version in versions.known
    allowed = {
        scope
        for scope in scopes
        if (scope == version if is_exact and scope in versions.known else versions.allows(scope, version))
    }
    return [each for each in passages if each.scope in allowed]


def are_both_there(one: list[Passage], other: list[Passage]) -> bool:
    """Not if one version has a folder and the other has nothing of its own, as a release that was not fetched."""
    shared = set(map(id, one)) & set(map(id, other))
    own = [[each for each in passages if id(each) not in shared] for passages in (one, other)]
    return all(own) or not any(each.scope in each.host.rpartition("/")[0] for each in own[0] + own[1])


class Edition:
    """One version's manual. Changelogs and migration guides are no part of it, since they also name what is gone."""

    def __init__(self, passages: list[Passage]) -> None:
        self.passages = passages

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(sentences_of(self.passages))

    @cached_property
    def current(self) -> list[Sentence]:
        """Without the sentences that say what is gone."""
        return [each for each in self.sentences if not each.is_of_the_past]

    @cached_property
    def wordings(self) -> set[str]:
        return {each.text for each in self.sentences}

    @cached_property
    def pages(self) -> dict[str, list[Passage]]:
        found: dict[str, list[Passage]] = {}
        for passage in self.passages:
            found.setdefault(passage.host, []).append(passage)
        return found

    @cached_property
    def prose(self) -> str:
        return "\n".join(each.text for each in self.current)

    @cached_property
    def names(self) -> set[str]:
        """All that it writes like a name. A plain word counts only as code."""
        code = [block.text for each in self.passages for block in each.blocks if block.kind == "code"]
        code += {trail(each)[-1] for each in self.passages} | {each.name for each in self.passages}
        return names_in("\n".join([*code, *CODE_SPAN.findall(self.prose), *_UNLIKE_A_WORD.findall(self.prose)]))

    def has_name(self, name: str) -> bool:
        """Of `remotes.<name>.url`, whose middle is the user's, the parts are looked for."""
        return name in self.names or ("<" in name and names_in(re.sub("<.*?>", " ", name)) <= self.names)
