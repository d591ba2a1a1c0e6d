"""Files of questions. A line holds one question's wordings, and a block holds lines that are easily confused."""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("questions")


class Block(NamedTuple):
    product: str
    questions: list[list[str]]
    """Each in all its wordings."""


def blocks_in(*files: Path) -> list[Block]:
    blocks = []
    for file in files:
        for section in file.read_text("utf-8").split("\n# ")[1:]:
            product, *paragraphs = section.strip().split("\n\n")
            blocks += [Block(product, [line.split(" | ") for line in each.splitlines()]) for each in paragraphs]
    return blocks
