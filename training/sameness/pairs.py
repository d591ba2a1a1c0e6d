"""Labelled pairs of wordings, made from the blocks."""

import random
from itertools import combinations
from typing import NamedTuple

from training.sameness.examples import Block
from training.sameness.roughening import roughened

_STRANGERS = 3
_ROUGHENED = 0.4


class Pair(NamedTuple):
    product: str
    one: str
    other: str
    is_same: bool


def pairs_of(written: list[Block], chance: random.Random) -> list[Pair]:
    pairs = []
    for block in written:
        texts = [(line, text) for line, own in enumerate(block.questions) for text in own]
        for (line, one), (other_line, other) in combinations(texts, 2):
            if line == other_line or one == block.questions[line][0] or chance.random() < 0.4:
                pairs.append(Pair(block.product, one, other, line == other_line))
        for line, text in texts:
            if chance.random() < _ROUGHENED and (rough := roughened(text, chance)) != text:
                pairs.append(Pair(block.product, chance.choice([text, *block.questions[line][:2]]), rough, True))
                other_line, other = chance.choice(texts)
                pairs.append(Pair(block.product, other, rough, line == other_line))
        strangers = [each.questions[0][0] for each in written if each.product == block.product and each is not block]
        for stranger in chance.sample(strangers, min(_STRANGERS, len(strangers))):
            pairs.append(Pair(block.product, stranger, chance.choice(texts)[1], False))
    return pairs
