"""A question as people type it. Paraphrases and neighbours get this alike, so that style tells nothing of the label."""

import random
import re
from pathlib import Path

from training.sameness.examples import blocks_in

_OPENINGS, [[_CHATTING]] = (
    [each.questions for each in blocks_in(Path(__file__).with_name("habits.txt")) if each.product == name]
    for name in ("openings", "chatting")
)


def roughened(text: str, chance: random.Random) -> str:
    for change, share in ((_reopened, 0.7), (_mistyped, 0.25), (_chatty, 0.3), (_hasty, 0.5)):
        text = change(text, chance) if chance.random() < share else text
    return text


def _reopened(text: str, chance: random.Random) -> str:
    for line in _OPENINGS[0]:
        if opening := next((each for each in line if text.lower().startswith(f"{each.lower()} ")), None):
            return chance.choice(line) + text[len(opening) :]
    return text


def _mistyped(text: str, chance: random.Random) -> str:
    if not (long := list(re.finditer(r"(?<![\w-])[a-z]{5,}\b", text))):
        return text
    word = chance.choice(long)
    at = chance.randrange(word.start() + 1, word.end() - 1)
    one, two = text[at : at + 2]
    return text[:at] + chance.choice([two + one, two, one + one + two, chance.choice("aeiosnr") + two]) + text[at + 2 :]


def _chatty(text: str, chance: random.Random) -> str:
    return chance.choice(_CHATTING).format(question=text[0].lower() + text[1:])


def _hasty(text: str, _: random.Random) -> str:
    """-v is not -V."""
    return text if " -" in f" {text}" else text.lower().rstrip("?")
