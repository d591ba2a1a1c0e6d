"""A network's fitted arrays, as a file in this folder. `python -m training.understanding` makes them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from docs_assistant.inference import weights
from docs_assistant.inference.ranking import Floats

EVERYDAY_TERMS = Path(__file__).with_name("everyday-terms.txt")
"""The stems that the training examples use as ordinary words more often than as somebody's value."""
_IDENTITY = "identity"


class Arrays(NamedTuple):
    identity: str
    """The `Encoder.identity` that they hold for."""
    named: Mapping[str, Floats]


def file_of(encoder: str) -> Path:
    return weights.file_of(encoder, "understanding.npz")


def save(arrays: Arrays, path: Path) -> None:
    halved = {name: values.astype(np.float16) for name, values in arrays.named.items()}
    np.savez(path, allow_pickle=False, **halved, **{_IDENTITY: np.array(arrays.identity)})


@cache
def everyday_terms() -> frozenset[str]:
    return frozenset(EVERYDAY_TERMS.read_text("utf-8").split())


@cache
def load(path: Path) -> Arrays:
    with np.load(path) as file:
        return Arrays(str(file[_IDENTITY]), {name: file[name].astype(np.float32) for name in file if name != _IDENTITY})
