"""Which earlier exchange a question refers to, if any. `python -m training.referring` fits the weights."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from docs_assistant.inference import weights
from docs_assistant.inference.encoder import Encoder
from docs_assistant.inference.ranking import softmax
from docs_assistant.text import words
from docs_assistant.text.vocabulary import TALKING_TERMS

FEATURES = ("none", "coverage", "coverage_of_message", "any_word", "message", "reply", "best_token", "second_token")
_READ_CHARS = 300


class Fit(BaseModel):
    identity: str
    weights: dict[str, float]


def file_of(encoder: str) -> Path:
    return weights.file_of(encoder, "referring.json")


@cache
def load(encoder: str) -> Fit:
    return Fit.model_validate_json(file_of(encoder).read_bytes())


def subject_terms(question: str) -> set[str]:
    """Empty for "what did you say last time?"."""
    return set(words.terms(question)) - TALKING_TERMS


def chances(question: str, exchanges: Sequence[tuple[str, str]], encoder: Encoder | None, fit: Fit) -> list[float]:
    """For each message with its reply. What they leave of 1 is the chance that none is meant."""
    scores = features(question, exchanges, encoder) @ [fit.weights[name] for name in FEATURES]
    return list(softmax(scores)[:-1])


def features(question: str, exchanges: Sequence[tuple[str, str]], encoder: Encoder | None) -> NDArray[np.float64]:
    """A row for each exchange, and a last one that stands for none of them."""
    rows = np.zeros((len(exchanges) + 1, len(FEATURES)))
    rows[-1, 0] = 1
    asked = subject_terms(question)
    for row, (message, reply) in zip(rows, exchanges, strict=False):
        shared = asked & set(words.terms(f"{message} {reply}"))
        row[1:4] = np.array([len(shared), len(asked & set(words.terms(message))), 0]) / max(len(asked), 1)
        row[3] = bool(shared)
    if not encoder:
        return rows
    query = encoder.read_query(question)
    pieces = zip([0, *query.ends], query.ends, strict=False)
    is_subject = [bool(subject_terms(_word_at(question, end))) and end > start for start, end in pieces]
    tokens = query.tokens[is_subject]
    for row, exchange in zip(rows, exchanges, strict=False):
        read = encoder.read_passages([each[:_READ_CHARS] or exchange[0][:_READ_CHARS] for each in exchange])
        row[4:6] = [each.pooled @ query.pooled for each in read]
        best = np.sort((tokens @ np.concatenate([each.tokens for each in read]).T).max(axis=1, initial=0))[::-1]
        row[6:] = np.resize(best, 2) if len(best) else 0
    return rows


def _word_at(text: str, end: int) -> str:
    return text[:end].rpartition(" ")[2] + text[end:].partition(" ")[0]
