"""Ranking a shortlist by the weighted sum of its passages' features."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from docs_assistant.inference import ranking
from docs_assistant.inference.weights import Features, Fit, weighted_sum
from docs_assistant.library.features import passages, units
from docs_assistant.library.questions.query import Query
from docs_assistant.library.retrieval.candidates import Candidate, Reading
from docs_assistant.library.retrieval.shortlist import Shortlist
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.text import version_numbers, words

# The labelled questions have no follow-ups, removed features or bare page names, so these are set by hand. A score is
# a logarithm of odds: each makes a passage so many times as likely.
_ON_FOLLOWED_PAGE, _HOLDS_ADDED, _OPENS_NAMED_PAGE, _REMOVED, _OVERRIDDEN = np.log([8, 4, 50, 1 / 4, 1 / 20])
# Nor have they keywords, operators, names that differ by a sign, front matter or other languages. Set by hand too:
_SUBJECT_SECTION, _SUBJECT_ENTRY = np.log([500, 20])
_HOLDS_SUBJECT, _UNDER_SUBJECT, _HOLDS_NAME, _UNDER_NAME = np.log([100, 100, 8, 8])
_LOOKALIKE, _UNREAD_WORDS, _IN_OTHER_LANGUAGE = np.log([1 / 50, 1000, 1 / 50])
_CHECKED_FOR_ALTERNATIVES = 8


def ranked(
    found: Shortlist, fit: Fit, features: list[Features] | None = None, *, for_all: bool = False
) -> list[Candidate]:
    """Best first. The same text counts once. The trainer, which ranks many times, passes each reading's `features`.
    With `for_all`, more than the best few will be shown, so all are checked against the version."""
    features = features or [features_of(found, each, fit.passages) for each in found.readings]
    scored = (_scored(found, *pair, fit) for pair in zip(found.readings, features, strict=True))
    candidates = sorted(scored, key=lambda each: -each.score)
    if found.version and found.versions.known:
        candidates = _with_alternatives(
            candidates, found, found.version, len(candidates) if for_all else _CHECKED_FOR_ALTERNATIVES
        )
    candidates.sort(key=lambda each: (round(each.score, 2), *_newness(each.passage.scope)), reverse=True)
    distinct: dict[str, Candidate] = {}
    for candidate in candidates:
        distinct.setdefault(candidate.passage.fingerprint, candidate)
    shares = ranking.softmax(np.array([each.score for each in distinct.values()]))
    return [replace(each, share=float(share)) for each, share in zip(distinct.values(), shares, strict=True)]


def with_unit_shares(query: Query, candidate: Candidate, fit: Fit) -> Candidate:
    scores = np.zeros(len(candidate.reading.units))
    for name, weight in fit.units.items():
        scores += weight * np.asarray(units.ALL[name](query, candidate.reading))
    return replace(candidate, unit_shares=ranking.softmax(scores).tolist())


def features_of(found: Shortlist, reading: Reading, names: Iterable[str]) -> Features:
    return {name: float(passages.ALL[name](found, reading)) for name in names}


def _scored(found: Shortlist, reading: Reading, features: Features, fit: Fit) -> Candidate:
    score = weighted_sum(fit.passages, features)
    if found.is_followed[reading.row]:
        score += _ON_FOLLOWED_PAGE + _HOLDS_ADDED * _share_of_added(found.query, reading)
    if _opens_named_page(found, reading):
        score += _OPENS_NAMED_PAGE
    if reading.passage.is_removed_by(found.version):
        score += _REMOVED
    if found.evidence.is_foreign[reading.row]:
        score += _IN_OTHER_LANGUAGE
    if found.query.meaning:
        score += _UNREAD_WORDS * found.evidence.unread_share(reading)
    score += _for_names(found, reading)
    return Candidate(reading, features, float(score))


def _newness(scope: str) -> tuple[bool, tuple[int, ...]]:
    """Between equals, the newest release wins."""
    return not version_numbers.is_prerelease(scope), version_numbers.numbers(scope)


def _for_names(found: Shortlist, reading: Reading) -> float:
    """The encoder makes little of a keyword or a sign, so these count for most where nothing else is asked."""
    named = found.query.mentions
    score = _LOOKALIKE if reading.row in found.lookalike_rows else 0.0
    if found.opens_subject[reading.row]:
        score += _SUBJECT_ENTRY if reading.passage.name else _SUBJECT_SECTION
    if named.terms:
        held = reading.words.values[[term in named.terms for term in found.query.terms]]
        anywhere, in_heading = (_HOLDS_SUBJECT, _UNDER_SUBJECT) if named.subjects else (_HOLDS_NAME, _UNDER_NAME)
        score += anywhere * held.max(axis=1).mean() + in_heading * held[:, 0].mean()
    return float(score)


def _share_of_added(query: Query, reading: Reading) -> float:
    """The passage that was just quoted matches all of the earlier question, and would outweigh a word or two more."""
    return len(query.added & {term for part in reading.terms for term in part}) / max(len(query.added), 1)


def _opens_named_page(found: Shortlist, reading: Reading) -> bool:
    """A question that is just a page's title or name is answered by how the page begins."""
    passage, asked = reading.passage, found.query.own_terms
    if not asked or found.evidence.places[reading.row] or words.is_question(found.query.text):
        return False
    names = passage.heading.partition(" > ")[0], PurePosixPath(passage.host).stem
    return any(asked == set(found.evidence.terms_of(name)) for name in names)


def _with_alternatives(candidates: list[Candidate], found: Shortlist, version: str, checked: int) -> list[Candidate]:
    """Where a section has a command for this very version, that takes the place of the section's general text."""
    evidence, added = found.evidence, []
    for at, general in enumerate(candidates[:checked]):
        rows = [
            evidence.row_of(number)
            for number, passage in evidence.index.passages_of(general.passage.host, scoped_only=True).items()
            if _is_alternative(passage, general.passage) and version in found.versions.covered_by(passage.scope)
        ]
        if rows:
            candidates[at] = replace(general, score=general.score + _OVERRIDDEN, is_overridden=True)
            added += [replace(general, reading=each) for each in evidence.readings(rows)]
    return candidates + added


def _is_alternative(passage: Passage, general: Passage) -> bool:
    under_it = passage.heading == general.heading or passage.heading.rpartition(" > ")[0] == general.heading
    is_specific = under_it and not general.scope
    return is_specific and all(re.search(r"```|`[^`\n]+ [^`\n]+`", each.text) for each in (passage, general))
