"""The smallest pieces of a passage that can be quoted alone: a sentence, a command, a stanza of code."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from docs_assistant.library import symbols, terms
from docs_assistant.library.readers.document import Block
from docs_assistant.library.splitting.packing import line_at
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.text.words import sentences

_PROMPT = re.compile(r"\s*(?:\([\w.-]+\) )?(?:[\w.-]+@[\w.-]+:\S*)?(?:\$|%|PS[^>]{0,40}>|[A-Z]:\\[^>]{0,40}>) (?=\S)")
_ITEM_NUMBER = re.compile(r"\d+\.")
_HEREDOC = re.compile(r"<<-?\s*['\"]?(\w+)")
_ENTRY = re.compile(r"\s*(--?\w|[A-Z][A-Z_]{4,}\s\s)")
_CELL_END = re.compile(r"(?<= \|) (?=[^`]*(?:`[^`]*`[^`]*)*$)")
_FIELD = re.compile(r"(?:- )?([A-Z][a-z]+(?: [A-Za-z]+)?): \S.{0,100}$")
_SHELLS = frozenset({"bash", "sh", "shell", "zsh", "fish", "powershell", "pwsh"})
_WHOLE_WORDS = 40


class Unit(NamedTuple):
    kind: Literal["sentence", "command", "code", "output"]
    text: str
    line: int
    block: int
    """The position of its block in the passage."""

    @property
    def field(self) -> str:
        """The label of a line like "Default: 8080"."""
        match = _FIELD.match(self.text) if self.kind == "sentence" and " | " not in self.text else None
        return match[1] if match else ""

    @property
    def lesser_terms(self) -> list[str]:
        """It is found by these too, but they are not counted among its words."""
        return [*terms.lesser(self.text), *symbols.in_text(self.text, is_code=self.kind != "sentence")]


def units_of(passage: Passage) -> list[Unit]:
    found: list[Unit] = []
    for number, block in enumerate(passage.blocks):
        if block.kind == "code":
            found += _code_units(block, number)
        elif block.kind == "row":
            is_short = len(block.text.split()) <= _WHOLE_WORDS
            parts = (
                [block.text] if is_short else [part for cell in _CELL_END.split(block.text) for part in sentences(cell)]
            )
            found += [Unit("sentence", part, block.line, number) for part in parts]
        else:
            parts = sentences(block.text)
            if len(parts) > 1 and _ITEM_NUMBER.fullmatch(parts[0]):
                parts[:2] = [" ".join(parts[:2])]
            found += [Unit("sentence", part, block.line, number) for part in parts]
    return found


def _code_units(block: Block, number: int) -> Iterator[Unit]:
    lines = block.text.split("\n")
    is_session = any(map(_PROMPT.match, lines))
    if not is_session and len(block.text.split()) <= _WHOLE_WORDS:
        yield Unit("command" if block.language in _SHELLS else "code", block.text, block.line, number)
        return
    groups: list[tuple[int, list[str]]] = []
    for offset, line in enumerate(lines):
        if groups and _continues(groups[-1][1], line):
            groups[-1][1].append(line)
        elif line.strip():
            groups.append((offset, [line]))
    for offset, group in groups:
        text = "\n".join(group).rstrip()
        if prompt := _PROMPT.match(text):
            yield Unit("command", text[prompt.end() :], line_at(block, offset), number)
        else:
            yield Unit("output" if is_session else "code", text, line_at(block, offset), number)


def _continues(group: list[str], line: str) -> bool:
    """A command goes on to its end, however long. Anything else is cut at blank lines, options and length."""
    joined = "\n".join(group)
    if group[-1].rstrip().endswith(("\\", " |", "&&", " `")):
        return True
    if _PROMPT.match(group[0]):
        heredoc = _HEREDOC.search(group[0])
        return bool(heredoc and group[-1].strip() != heredoc[1]) or (joined.count('"') % 2 == 1 and len(group) < 8)
    starts_entry = _PROMPT.match(line) or _ENTRY.match(line)
    return bool(group[-1].strip()) and not starts_entry and len(joined.split()) + len(line.split()) <= _WHOLE_WORDS
