"""What speaks for one sentence, command or stanza of a passage being the part that answers. Each feature gives a value
for every unit of the passage."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from docs_assistant.library.features.wordings import ASKS_AMOUNT, FLAG, POINTS_ELSEWHERE
from docs_assistant.library.questions.query import Query
from docs_assistant.library.retrieval.candidates import Reading
from docs_assistant.library.splitting.units import Unit

Feature = Callable[[Query, Reading], Sequence[float] | Any]

_INSTRUCTS = re.compile(r"(?i)^(?:- )?(?:to|use|set|pass|add|run)\b|\byou can\b|\bcan be\b")
_RESTRICTS = re.compile(r"(?i)\b(?:not|only|never|must|cannot|because|default)\b|n't")


def _of_unit(value: Callable[[Unit], float]) -> Feature:
    return lambda _, each: [value(unit) for unit in each.units]


def _before(values: Any) -> Any:
    return np.concatenate([values[:1], values[:-1]])


def _after(values: Any) -> Any:
    return np.concatenate([values[1:], values[-1:]])


def _is_code(each: Reading) -> Any:
    return np.array([unit.kind != "sentence" for unit in each.units])


def _is_reply(each: Reading) -> Any:
    """Whether it follows a question that the docs put themselves."""
    return np.array([False, *(unit.text.endswith("?") for unit in each.units[:-1])])


def _amount(query: Query, each: Reading) -> list[bool]:
    is_asked = bool(ASKS_AMOUNT.search(query.text))
    return [is_asked and bool(re.search(r"\d", unit.text)) for unit in each.units]


def _new_words(query: Query, each: Reading) -> list[float]:
    """A sentence that only repeats the question does not answer it."""
    return [math.log1p(len(set(terms) - query.terms.keys())) for terms in each.terms[1:]]


BY_WORDS: dict[str, Feature] = {
    "words": lambda _, each: each.words.units,
    "words_beyond_heading": lambda _, each: each.words.units_under_heading,
    "own_words": lambda _, each: each.words.unique,
    "words_before": lambda _, each: _before(each.words.units),
    "new_words": _new_words,
    "new_names": lambda query, each: [bool(query.new_names(unit.text)) for unit in each.units],
    "amount": _amount,
    "code_for_prose": lambda query, each: query.wants_prose * _is_code(each),
    "instructs": _of_unit(lambda unit: bool(_INSTRUCTS.search(unit.text))),
    "restricts": _of_unit(lambda unit: bool(_RESTRICTS.search(unit.text))),
    "points_elsewhere": _of_unit(lambda unit: bool(POINTS_ELSEWHERE.search(unit.text))),
    "length": _of_unit(lambda unit: math.log1p(len(unit.text.split()))),
    "command": _of_unit(lambda unit: unit.kind == "command"),
    "code": _of_unit(lambda unit: unit.kind == "code"),
    "output": _of_unit(lambda unit: unit.kind == "output"),
    "flag": _of_unit(lambda unit: bool(FLAG.search(unit.text))),
    "field": _of_unit(lambda unit: bool(unit.field)),
    "announces": _of_unit(lambda unit: unit.text.endswith(":")),
    "asks": _of_unit(lambda unit: unit.text.endswith("?")),
    "replies": lambda _, each: _is_reply(each),
    "first": lambda _, each: np.arange(len(each.units)) == 0,
    "place": lambda _, each: np.log1p(np.arange(len(each.units))),
    "opens_block": lambda _, each: np.diff([-1, *(unit.block for unit in each.units)]) > 0,
}
BY_MEANING: dict[str, Feature] = {
    "tokens": lambda _, each: each.tokens.units,
    "rare_tokens": lambda _, each: each.rare_tokens.units,
    "tokens_beyond_heading": lambda _, each: each.rare_tokens.units_under_heading,
    "asking_tokens": lambda _, each: each.asking_tokens.units,
    "tokens_before": lambda _, each: _before(each.tokens.units),
    "tokens_after": lambda _, each: _after(each.tokens.units),
    "introduction": lambda _, each: _is_code(each) * (_before(each.tokens.units) - each.tokens.units.max()),
    "best_tokens": lambda _, each: each.rare_tokens.units == each.rare_tokens.units.max(),
    "own_tokens": lambda _, each: each.rare_tokens.unique,
    "nearness": lambda _, each: each.nearness[1:],
}
ALL = BY_WORDS | BY_MEANING
