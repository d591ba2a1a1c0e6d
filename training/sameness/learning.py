"""Fitting the networks by gradient descent."""

from collections import Counter
from itertools import chain, count, pairwise
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from docs_assistant.inference.ranking import Floats
from docs_assistant.team.sameness.fit import Fit
from docs_assistant.team.sameness.links import Links
from docs_assistant.team.sameness.network import Network, Side, padded_links, padded_sides
from docs_assistant.team.sameness.wording import Wording

_BASIS, _MEANING, _HIDDEN, _COSTS = 192, 48, 128, 8
_DROPPED = (_BASIS, 4 * _MEANING, _HIDDEN)
"""The widths of what the network hands to `dropout`, in that order."""
_STEMS, _LEAST_USES = 2048, 8
_SPREAD = 0.2
_BATCH, _WIDTHS = 64, (10, 24)
_RATE, _DECAY, _DROPOUT, _STEM_DROPOUT = 4e-3, 0.3, 0.3, 0.2


class Example(NamedTuple):
    one: Wording
    other: Wording
    links: Links
    is_same: bool


class Table(NamedTuple):
    """Examples that are padded to one width."""

    sides: Side
    places: np.ndarray
    """Those of each pair's two sides."""
    links: Links
    is_same: np.ndarray


def fit(examples: list[Example], identity: str, members: int, epochs: int, seed: int) -> Fit:
    """Without its thresholds."""
    wordings = {id(each): each for example in examples for each in (example.one, example.other)}
    uses = Counter(stem for each in wordings.values() for stem in each.stems)
    common = [stem for stem, times in uses.most_common(_STEMS - 1) if times >= _LEAST_USES]
    basis = _basis(np.concatenate([each.vectors for each in list(wordings.values())[::5]], axis=1))
    fitted = Fit(identity, {stem: number for number, stem in enumerate(common, 1)}, basis, [])
    tables = _tables(examples, {key: fitted.side(each) for key, each in wordings.items()})
    shapes = _shapes(basis.shape[-1], examples[0].links)
    return Fit(identity, fitted.stems, basis, [_member(tables, shapes, epochs, [seed, at]) for at in range(members)])


def _basis(vectors: Floats) -> Floats:
    """The directions in which the words differ most, scaled so that the components are about `_SPREAD`."""
    layers, _, size = vectors.shape
    if not layers:
        return np.zeros((0, 0, 0), np.float32)
    rows = np.hstack(vectors)
    spreads, directions = (each[..., -_BASIS:] for each in np.linalg.eigh(rows.T @ rows / len(rows)))
    return (_SPREAD * directions / (spreads * spreads.mean()) ** 0.25).astype(np.float32).reshape(layers, size, -1)


def _tables(examples: list[Example], sides: dict[int, Side]) -> list[Table]:
    """Each width is compiled for, so there are few. A pair that is longer than all of them is left out."""
    tables = []
    for least, width in pairwise((0, *_WIDTHS)):
        if own := [each for each in examples if least < max(each.links.between.shape[:2]) <= width]:
            pairs = [(id(each.one), id(each.other)) for each in own]
            places = {key: at for at, key in enumerate(dict.fromkeys(chain(*pairs)))}
            tables.append(
                Table(
                    padded_sides([sides[key] for key in places], width),
                    np.array([[places[key] for key in pair] for pair in pairs]),
                    padded_links([each.links for each in own], width),
                    np.array([each.is_same for each in own], np.float32),
                )
            )
    return tables


def _shapes(basis: int, links: Links) -> dict[str, tuple[int, int]]:
    likenesses, whole = links.between.shape[-1], len(links.whole)
    facts = links.one.shape[-1] + likenesses + 1
    return {
        "stems": (_STEMS, _MEANING),
        "meaning": (basis, _MEANING),
        "attention": (likenesses, 1),
        "free": (facts, 1),
        "facts": (2 * facts + likenesses, _HIDDEN),
        "meant": (4 * _MEANING, _HIDDEN),
        "overall": (2 * facts + 2 + whole, _HIDDEN),
        "costs": (_HIDDEN, _COSTS),
        "both": (4 * _COSTS + whole, _MEANING),
        "verdict": (_MEANING, 1),
    }


def _member(tables: list[Table], shapes: dict[str, tuple[int, int]], epochs: int, seed: list[int]) -> dict[str, Floats]:
    chance = np.random.default_rng(seed)
    weights = {name: chance.normal(0, 0.7 / max(shape[0], 1) ** 0.5, shape) for name, shape in shapes.items()}
    weights |= {f"{name}_bias": np.zeros(shape[1]) for name, shape in shapes.items() if name != "stems"}
    weights |= {"attention": np.full(shapes["attention"], 0.3), "free": np.zeros(shapes["free"])}
    weights = {name: values.astype(np.float32) for name, values in weights.items()}
    batches = []
    for _ in range(epochs):
        own = [(table, rows) for table in tables for rows in _batches(len(table.places), chance)]
        batches += [own[at] for at in chance.permutation(len(own))]
    rates = _RATE * np.interp(np.linspace(0, 1, len(batches)), [0, 0.05, 1], [0, 1, 0])
    state = _OPTIMIZER.init(weights)
    for rate, (table, rows) in zip(rates, batches, strict=True):
        is_kept = chance.random(_STEMS) > _STEM_DROPOUT
        sides = [Side(*(part[table.places[rows, at]] for part in table.sides)) for at in (0, 1)]
        sides = [each._replace(stems=each.stems * is_kept[each.stems]) for each in sides]
        batch = *sides, Links(*(part[rows] for part in table.links)), table.is_same[rows]
        kept = chance.random((2 * _BATCH, 1, len(_DROPPED) * max(_DROPPED)), np.float32) > _DROPOUT
        weights, state = _step(weights, state, rate, kept / np.float32(1 - _DROPOUT), *batch)
    return {name: np.asarray(values) for name, values in weights.items()}


def _batches(count: int, chance: np.random.Generator) -> np.ndarray:
    return np.resize(chance.permutation(count), (count // _BATCH, _BATCH))


_OPTIMIZER = optax.chain(optax.clip_by_global_norm(1), optax.scale_by_adam(), optax.add_decayed_weights(_DECAY))


@jax.jit
def _step(weights, state, rate, *batch):
    updates, state = _OPTIMIZER.update(jax.grad(_loss)(weights, *batch), state, weights)
    return jax.tree.map(lambda weight, update: weight - rate * update, weights, updates), state


def _loss(weights, kept, one, other, links, is_same):
    starts = count(0, max(_DROPPED))

    def dropout(x):
        return x * kept[..., next(starts) :][..., : x.shape[-1]]

    logits = Network(weights, jnp, dropout).logits(one, other, links)
    return optax.sigmoid_binary_cross_entropy(logits, is_same).mean()
