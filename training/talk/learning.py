"""Fitting the network by gradient descent."""

import random
import sys
from collections.abc import Iterator, Sequence
from itertools import count

import jax
import jax.numpy as jnp
import numpy as np
import optax

from docs_assistant.understanding.inputs import BUCKETS, Inputs
from docs_assistant.understanding.labels import TOPICS, Bearing, Effect, Label, Mark
from docs_assistant.understanding.network import Network
from training.talk.examples import UNKNOWN, Example, Pair, StoryExample, Targets

Weights = dict[str, np.ndarray]

_LENGTHS = (8, 14, 24, 64)  # texts are padded to one of these, so that few shapes are compiled
_WORDS_IN_BATCH = 768
_STORY_LENGTH, _STORY_LINES, _STORY_PAIRS = 16, 56, 176
_DROPOUT, _WORD_DROPOUT, _SMOOTHING = 0.12, 0.12, 0.02
_RATE, _DECAY = 2.5e-3, 0.12


def fit(messages: list[Example], stories: list[StoryExample], epochs: int, seed: int) -> Weights:
    chance = random.Random(seed)
    weights = _initial(messages[0].text.inputs, np.random.default_rng(seed))
    steps = epochs * sum(1 for _ in _epoch(messages, stories, random.Random(seed)))
    schedule = optax.warmup_cosine_decay_schedule(0, _RATE, steps // 20, steps, _RATE / 100)
    optimizer = optax.chain(optax.clip_by_global_norm(1), optax.adamw(schedule, weight_decay=_DECAY))

    @jax.jit
    def step(weights, state, number, *batch):
        loss, slopes = jax.value_and_grad(_loss)(weights, jax.random.fold_in(jax.random.key(seed), number), *batch)
        updates, state = optimizer.update(slopes, state, weights)
        return optax.apply_updates(weights, updates), state, loss

    state, numbers = optimizer.init(weights), count()
    for epoch in range(epochs):
        losses = []
        for batch in _epoch(messages, stories, chance):
            weights, state, loss = step(weights, state, next(numbers), *batch)
            losses.append(float(loss))
        print(f"Epoch {epoch + 1} of {epochs}: loss {np.mean(losses):.3f}", file=sys.stderr, flush=True)
    return {name: np.asarray(values) for name, values in weights.items()}


def _initial(sample: Inputs, chance: np.random.Generator) -> Weights:
    spelling, key = 24, 64
    word, recurrent, hidden = (128, 80, 160) if sample.pooled.size else (96, 64, 128)
    state = word + 2 * recurrent
    dense = {
        "spelled": (3 * spelling, word),
        "meant": (sample.vectors.shape[1], word),
        "whole": (sample.pooled.size, word),
        "forward": (word, 3 * recurrent),
        "backward": (word, 3 * recurrent),
        "hidden": (state, hidden),
        "summary": (state, hidden),
        "starts": (hidden, 1),
        "labels": (hidden, len(Label)),
        "topics": (hidden, len(TOPICS)),
        "marks": (hidden, len(Mark)),
        "key": (state, key),
        "first": (3 * key, key),
        "second": (3 * key, key),
        "sides": (4 * key, word),
        "bearings": (word, len(Bearing)),
        "effects": (word, len(Effect)),
    }
    plain = {"recurrent": (2, recurrent, 3 * recurrent), "alike": (len(TOPICS) + 2, word)}
    plain |= dict.fromkeys(("first.matches", "second.matches"), (2 + 4 * len(Mark), key))
    weights = {name: chance.normal(0, 0.6 / max(size[-2], 1) ** 0.5, size) for name, size in (dense | plain).items()}
    weights |= {f"{name}.bias": np.zeros(size[1]) for name, size in dense.items()}
    weights["spelling"] = chance.normal(0, 0.05, (BUCKETS, spelling))
    return {name: values.astype(np.float32) for name, values in weights.items()}


def _loss(weights, key, inputs: Inputs, targets: Targets, pairs: Pair | None = None):
    keys = (jax.random.fold_in(key, number) for number in count())

    def dropout(x):
        """The same units for all words of a text, which is as good and much cheaper."""
        shape = (x.shape[0], *[1] * (x.ndim - 2), x.shape[-1])
        return x * jax.random.bernoulli(next(keys), 1 - _DROPOUT, shape) / (1 - _DROPOUT)

    is_spelled = jax.random.bernoulli(next(keys), 1 - _WORD_DROPOUT, inputs.is_word.shape)[..., None]
    is_shape = jnp.arange(inputs.hashes.shape[-1]) == 1
    inputs = inputs._replace(hashes=inputs.hashes * (is_spelled | is_shape), vectors=inputs.vectors.astype(jnp.float32))
    network = Network(weights, jnp, jax.lax.scan, dropout)
    tagged = network.tag(inputs)
    # A short message counts nearly as much as a long one.
    share = inputs.is_word / jnp.sqrt(inputs.is_word.sum(1, keepdims=True))
    by_word = optax.sigmoid_binary_cross_entropy(tagged.starts, targets.starts) * 2
    by_word += _surprise(tagged.labels, targets.labels) + _surprise(tagged.topics, targets.topics) * 0.7
    by_word += _surprise(tagged.marks, targets.marks, smoothing=0) * 2
    loss = (by_word * share).sum() / share.sum()
    if pairs is None:
        return loss
    fact, later = (jax.tree.map(lambda each, at=at: each[at], (inputs, tagged)) for at in pairs[:2])
    bearings, effects = network.compare(fact, later)
    return 0.3 * loss + 2 * (_surprise(bearings, pairs.bearing) + _surprise(effects, pairs.effect)).mean()


def _surprise(logits, right, smoothing=_SMOOTHING):
    wanted = optax.smooth_labels(jax.nn.one_hot(right, logits.shape[-1]), smoothing)
    return optax.softmax_cross_entropy(logits, wanted) * (right != UNKNOWN)


def _epoch(messages: list[Example], stories: list[StoryExample], chance: random.Random) -> Iterator[tuple]:
    groups: list[list] = []
    for shorter, length in zip((0, *_LENGTHS), _LENGTHS, strict=False):
        fitting = [each for each in messages if shorter < min(len(each.text.spans), _LENGTHS[-1]) <= length]
        chance.shuffle(fitting)
        size = _WORDS_IN_BATCH // length
        groups += [[length, (fitting[at:] + fitting * size)[:size]] for at in range(0, len(fitting), size)]
    shuffled = chance.sample(stories, len(stories))
    groups += [[0, shuffled[at : at + 5]] for at in range(0, len(stories), 5)]
    chance.shuffle(groups)
    for length, group in groups:
        yield padded(group, length) if length else _story_batch(group, chance)


def _story_batch(stories: list[StoryExample], chance: random.Random) -> tuple[Inputs, Targets, Pair]:
    lines, signs, pairs = [], "", []
    for story in stories:
        pairs += [each._replace(fact=each.fact + len(lines), later=each.later + len(lines)) for each in story.pairs]
        lines, signs = lines + story.lines, signs + story.signs
    pairs = [each for each in pairs if max(each.fact, each.later) < _STORY_LINES]
    pairs = chance.sample(pairs, min(len(pairs), _STORY_PAIRS * 4 // 5))
    pairs += chance.choices(unrelated(stories, _STORY_LINES) or pairs, k=_STORY_PAIRS - len(pairs))
    return *padded((lines * _STORY_LINES)[:_STORY_LINES], _STORY_LENGTH), Pair(*np.array(pairs, np.int32).T)


def unrelated(stories: Sequence[StoryExample], most_lines: int) -> list[Pair]:
    """Lines of different stories and on different topics, by their places among all the stories' lines."""
    lines = [
        (number, sign, line.targets.topics.max())
        for number, story in enumerate(stories)
        for sign, line in zip(story.signs, story.lines, strict=True)
    ][:most_lines]
    return [
        Pair(at, later_at, *((Bearing.APART, UNKNOWN) if later[1] in "QNXY" else (UNKNOWN, Effect.NONE)))
        for at, fact in enumerate(lines)
        for later_at, later in enumerate(lines)
        if fact[1] in "FRKS" and fact[0] != later[0] and later[2] not in (fact[2], TOPICS.index("last"))
    ]


def padded(examples: Sequence[Example], length: int) -> tuple[Inputs, Targets]:
    def stacked(arrays: Sequence[np.ndarray]) -> np.ndarray:
        result = np.zeros((len(arrays), length, *arrays[0].shape[1:]), arrays[0].dtype)
        for row, each in zip(result, arrays, strict=True):
            row[: len(each)] = each[:length]
        return result

    *by_word, pooled = zip(*(each.text.inputs for each in examples), strict=True)
    targets = zip(*(each.targets for each in examples), strict=True)
    return Inputs(*map(stacked, by_word), np.stack(pooled)), Targets(*map(stacked, targets))
