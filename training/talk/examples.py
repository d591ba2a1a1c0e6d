"""Marked messages as the network's inputs, with what it should put out."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product as every_pair
from os import cpu_count
from typing import NamedTuple

import numpy as np

from docs_assistant.inference.encoder import Encoder
from docs_assistant.understanding import inputs
from docs_assistant.understanding.labels import TOPICS, Bearing, Effect, Label, Mark
from training.talk import varying
from training.talk.markup import Message, Part, Story, text_of

UNKNOWN = -1
_PART_OF_A_STORY = {Label.FACT, Label.FIX, Label.END, Label.OTHER, Label.SELF, Label.FORGET, Label.PRIVATE}

# By the signs of the earlier line and the later one
_BEARINGS = {Bearing.MEANT: ("FRS", "QX"), Bearing.NEAR: ("FRS", "NY")}
_EFFECTS = {"FR SR RR FE SE RF RS": Effect.REPLACES, "FS SF FF": Effect.REPEATS, "FK SK RK KF KS KR KE": Effect.NONE}


class Targets(NamedTuple):
    """For each word."""

    starts: np.ndarray
    labels: np.ndarray
    topics: np.ndarray
    marks: np.ndarray


@dataclass(frozen=True)
class Example:
    message: Message
    product: str
    text: inputs.Text
    targets: Targets


class Pair(NamedTuple):
    """Two lines of a story, by their places."""

    fact: int
    later: int
    bearing: int = UNKNOWN
    effect: int = UNKNOWN


@dataclass(frozen=True)
class StoryExample:
    signs: str
    lines: list[Example]
    """Each line's own part alone, as the product compares them."""
    pairs: list[Pair]


def examples(messages: Sequence[Message], encoder: Encoder | None, chance: random.Random) -> list[Example]:
    products = [varying.product_name(chance) for _ in messages]
    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(lambda message, product: _example(message, product, encoder), messages, products))


def story_examples(stories: Sequence[Story], encoder: Encoder | None, chance: random.Random) -> list[StoryExample]:
    cores = [[(sign, _core(message)) for sign, message in story] for story in stories]
    lines = iter(examples([core for story in cores for _, core in story], encoder, chance))
    return [
        StoryExample(
            "".join(sign for sign, _ in story),
            [next(lines) for _ in story],
            list(_pairs([(sign, core[0]) for sign, core in story])),
        )
        for story in cores
    ]


def _core(message: Message) -> Message:
    if any(part.marked(Mark.IN) for part in message):
        return message
    return (next((part for part in message if part.label in _PART_OF_A_STORY), message[0]),)


def _pairs(story: list[tuple[str, Part]]) -> Iterator[Pair]:
    for (at, (sign, fact)), (later_at, (later_sign, later)) in every_pair(enumerate(story), repeat=2):
        # A line that names the first value says nothing of the others.
        names_first = later.marked(Mark.OLD) or (later_sign in "XY" and later.marked(Mark.V))
        if (sign == "R" and (names_first or at == later_at)) or (sign in "RK" and fact.topic == "last"):
            continue
        bearings = (each for each, (first, second) in _BEARINGS.items() if sign in first and later_sign in second)
        bearing = Bearing.NEAR if sign == "K" and later_sign in "QX" else next(bearings, UNKNOWN)
        effect = next((each for signs, each in _EFFECTS.items() if sign + later_sign in signs.split()), UNKNOWN)
        if effect is Effect.REPEATS:  # a chat model asks to forget a fact by stating it
            bearing = Bearing.MEANT
        if (bearing, effect) != (UNKNOWN, UNKNOWN) and later.topic != "last":
            yield Pair(at, later_at, bearing, effect)


def _example(message: Message, product: str, encoder: Encoder | None) -> Example:
    message = varying.named(message, product)
    text = inputs.read(text_of(message).rstrip(), product, encoder)
    by_letter = np.array(
        [
            (number, part.label, TOPICS.index(topic) if (topic := run.topic or part.topic) else UNKNOWN, run.mark)
            for number, part in enumerate(message)
            for run in part.runs
            for _ in run.text
        ]
    )
    parts, labels, topics, marks = np.array([by_letter[start:end].max(axis=0) for start, end in text.spans]).T
    lighter = text.inputs._replace(vectors=text.inputs.vectors.astype(np.float16))
    targets = Targets(np.diff(parts, prepend=-1) > 0, labels, topics, marks)
    return Example(message, product, inputs.Text(text.text, text.spans, lighter), targets)
