"""The named features whose weighted sum ranks passages. The weights are in `inference/weights/passages.json`.

A feature is computed only where that file gives it a weight.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from docs_assistant.inference import ranking
from docs_assistant.library.candidates import Candidate
from docs_assistant.library.evidence import Evidence
from docs_assistant.text import version_numbers, words

_ABOUT_HISTORY = re.compile(r"(?i)change ?log|release notes|what(?:'s| is| was| has)? (?:new|changed) in\b")
_MANY_PASSAGES = 200


def _substance(evidence: Evidence, values: NDArray[Any]) -> NDArray[Any]:
    """What speaks for a passage whatever was asked counts less among a handful, which are all worth reading."""
    return np.asarray(values * min(len(evidence.rows) / _MANY_PASSAGES, 1.0))


def _changelog(evidence: Evidence) -> NDArray[Any]:
    is_wanted = _ABOUT_HISTORY.search(evidence.query.text)
    return np.zeros(len(evidence.rows)) if is_wanted else evidence.rows["is_history"]


def _followed_page(evidence: Evidence) -> NDArray[Any]:
    return np.isin(evidence.rows["page"], evidence.index.page_ids(list(evidence.query.followed_pages)))


BROAD: dict[str, Callable[[Evidence], NDArray[Any]]] = {
    "words": lambda evidence: evidence.scale * evidence.in_passage,
    "heading_words": lambda evidence: evidence.scale * evidence.in_heading,
    "page_words": lambda evidence: evidence.scale * evidence.in_page,
    "meaning": lambda evidence: evidence.meaning,
    "page_meaning": lambda evidence: ranking.group_maxima(evidence.meaning, evidence.rows["page"]),
    "length": lambda evidence: _substance(evidence, np.log1p(evidence.rows["length"])),
    "code_block": lambda evidence: _substance(evidence, evidence.rows["has_code"]),
    "code_span": lambda evidence: _substance(evidence, evidence.rows["has_span"]),
    "changelog": _changelog,
    "followed_page": _followed_page,
}
"""For every passage at once, from the index alone. These choose the candidates."""


def _exact_names(evidence: Evidence, candidate: Candidate, version: str | None) -> float:
    """The share of the question's flags, variables and error codes that stand in the passage letter for letter."""
    if not (names := evidence.query.exact):
        return 0.0
    text = f"{candidate.passage.heading} {candidate.passage.text}"
    return sum(words.has_name(text, name) for name in names) / len(names)


def _page_opening(evidence: Evidence, candidate: Candidate, version: str | None) -> float:
    """A question that is just a page's title is answered by how the page begins."""
    asked, title = evidence.query.terms.keys(), candidate.passage.heading.partition(" > ")[0]
    return bool(candidate.opens_page and asked and asked <= set(words.terms(title)))


def _removed(evidence: Evidence, candidate: Candidate, version: str | None) -> float:
    until = candidate.passage.until
    return bool(version and until and version_numbers.has_reached(version, until))


CLOSE: dict[str, Callable[[Evidence, Candidate, str | None], float]] = {
    "own_heading_words": lambda evidence, candidate, _: evidence.scale * evidence.in_own_heading(candidate.passage),
    "unit_meaning": lambda evidence, candidate, _: max(candidate.unit_similarities, default=0.0),
    "unit_words": lambda evidence, candidate, _: max(candidate.unit_words),
    "included": lambda evidence, candidate, _: candidate.passage.blocks[0].included,
    "exact_names": _exact_names,
    "page_opening": _page_opening,
    "removed": _removed,
}
"""For one candidate, whose text is at hand, and the version that is asked about. These put the candidates in order."""
