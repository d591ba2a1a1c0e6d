"""Command lines in examples and code spans, and which program is the product's own."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from docs_assistant.library.changes.version_editions import CODE_SPAN, Edition
from docs_assistant.library.readers.document import Block
from docs_assistant.library.splitting.packing import line_at
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.text.words import STOP_WORDS

LONG_FLAG = re.compile(r"(?<![\w-])--[A-Za-z](?:[\w-]|\.(?=\w))*")
_SHELLS = frozenset(
    {"", "text", "txt", "none", "console", "shell-session", "sh", "shell", "bash", "zsh", "fish", "powershell", "pwsh"}
)
_PROMPT = re.compile(r"\s*(?:\([\w.-]+\) )?(?:[$%]|PS[^>]{0,40}>) (?=\S)")
_QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")
_NEXT_COMMAND = re.compile(r" (?:\|\|?|&&) |; |\$\(")
_LINE = re.compile(
    r"\s*(?:[Uu]sage: +)?(?:[A-Z_]+=\S* +|sudo +|npx +|python3? -m +)*(?:\./)?([a-z][\w-]*)((?: +(?!#|-- )\S+)*)"
)
_WORD = re.compile(r"[a-z][a-z\d]*(?:[-:][a-z\d]+)*")
_VERBS_AMONG_STOP_WORDS = frozenset({"get", "all", "why", "which", "about", "do"})
_EVERYDAY_PROGRAMS = frozenset(
    """apt apt-get brew cat cd chmod cp curl docker echo export git go import ls make mkdir mv node npm pip python rm
    source tar wget yarn""".split()  # noqa: SIM905
)
_FEWEST_USES = 2


class Invocation(NamedTuple):
    program: str
    arguments: tuple[str, ...]
    line: int
    passage: Passage

    @property
    def words(self) -> tuple[str, ...]:
        """The first arguments, as far as they could be subcommands."""
        return tuple(takewhile(is_command_word, self.arguments[:3]))

    @property
    def flags(self) -> list[str]:
        return [match[0] for each in self.arguments if (match := LONG_FLAG.match(each.lstrip("[")))]


def is_command_word(word: str) -> bool:
    return bool(_WORD.fullmatch(word)) and (word not in STOP_WORDS or word in _VERBS_AMONG_STOP_WORDS)


def invocations_in(edition: Edition) -> list[Invocation]:
    """Of any program."""
    written = [
        (text, line, passage)
        for passage in edition.passages
        for block in passage.blocks
        if block.kind == "code" and block.language in _SHELLS
        for line, text in _typed_lines(block)
    ]
    written += [
        (span.removeprefix("$ "), sentence.line, sentence.passage)
        for sentence in edition.current
        for span in CODE_SPAN.findall(sentence.text)
        if " " in span
    ]
    return [
        Invocation(match[1], tuple(match[2].split()), line, passage)
        for text, line, passage in written
        for command in _NEXT_COMMAND.split(_QUOTED.sub("''", text))
        if (match := _LINE.match(command))
    ]


def own_program(product: str, invocations: list[Invocation], headings: set[str]) -> str:
    """The one that is named like the product, or else the one that the docs run most. It is empty for a product with
    no command line."""
    uses = Counter(each.program for each in invocations if each.words or each.flags)
    name = product.lower()
    spellings = [name.replace(" ", "-"), name.replace(" ", ""), *re.split(r"[\s_-]", name)]
    headed = {each.partition(" ")[0] for each in headings if " " in each}
    if named := next((each for each in spellings if each in uses or each in headed), None):
        return named
    common = (each for each, count in uses.most_common() if count >= max(_FEWEST_USES, uses.total() / 4))
    return next((each for each in common if each not in _EVERYDAY_PROGRAMS), "")


def _typed_lines(block: Block) -> Iterator[tuple[int, str]]:
    """Where there are prompts, the other lines are output."""
    lines = block.text.split("\n")
    is_session = any(map(_PROMPT.match, lines))
    at = 0
    while at < len(lines):
        start, text = at, lines[at]
        while text.endswith("\\") and at + 1 < len(lines):
            at += 1
            text = f"{text[:-1]} {lines[at]}"
        at += 1
        if prompt := _PROMPT.match(text):
            yield line_at(block, start), text[prompt.end() :]
        elif not is_session and not block.cut_before:
            yield line_at(block, start), text
