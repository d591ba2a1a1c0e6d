"""Weights, as JSON files in this folder. docs/benchmarks.md says where they come from."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path


@cache
def load(name: str, variant: str) -> Mapping[str, float]:
    """Each feature's weight, by the feature's name."""
    weights: dict[str, float] = json.loads(Path(__file__).with_name(f"{name}.json").read_bytes())[variant]
    return weights
