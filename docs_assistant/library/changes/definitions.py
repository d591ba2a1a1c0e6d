"""The flags and settings that an edition describes: in a list, a table, a help text or under a heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from docs_assistant.library.changes import defaults
from docs_assistant.library.changes.invocations import LONG_FLAG
from docs_assistant.library.changes.version_editions import Edition, page_name, summary_of, trail
from docs_assistant.library.readers.document import Block
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.text.words import sentences

_ITEM = re.compile(
    r"(?:- )?(?P<head>(?:`+[^`]{1,90}`+|--?[A-Za-z][\w-]*|[A-Z][A-Z\d]*_\w+)(?:(?:,| or| /|) `+-[^`]{1,60}`+|, --\S+)*)"
    r"(?P<rest>(?: ?\([^()]{1,60}\))?(?: ?:| [-–—]+) .*)",
    re.DOTALL,
)
_TERM = re.compile(r"(?P<head>`--[^`]{1,60}`(?: ?, `-[^`]{1,60}`)*(?: [a-z][\w-]*)?)(?P<rest> [A-Z][a-z].*)", re.DOTALL)
"""A flag of a definition list, with nothing between it and its description."""
_COLUMN = r"(?:[^:|`]{1,30}: )?"
_ROW = re.compile(rf"(?:{_COLUMN}`?-\w`? \| )?{_COLUMN}(?P<head>`[^`]+`[^|]*?|[^|`]+?)(?P<rest> \| .*)", re.DOTALL)
"""A flag's short form may have a column before it."""
_DESCRIPTION = re.compile(r" \| (?:Description|Meaning|Purpose): (.*)")
_SETTING = re.compile(
    r"(?!(?:true|false|null)$)\$?(?P<name>[A-Za-z_][\w-]*(?:\.[\w<>*-]+)*)(?P<type> \[.*\]| \(.*\)|=\S*)?"
)
_UNLIKE_A_WORD = re.compile(r"[a-z]\w*[._-]\w|[a-z]+[A-Z]|[A-Z][A-Z\d]*_")
_FILE = re.compile(r".*\.(?:json|ya?ml|toml|ini|cfg|conf|txt|md|lock|html|[cm]?[jt]s|py|sh|io|com|org)")
_VARIABLE = re.compile(r"[A-Z][A-Z\d]*_[A-Z\d_]+")
_ABOUT_SETTINGS = re.compile(r"(?i)config|setting|option|variable|parameter|propert(?:y|ies)|\benv\b|rc\b")
_ABOUT_VALUES = re.compile(r"(?i)\b(?:values|choices|one of|modes|strategies)\b[^.]{0,20}:$")
_PLAIN_COLUMN = re.compile(r"(?i)name|key|field")
_TYPED = re.compile(r"(?m)(?:^(?:- )?|\| )(?:Default(?: value)?|Type):")
_LEAD = re.compile(r"^(?: ?\([^()]*\))?[ :|–—-]+")
_DEPRECATED = re.compile(r"(?i)(?:^|[(\[]|\b(?:is|been|now|was) )\W*deprecated\b")
_TAKES_VALUE = re.compile(r"--[\w.-]+(?:[ =]|\[=)(?![(-])\S")


@dataclass(frozen=True)
class Definition:
    names: tuple[str, ...]
    """One setting, or a flag's long spellings."""
    head: str
    """The names as they are written, perhaps with a value or a type."""
    paragraphs: tuple[str, ...]
    passage: Passage
    line: int

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def is_flag(self) -> bool:
        return self.name.startswith("--")

    @property
    def takes_value(self) -> bool:
        return bool(_TAKES_VALUE.search(self.head))

    @property
    def place(self) -> tuple[str, ...]:
        """Tells apart two settings of one name."""
        return page_name(self.passage), *trail(self.passage)[1:]

    @property
    def summary(self) -> str:
        return summary_of(self.paragraphs)

    @cached_property
    def default(self) -> defaults.Default | None:
        """A line like "Default: 8080" outranks the prose, which may speak of other settings too."""
        fields = "\n".join(each for each in self.paragraphs if _TYPED.search(each) and "efault" in each)
        return defaults.stated_in(fields or "\n".join(self.paragraphs[:2]))

    @property
    def deprecation(self) -> str:
        """The sentence that says so. One that names something else first is about that."""
        for sentence in (each for paragraph in self.paragraphs[:4] for each in sentences(paragraph)):
            match = _DEPRECATED.search(sentence.removeprefix("- "))
            if match and ("`" not in sentence[: match.start()] or f"`{self.name}`" in sentence[: match.end()]):
                return sentence
        return ""


def definitions_in(edition: Edition) -> Iterator[Definition]:
    for _, run in groupby(edition.passages, lambda each: (each.host, each.heading)):
        section = list(run)
        if headed := _under_heading(section):
            yield headed
        for passage in section:
            yield from (each for each in _entries(passage) if each.is_flag or not headed)  # those are its values


def _under_heading(section: list[Passage]) -> Definition | None:
    first, heading = section[0], trail(section[0])[-1]
    paragraphs = tuple(block.text for each in section for block in each.blocks if block.kind == "text")
    if heading.startswith("-"):
        names = tuple(LONG_FLAG.findall(heading))
    elif (match := _SETTING.fullmatch(heading)) and not _FILE.fullmatch(match["name"]):
        is_typed = (match["type"] or "").startswith(" [") or _TYPED.search("\n".join(paragraphs))
        if _UNLIKE_A_WORD.match(heading):
            is_setting = is_typed or _ABOUT_SETTINGS.search(" ".join(trail(first)[:-1]))
        else:
            is_setting = is_typed and heading[0].islower()
        names = (match["name"],) if is_setting else ()
    else:
        names = ()
    return Definition(names, heading, paragraphs, first, first.line) if names else None


def _entries(passage: Passage) -> Iterator[Definition]:
    """A passage with a name is one entry. Others may hold entries that were too few to be set apart."""
    for block in passage.blocks[:1] if passage.name else passage.blocks:
        forms = {"row": [_ROW], "text": [_ITEM, _TERM]}.get(block.kind, [])
        if not (match := next(filter(None, (each.fullmatch(block.text) for each in forms)), None)):
            continue
        head = match["head"].replace("`", "")
        more = [each.text for each in passage.blocks[1:] if each.kind == "text"] if passage.name else []
        note = [each for each in re.findall(r"^ ?(\([^()]*\))", match["rest"]) if re.search("(?i)de(fault|prec)", each)]
        paragraphs = (_LEAD.sub("", match["rest"]), *note, *more)
        if described := _DESCRIPTION.search(match["rest"]):
            paragraphs = (described[1].partition(" | ")[0], *paragraphs)
        if names := _entry_names(head, block, passage):
            yield Definition(names, head, paragraphs, passage, block.line)


def _entry_names(head: str, block: Block, passage: Passage) -> tuple[str, ...]:
    if head.startswith("-"):
        return tuple(LONG_FLAG.findall(head))
    match = _SETTING.fullmatch(head)
    if not match or _FILE.fullmatch(match["name"]) or _ABOUT_VALUES.search(passage.lead_in):
        return ()
    before_name, _, _ = block.text.partition(match["name"])
    has_default = bool(defaults.stated_in(block.text))
    is_name = "`" in before_name or _UNLIKE_A_WORD.match(match["name"]) or (has_default and head.islower())
    column = before_name.partition(":")[0] if block.kind == "row" and ":" in before_name else "Name"
    is_among_settings = _ABOUT_SETTINGS.search(passage.setting if _PLAIN_COLUMN.fullmatch(column) else column)
    is_setting = is_name and (has_default or is_among_settings or _VARIABLE.fullmatch(match["name"]))
    return (match["name"],) if is_setting else ()
