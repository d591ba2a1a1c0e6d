"""The few dozen passages that are read closely for a query: the nearest by meaning, and the best by words."""

from functools import cached_property

import numpy as np

from docs_assistant.inference import ranking
from docs_assistant.inference.ranking import Floats
from docs_assistant.library import symbols
from docs_assistant.library.retrieval import lookalikes
from docs_assistant.library.retrieval.candidates import Reading
from docs_assistant.library.retrieval.evidence import Evidence
from docs_assistant.library.versions import Versions

_BY_MEANING, _BY_WORDS, _SET_APART = 32, 16, 4
_MOST_VERSIONS = 8


class Shortlist:
    """For one version, or for any. It does not depend on fitted weights, so the trainer sees what the ranker will."""

    def __init__(self, evidence: Evidence, versions: Versions, version: str | None, at_least: int = 0) -> None:
        self.evidence, self.query, self.versions, self.version = evidence, evidence.query, versions, version
        rows, has_meaning = evidence.rows, evidence.query.meaning is not None
        allowed = np.array([versions.allows(scope, version) for scope in evidence.layout.scopes], bool)[rows["scope"]]
        allowed &= evidence.is_shown
        self.opens_subject = np.zeros(len(rows), bool)
        """Whether it begins a section that is called by the very name that the question asks about."""
        for name in self.query.mentions.subjects:
            self.opens_subject[evidence.rows_with(symbols.opening_term(name))] = True
        self.is_followed = np.isin(rows["page"], evidence.index.page_ids(list(self.query.followed_pages)))
        by_words = np.where(
            evidence.in_passage > 0, evidence.in_passage + evidence.in_heading + evidence.in_page, -np.inf
        )
        orders = [(evidence.meaning, _BY_MEANING), (by_words, _BY_WORDS)]
        orders = orders if has_meaning else [(by_words, _BY_MEANING + _BY_WORDS)]
        copies = 1 if version else min(max(len(versions.known), 1), _MOST_VERSIONS)
        chosen: list[int] = []
        for scores, count in orders:  # a changelog, which mentions everything, must not crowd out the manual
            pools = (
                (evidence.in_manual, max(count, at_least)),
                (~evidence.in_manual, _SET_APART),
                (self.is_followed, _SET_APART),
            )
            for pool, size in pools:
                chosen += ranking.best(np.where(allowed & pool, scores, -np.inf), size * copies)
        chosen += ranking.best(np.where(allowed & self.opens_subject, by_words.clip(0), -np.inf), _BY_WORDS * copies)
        self.readings = evidence.readings(dict.fromkeys(chosen))

    @cached_property
    def by_row(self) -> dict[int, Reading]:
        return {each.row: each for each in self.readings}

    @cached_property
    def lookalike_rows(self) -> set[int]:
        return lookalikes.rows_of(self.query, self.readings)

    @cached_property
    def together(self) -> dict[object, float]:
        """For each page and each section, how well its passages meet the question between them."""
        best: dict[object, Floats] = {}
        for each in self.readings:
            matches = each.rare_tokens if self.query.meaning else each.words
            for whole in (each.passage.host, each.passage.section):
                best[whole] = np.maximum(best.get(whole, 0), matches.best * matches.weights)
        return {whole: float(values.sum()) for whole, values in best.items()}
