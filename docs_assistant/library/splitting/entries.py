"""Options, settings and error codes. However a page lists them, each becomes a part of its own, under its name."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from docs_assistant.library.readers.document import Block, squeeze
from docs_assistant.library.splitting.packing import line_at
from docs_assistant.text.masking import mask_docs
from docs_assistant.text.words import sentences

_NAME = r"`+[^`]{1,80}`+|--?[A-Za-z][\w-]*|[A-Z]{1,5}-?\d{2,}|[A-Z][A-Z\d]*_[A-Z\d_]+"
_FIRST_CELL = re.compile(rf"(?:{_NAME})(?:[ ,/].{{0,60}})?|[a-z][\w.]*[_.]\w+|\d{{1,4}}")
_ITEM = re.compile(
    rf"(?:- )?(?P<name>(?:{_NAME})(?:(?:,| or| /) (?:{_NAME})){{0,3}})(?: ?\([^()]{{1,60}}\))?(?: ?:| [-–—]+) \S"
)
_FIELD = re.compile(r"(?:- )?[A-Z][A-Za-z ]{1,24}: ")
_HELP_LINE = re.compile(
    r"(?P<indent> *)(?P<name>(?!-[rwx-]{9})--?[A-Za-z]\S*(?: \S+){0,5}|[A-Z][A-Z\d]*_[A-Z\d_]+)"
    r"(?: {2,}(?P<about>[^\s#].*))?"
)
_COMMAND = re.compile(
    r"(?m)(?:^\s*\$ |^\s*[Uu]sage:\s+)(?P<command>[a-z][\w.-]*(?: [a-z][\w-]*){0,3})(?= --?h| [\[<]|$)"
)
_LANGUAGES_OF_HELP = ("", "text", "txt", "none", "console", "shell-session", "sh", "shell", "bash")
_FEWEST = 2
_LEAD_IN_WORDS = 30


@dataclass
class Part:
    blocks: list[Block] = field(default_factory=list)
    """All from one file."""
    name: str = ""
    """Empty for what stands around the entries."""
    command: str = ""
    """Whose option it is, where a help text says so."""
    lead_in: str = ""
    """The sentence that announces it from the part before, which may be a warning."""


def parts(blocks: list[Block], *, is_listing: bool) -> list[Part]:
    """Without `is_listing`, as for a changelog, no entries are looked for."""
    found: list[Part] = []
    heads = {block.columns for block in blocks if block.cells != block.columns}
    for _, of_one_file in groupby(blocks, lambda block: block.source):
        own = [
            _with_columns(block)
            for block in of_one_file
            if not (block.cells == block.columns and block.cells and block.cells in heads)
        ]
        if is_listing:
            found += _gathered([each for block in own for each in _read(block)])
        else:
            found.append(Part([block._replace(cells=()) for block in own]))
    return _with_lead_ins([each for each in found if each.blocks])


def _with_lead_ins(found: list[Part]) -> list[Part]:
    """A sentence that announces entries, or an included file, goes with them. It is no passage by itself."""
    kept: list[Part] = []
    for part in found:
        before = kept[-1] if kept else None
        if before and before.name and part.name:
            part.lead_in = before.lead_in
        elif before and not before.name and (part.name or part.blocks[0].source) and before.blocks[-1].kind == "text":
            announcement = sentences(before.blocks[-1].text)[-1]
            if announcement.endswith(":") and len(announcement.split()) <= _LEAD_IN_WORDS:
                part.lead_in = announcement
                if [block.text for block in before.blocks] == [announcement] and not before.lead_in:
                    kept.pop()
        kept.append(part)
    return kept


def _with_columns(block: Block) -> Block:
    """A table's row takes the columns' names in."""
    if block.cells == block.columns:  # no row, or a head with none under it
        return block._replace(cells=(), columns=())
    columns = [*block.columns, *[""] * len(block.cells)]
    cells = [
        f"{column.rstrip(':')}: {cell}" if column else cell
        for column, cell in zip(columns, block.cells, strict=False)
        if cell
    ]
    first = mask_docs(next(filter(None, block.cells), ""))
    return block._replace(kind="row", text=mask_docs(" | ".join(cells)), cells=(first,), columns=())


def _read(block: Block) -> Iterator[Part]:
    if block.kind == "code":
        yield from _help_text(block)
    elif block.kind == "row":
        name = block.cells[0] if _FIRST_CELL.fullmatch(block.cells[0]) else ""
        yield Part([block._replace(cells=())], name.replace("`", ""))
    else:
        item = _ITEM.match(block.text)
        yield Part([block], item["name"].replace("`", "") if item else "")


def _gathered(single: list[Part]) -> list[Part]:
    """An entry takes in what explains it: its example, its "Default:" line, and any text before the next entry."""
    depth = min((part.blocks[0].level for part in single if part.name), default=0)
    single = [
        part if part.blocks[0].level <= depth else Part(part.blocks) for part in single
    ]  # a nested one is its parent's
    named = [at for at, part in enumerate(single) if part.name]
    if len(named) < _FEWEST:
        return [Part([block for part in single for block in part.blocks])]
    gathered: list[Part] = []
    for at, part in enumerate(single):
        last = gathered[-1] if gathered else None
        if last and not part.name and (not last.name or _explains(part, last, is_between=at < named[-1])):
            last.blocks += part.blocks
        else:
            gathered.append(part)
    return gathered


def _explains(part: Part, entry: Part, *, is_between: bool) -> bool:
    block, first = part.blocks[0], entry.blocks[0]
    if first.kind == "row" or block.kind == "row" or entry.command or block.cut_before:
        return False
    if block.kind == "code" or block.level > first.level or _FIELD.match(block.text):
        return True
    return is_between and block.level == first.level and block.text.startswith("- ") >= first.text.startswith("- ")


def _help_text(block: Block) -> Iterator[Part]:
    """What `--help` printed: each option as a sentence, and the lines around them as they are."""
    lines = block.text.split("\n")
    options = list(_options(lines)) if block.language in _LANGUAGES_OF_HELP else []
    if len(options) < _FEWEST:
        yield Part([block])
        return
    done, command = 0, ""
    for start, end, name, about in [*options, (len(lines), len(lines), "", "")]:
        around = "\n".join(lines[done:start])
        command = next((each["command"] for each in _COMMAND.finditer(around)), command)
        if len(around.split()) > 2 or (around.strip() and not around.rstrip().endswith(":")):  # not just "Flags:"
            text, skipped = textwrap.dedent(around).strip("\n"), len(around) - len(around.lstrip("\n"))
            yield Part(
                [
                    block._replace(
                        text=text, line=line_at(block, done + skipped), cut_before=done > 0, cut_after=bool(name)
                    )
                ]
            )
        if name:
            option = block._replace(kind="text", text=f"`{name}`: {about}", line=line_at(block, start), language="")
            yield Part([option], name, command)
        done = end


def _options(lines: list[str]) -> Iterator[tuple[int, int, str, str]]:
    """For each, its first line, the line after its last, its name, and what it does."""
    at = 0
    while at < len(lines):
        start, option = at, _HELP_LINE.fullmatch(lines[at]) if len(lines[at]) < 2000 else None
        at += 1
        if not option or option["name"].endswith("\\") or (start and lines[start - 1].endswith("\\")):
            continue
        while at < len(lines) and _is_under(lines[at], len(option["indent"])):
            at += 1
        if about := squeeze(" ".join([option["about"] or "", *lines[start + 1 : at]])):
            yield start, at, option["name"], about


def _is_under(line: str, indent: int) -> bool:
    """Long options without a short form are set four columns in, and are no description."""
    depth = len(line) - len(line.lstrip())
    return bool(line.strip()) and depth > indent + (6 if line.lstrip().startswith("-") else 1)
