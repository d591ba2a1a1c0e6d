"""What speaks for an answer being right, for the docs having one, and for the question being on their topic."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from docs_assistant.library import symbols, terms
from docs_assistant.library.quotes.quoting import Quote
from docs_assistant.library.retrieval.candidates import Candidate, Reading
from docs_assistant.library.retrieval.shortlist import Shortlist


@dataclass(frozen=True)
class Attempt:
    found: Shortlist
    candidates: list[Candidate]
    """Best first; never empty."""
    quote: Quote
    missing_names: list[str]
    names_product: bool

    @property
    def best(self) -> Reading:
        return self.candidates[0].reading


Feature = Callable[[Attempt], float]


def _logit(chance: float) -> float:
    return math.log((chance + 0.02) / (1.02 - chance))


def _of_best(name: str) -> Feature:
    return lambda attempt: attempt.candidates[0].features[name]


def _highest(name: str) -> Feature:
    return lambda attempt: max(each.features[name] for each in attempt.candidates)


def _agreement(attempt: Attempt) -> float:
    """The share of the other passages that give a name from the quotation too."""
    names = attempt.found.query.new_names(attempt.quote.text)
    return sum(
        each.share for each in attempt.candidates[1:] if names & attempt.found.query.new_names(each.reading.text)
    )


def _words_quoted(attempt: Attempt) -> float:
    evidence, text = attempt.found.evidence, f"{attempt.best.passage.heading} {attempt.quote.text}"
    quoted = {*terms.of(text), *terms.lesser(text), *attempt.best.labels}
    quoted.update(compress(evidence.rarity, attempt.best.words.best * [*map(symbols.is_term, evidence.rarity)]))
    return sum(rarity for term, rarity in evidence.rarity.items() if term in quoted) / evidence.whole_question


def _rarest_word(attempt: Attempt) -> float:
    """Of the question's that the best passage holds, where 1 is a word that no other passage has."""
    matches, evidence = attempt.best.words, attempt.found.evidence
    return float((matches.weights * matches.best).max(initial=0)) / evidence.scale / evidence.rarest


def _weakest(attempt: Attempt, among: list[Candidate]) -> float:
    """How well the worst-met part of the question is met by any of these."""
    best = np.max([each.reading.rare_tokens.best for each in among], axis=0)
    return float(best[attempt.best.rare_tokens.weights > 0].min(initial=1))


def _standing_out(attempt: Attempt) -> float:
    return attempt.best.tokens.whole - float(np.median([each.tokens.whole for each in attempt.found.readings]))


BY_WORDS: dict[str, Feature] = {
    "quoted_chance": lambda attempt: _logit(attempt.quote.chance),
    "share": lambda attempt: _logit(attempt.candidates[0].share),
    "entropy": lambda attempt: -sum(each.share * math.log(each.share + 1e-9) for each in attempt.candidates),
    "page_share": lambda attempt: sum(
        each.share for each in attempt.candidates if each.passage.host == attempt.best.passage.host
    ),
    "agreement": _agreement,
    "words_quoted": _words_quoted,
    "rarest_word": _rarest_word,
    "word_share": _of_best("word_share"),
    "highest_word_share": _highest("word_share"),
    "heading_asked": _of_best("heading_asked"),
    "phrases": _of_best("phrases"),
    "changelog": _of_best("changelog"),
    "quotes_names": lambda attempt: bool(attempt.found.query.new_names(attempt.quote.text)),
    "quotes_code": lambda attempt: "```" in attempt.quote.text,
    "quote_length": lambda attempt: math.log1p(len(attempt.quote.text.split())),
    "unknown_share": lambda attempt: (query := attempt.found.query).missing / max(query.missing + len(query.terms), 1),
    "unknown_words": lambda attempt: min(attempt.found.query.missing, 3),
    "missing_name": lambda attempt: bool(attempt.missing_names),
    "names_product": lambda attempt: attempt.names_product,
    "question_length": lambda attempt: math.log1p(len(attempt.found.query.said.split())),
    "wants_prose": lambda attempt: attempt.found.query.wants_prose,
    "small_docs": lambda attempt: attempt.found.evidence.size < 150,
    "quoted_whole": lambda attempt: min(attempt.quote.chance / attempt.candidates[0].share, 1),
    "entry": _of_best("entry"),
    "score": lambda attempt: attempt.candidates[0].score,
    "docs_size": lambda attempt: math.log(min(max(attempt.found.evidence.size, 20), 2000)),
}
BY_MEANING: dict[str, Feature] = {
    "meaning": _of_best("meaning"),
    "highest_meaning": _highest("meaning"),
    "tokens": _of_best("tokens"),
    "rare_tokens": _of_best("rare_tokens"),
    "highest_rare_tokens": _highest("rare_tokens"),
    "unit_tokens": _of_best("unit_tokens"),
    "weakest_token": lambda attempt: _weakest(attempt, attempt.candidates[:1]),
    "unmet": lambda attempt: _weakest(attempt, attempt.candidates),
    "standing_out": _standing_out,
    "unit_nearness": _of_best("unit_nearness"),
}
ALL = BY_WORDS | BY_MEANING
