"""Reading the marked messages and stories that README.md describes."""

import re
from dataclasses import dataclass
from pathlib import Path

from docs_assistant.understanding.labels import Label, Mark

PRODUCT = "@P"
_LABEL = re.compile(r"\[(" + "|".join(each.name.lower() for each in Label) + r")(?::([a-z]+))?\]")
_SPAN = re.compile(r"\{(v|old|own|for|my|in)(?::([a-z]+))? ([^{}]*)\}")


@dataclass(frozen=True)
class Run:
    """Text that is marked alike."""

    text: str
    mark: Mark = Mark.NONE
    topic: str = ""


@dataclass(frozen=True)
class Part:
    label: Label
    topic: str
    runs: tuple[Run, ...]

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    def marked(self, mark: Mark) -> list[str]:
        return [run.text for run in self.runs if run.mark is mark]


Message = tuple[Part, ...]
Story = list[tuple[str, Message]]
"""Each line with its sign."""


def parse(line: str) -> Message:
    before, *pieces = _LABEL.split(line.replace("\\n", "\n"))
    if before or not pieces:
        raise ValueError(f"A message must open with a label: {line}")
    labelled = zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    return tuple(Part(Label[label.upper()], topic or "", _runs(text)) for label, topic, text in labelled)


def text_of(message: Message) -> str:
    return "".join(part.text for part in message)


def messages_in(folder: Path) -> list[Message]:
    return [parse(line) for text in _texts(folder) for line in text.splitlines() if line]


def stories_in(folder: Path) -> list[Story]:
    blocks = [block.strip() for text in _texts(folder) for block in text.split("\n\n")]
    return [[(line[0], parse(line[2:])) for line in block.splitlines()] for block in blocks if block]


def _texts(folder: Path) -> list[str]:
    return [path.read_text("utf-8") for path in sorted(folder.glob("*.txt"))]


def _runs(text: str) -> tuple[Run, ...]:
    first, *pieces = _SPAN.split(text)
    runs = [Run(first)]
    for mark, topic, inside, after in zip(*(pieces[at::4] for at in range(4)), strict=True):
        runs += [Run(inside, Mark[mark.upper()], topic or ""), Run(after)]
    return tuple(run for run in runs if run.text)
