"""The fitted networks and their thresholds. `python -m training.sameness` makes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from docs_assistant.inference import weights
from docs_assistant.inference.ranking import Floats
from docs_assistant.team.sameness.links import links_of
from docs_assistant.team.sameness.network import Network, Side, padded_links, padded_sides
from docs_assistant.team.sameness.wording import Wording

_THRESHOLDS = ("near_from", "maybe_from", "same_from")


@dataclass(frozen=True)
class Fit:
    identity: str
    """The `Encoder.identity` that it holds for."""
    stems: Mapping[str, int]
    """Those that have weights of their own, numbered from 1."""
    basis: Floats
    """By layer, what shortens a word's vectors to one."""
    members: Sequence[Mapping[str, Floats]]
    """The weights of networks that were fitted from different starts. Their logits are averaged."""
    near_from: float = 0.0
    """The nearness under which a known question is not worth reading."""
    maybe_from: float = 0.0
    same_from: float = 0.0

    def side(self, wording: Wording) -> Side:
        stems = np.array([self.stems.get(each, 0) for each in wording.stems])
        return Side(np.ones(len(stems), bool), stems, (wording.vectors @ self.basis).sum(axis=0))

    def chance(self, one: Wording, other: Wording) -> float:
        """That they are the same question."""
        width = max(len(one.words), len(other.words))
        sides = [padded_sides([self.side(each)], width) for each in (one, other)]
        links = padded_links([links_of(one, other)], width)
        logit = np.mean([Network(each).logits(sides[0], sides[1], links) for each in self.members])
        return float(0.5 + 0.5 * np.tanh(float(logit) / 2))


def file_of(encoder: str) -> Path:
    return weights.file_of(encoder, "sameness.npz")


def save(fit: Fit, path: Path) -> None:
    arrays = {f"member.{name}": np.stack([each[name] for each in fit.members]) for name in fit.members[0]}
    np.savez_compressed(
        path,
        allow_pickle=False,
        identity=np.array(fit.identity),
        stems=np.array(list(fit.stems)),
        thresholds=np.array([getattr(fit, name) for name in _THRESHOLDS]),
        **{name: values.astype(np.float16) for name, values in (arrays | {"basis": fit.basis}).items()},
    )


@cache
def load(path: Path) -> Fit:
    with np.load(path) as file:
        stacked = {name.partition(".")[2]: file[name].astype(np.float32) for name in file if name.startswith("member.")}
        return Fit(
            str(file["identity"]),
            {stem: number for number, stem in enumerate(file["stems"].tolist(), 1)},
            file["basis"].astype(np.float32),
            [dict(zip(stacked, each, strict=True)) for each in zip(*stacked.values(), strict=True)],
            *file["thresholds"].tolist(),
        )
