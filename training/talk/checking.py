"""The network on examples that it was not fitted on: making its chances true, and reporting how often it is right."""

from collections import Counter
from collections.abc import Iterator, Mapping
from enum import IntEnum

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from docs_assistant.inference.encoder import Encoder
from docs_assistant.understanding.inputs import Inputs
from docs_assistant.understanding.labels import Bearing, Effect, Label, Mark
from docs_assistant.understanding.network import Network, Tagged
from docs_assistant.understanding.reading import Reader
from training.talk.examples import UNKNOWN, Example, StoryExample
from training.talk.learning import Weights, unrelated

Outcomes = list[tuple[np.ndarray, int]]
"""Logits, each with the right class."""


def calibrated(weights: Weights, messages: list[Example], stories: list[StoryExample]) -> Weights:
    """Each classifier's last layer is scaled by the one number that fits best."""
    scaled = dict(weights)
    for layer, outcomes in _outcomes(Network(weights), messages, stories).items():
        logits, right = (np.array(each) for each in zip(*outcomes, strict=True))

        def surprise(scale: float, logits: np.ndarray = logits, right: np.ndarray = right) -> float:
            return -log_softmax(scale * logits, axis=1)[np.arange(len(right)), right].mean()

        scale = minimize_scalar(surprise, bounds=(0.2, 3)).x
        scaled |= {name: weights[name] * scale for name in (layer, f"{layer}.bias")}
    return scaled


def report(
    weights: Mapping[str, np.ndarray], encoder: Encoder | None, messages: list[Example], stories: list[StoryExample]
) -> None:
    reader, labels, marks = Reader(weights, encoder), Counter(), Counter()
    whole = 0
    for each in messages:
        segments = reader.segments(each.text.text, each.product)
        found = {segment.label for segment in segments} - {Label.CHAT} or {Label.CHAT}
        wanted = {part.label for part in each.message} - {Label.CHAT} or {Label.CHAT}
        whole += found == wanted
        labels.update(_tally(found, wanted))
        spans = {span.mark for segment in segments for span in segment.spans}
        marks.update(_tally(spans, {run.mark for part in each.message for run in part.runs} - {Mark.NONE}))
    print(f"\nLeft out: {len(messages):,} messages, of which {100 * whole / len(messages):.1f}% get all their labels.")
    _table(Label, labels)
    _table(Mark, marks)
    outcomes = _outcomes(Network(weights), [], stories)
    for kind, own in ((Bearing, outcomes["bearings"]), (Effect, outcomes["effects"])):
        _table(kind, Counter(each for logits, right in own for each in _tally({int(logits.argmax())}, {right})))


def _outcomes(network: Network, messages: list[Example], stories: list[StoryExample]) -> dict[str, Outcomes]:
    found: dict[str, Outcomes] = {"labels": [], "bearings": [], "effects": []}
    for each in messages:
        starts = np.flatnonzero(each.targets.starts)
        parts = np.split(_tagged(network, each)[1].labels[0], starts[1:])
        found["labels"] += zip((part.mean(axis=0) for part in parts), each.targets.labels[starts], strict=True)
    for story, neighbour in zip(stories, stories[1:] + stories[:1], strict=True):
        lines = [_tagged(network, each) for each in story.lines + neighbour.lines]
        for pair in story.pairs + unrelated([story, neighbour], len(lines))[::8]:
            bearings, effects = network.compare(lines[pair.fact], lines[pair.later])
            found["bearings"] += [(bearings[0], pair.bearing)] if pair.bearing != UNKNOWN else []
            found["effects"] += [(effects[0], pair.effect)] if pair.effect != UNKNOWN else []
    return found


def _tagged(network: Network, example: Example) -> tuple[Inputs, Tagged]:
    batch = Inputs(*(each[None] for each in example.text.inputs))
    batch = batch._replace(vectors=batch.vectors.astype(np.float32))
    return batch, network.tag(batch)


def _tally(found: set, wanted: set) -> Iterator[tuple[int, str]]:
    for name, classes in (("found", found), ("wanted", wanted), ("right", found & wanted)):
        yield from ((int(each), name) for each in classes)


def _table(kind: type[IntEnum], counts: Counter) -> None:
    print(f"\n{kind.__name__:10}{'count':>7}{'precision':>11}{'recall':>8}")
    for each in kind:
        found, wanted, right = (counts[each, name] for name in ("found", "wanted", "right"))
        if wanted:
            print(f"{each.name.lower():10}{wanted:7}{100 * right / max(found, 1):11.0f}{100 * right / wanted:8.0f}")
