"""What speaks for a passage holding the answer. A feature is computed only where a fit gives it a weight."""

import math
import re
from collections.abc import Callable
from itertools import pairwise

from docs_assistant.library.features.wordings import ASKS_AMOUNT, FLAG, POINTS_ELSEWHERE
from docs_assistant.library.retrieval.candidates import Reading
from docs_assistant.library.retrieval.shortlist import Shortlist
from docs_assistant.library.terms import visible
from docs_assistant.text import words

Feature = Callable[[Shortlist, Reading], float]

_ABOUT_HISTORY = re.compile(r"(?i)change ?log|release notes|what(?:'s| is| was| has)? (?:new|changed) in\b")
_FOR_MAINTAINERS = re.compile(r"(?i)contribut|develop|internals|architecture|releasing|community|research|governance")
_FOR_UPGRADERS = re.compile(r"(?i)migrat|upgrading|deprecat|breaking")


def _page_kind(kind: re.Pattern[str]) -> Feature:
    """By the page's path, unless the question is about that very thing."""
    return lambda found, each: bool(kind.search(each.passage.host)) and not kind.search(found.query.text)


def _exact_names(found: Shortlist, each: Reading) -> float:
    """The share of the question's flags, variables and error codes that stand in the passage letter for letter."""
    if not (names := found.query.exact):
        return 0.0
    text = visible(f"{each.passage.heading} {each.text}")
    return sum(words.has_name(text, name) for name in names) / len(names)


def _phrases(found: Shortlist, each: Reading) -> float:
    """The share of the question's neighbouring words that are neighbours in the passage too."""
    asked = found.query.pairs
    return len(asked & {pair for part in each.terms for pair in pairwise(part)}) / max(len(asked), 1)


def _heading_asked(found: Shortlist, each: Reading) -> float:
    """How much of the passage's own heading stands in the question."""
    own = set(each.terms[0])
    return len(own & found.query.terms.keys()) / max(len(own), 1)


def _repeated_words(found: Shortlist, each: Reading) -> float:
    counts = each.words.values[:, 1:].sum(axis=1)
    return float(each.words.weights @ (counts / (counts + 1 + _length(each) / 60)))


def _path_words(found: Shortlist, each: Reading) -> float:
    terms = set(found.evidence.terms_of(each.passage.host.rpartition(".")[0]))
    return found.evidence.scale * sum(found.evidence.rarity.get(term, 0) for term in terms)


def _early_on_named_page(found: Shortlist, each: Reading) -> float:
    """A page gives its main matter first, and that is wanted where the question adds little to the page's title."""
    evidence, title = found.evidence, set(found.evidence.terms_of(each.passage.heading.partition(" > ")[0]))
    named = sum(rarity for term, rarity in evidence.rarity.items() if term in title) / evidence.whole_question
    return named / (1 + float(evidence.places[each.row]))


def _length(each: Reading) -> int:
    return sum(map(len, each.terms[1:]))


def _code_share(each: Reading) -> float:
    in_code = sum(len(terms) for unit, terms in zip(each.units, each.terms[1:], strict=True) if unit.kind != "sentence")
    return in_code / max(_length(each), 1)


def _opens_section(found: Shortlist, each: Reading) -> bool:
    """As far as the shortlist tells."""
    before = found.by_row.get(each.row - 1)
    return not before or before.passage.section != each.passage.section


def _neighbours(found: Shortlist, each: Reading) -> float:
    rows, at = found.evidence.rows, each.row
    beside = [row for row in (at - 1, at + 1) if 0 <= row < len(rows) and rows["page"][row] == rows["page"][at]]
    return max(float(found.evidence.meaning[row]) for row in beside or [at])


BY_WORDS: dict[str, Feature] = {
    "words": lambda _, each: each.words.whole,
    "word_share": lambda found, each: each.words.whole / found.evidence.scale / found.evidence.whole_question,
    "repeated_words": _repeated_words,
    "heading_words": lambda _, each: each.words.heading,
    "heading_asked": _heading_asked,
    "unit_words": lambda _, each: each.words.units_under_heading.max(),
    "page_words": lambda found, each: found.evidence.scale * found.evidence.in_page[each.row],
    "path_words": _path_words,
    "phrases": _phrases,
    "exact_names": _exact_names,
    # Of the passage
    "length": lambda _, each: math.log1p(_length(each)),
    "code_block": lambda _, each: any(unit.kind != "sentence" for unit in each.units),
    "code_span": lambda _, each: "`" in each.text,
    "flag": lambda _, each: bool(FLAG.search(each.text)),
    "code_share": lambda _, each: _code_share(each),
    "entry": lambda _, each: bool(each.passage.name),
    "piece": lambda _, each: each.passage.blocks[0].cut_before,
    "heading_length": lambda _, each: math.log1p(len(each.terms[0])),
    "for_version": lambda found, each: found.version in found.versions.covered_by(each.passage.scope),
    "code_for_task": lambda found, each: (
        found.query.wants_steps and any(unit.kind != "sentence" for unit in each.units)
    ),
    "code_for_prose": lambda found, each: found.query.wants_prose * _code_share(each),
    "flag_for_prose": lambda found, each: found.query.wants_prose * bool(FLAG.search(each.text)),
    "points_elsewhere": lambda _, each: (
        sum(bool(POINTS_ELSEWHERE.search(unit.text)) for unit in each.units) / len(each.units)
    ),
    "amount": lambda found, each: bool(ASKS_AMOUNT.search(found.query.text) and re.search(r"\d", each.text)),
    "opens_section": _opens_section,
    "section_together": lambda found, each: found.together.get(each.passage.section, 0),
    "page_together": lambda found, each: found.together.get(each.passage.host, 0),
    # Of its page
    "early_on_named_page": _early_on_named_page,
    "page_depth": lambda _, each: each.passage.host.count("/"),
    "changelog": lambda found, each: each.passage.is_history and not _ABOUT_HISTORY.search(found.query.text),
    "for_maintainers": _page_kind(_FOR_MAINTAINERS),
    "for_upgraders": _page_kind(_FOR_UPGRADERS),
}
BY_MEANING: dict[str, Feature] = {
    "meaning": lambda found, each: found.evidence.meaning[each.row],
    "page_meaning": lambda found, each: found.evidence.page_meaning[each.row],
    "neighbours_meaning": _neighbours,
    "tokens": lambda _, each: each.tokens.whole,
    "rare_tokens": lambda _, each: each.rare_tokens.whole,
    "asking_tokens": lambda _, each: each.asking_tokens.whole,
    "unit_asking_tokens": lambda _, each: each.asking_tokens.units_under_heading.max(),
    "heading_tokens": lambda _, each: each.tokens.heading,
    "unit_tokens": lambda _, each: each.tokens.units_under_heading.max(),
    "lone_unit_tokens": lambda _, each: each.tokens.units.max(),
    "unit_nearness": lambda _, each: each.nearness[1:].max(),
    "nearness": lambda _, each: each.nearness[1:].mean(),
}
ALL = BY_WORDS | BY_MEANING
