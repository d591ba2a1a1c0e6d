"""What our small networks share. It is written for numpy, and their trainers run the same code on JAX."""

from types import ModuleType
from typing import Any

Array = Any
"""numpy's, or JAX's."""
NEVER = -1e4
"""A logit for padding, which then gets no attention and is never the highest."""


def softmax(logits: Array, xp: ModuleType) -> Array:
    """Along the last axis."""
    raised = xp.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)
