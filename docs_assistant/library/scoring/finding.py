"""What the docs have on a question: the best passages, and how far they can be said to answer it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from docs_assistant.inference.weights import Fit
from docs_assistant.library import terms
from docs_assistant.library.features import answers
from docs_assistant.library.questions.query import Query
from docs_assistant.library.quotes import quoting
from docs_assistant.library.retrieval.candidates import Candidate
from docs_assistant.library.retrieval.shortlist import Shortlist
from docs_assistant.library.scoring import search
from docs_assistant.records.reasons import Reason
from docs_assistant.text import words

USUAL_QUOTE_WORDS = 68
"""What a reply leaves for the docs' own words, beside their heading and source. Confidence is for such a quotation."""

QUOTABLE = 10
_MUCH_BETTER = 3.0  # in scores: twenty times as likely
_MOST_VERSIONS_NAMED = 8
_STANDS_OUT = 0.5
_IDENTIFIER = re.compile(r"--[\w-]+|[A-Z]{1,5}\d{3,}|[A-Z\d]+_[A-Z\d_]+")
_WORD = re.compile(r"(?<![\w/.=:~$'-])(?:--)?[^\W\d_][\w-]*+(?![/=]|\.\w)")


@dataclass(frozen=True)
class Finding:
    reason: Reason
    candidates: list[Candidate]
    """Best first. They are the closest passages even where none answers."""
    confidence: float | None = None
    """That a quotation from the first answers the question. None where no fit holds."""
    is_gap: bool = False
    """Whether the docs probably lack the answer."""
    differing_versions: tuple[str, ...] = ()
    missing_words: tuple[str, ...] = ()


def assess(
    shortlist: Callable[[str | None], Shortlist], version: str | None, product: str, fit: Fit, most: int = QUOTABLE
) -> Finding:
    """`shortlist` gives the question's for a version, or for any. `most` is how many candidates are wanted."""
    found = shortlist(version)
    own = judge(found, search.ranked(found, fit, for_all=most > QUOTABLE), product, fit, most)
    if not found.versions.known:
        return own
    if not version:
        is_lacking = own.reason in (Reason.NO_MATCH, Reason.NEVER_MENTIONED)
        differing = () if is_lacking else _differing(shortlist, own.candidates[0], fit)
        return Finding(Reason.VERSION_MATTERS, own.candidates, differing_versions=differing) if differing else own
    of_any = shortlist(None)
    best = search.ranked(of_any, fit)
    covered = found.versions.covered_by(best[0].passage.scope) if best else []
    if not covered or version in covered or (own.candidates and _is_counterpart(own.candidates[0], best[0])):
        return own
    other = judge(of_any, best, product, fit, most)
    if other.reason is Reason.NO_MATCH:
        return own
    return replace(other, reason=Reason.OTHER_VERSION, confidence=None, missing_words=())


def attempt(found: Shortlist, ranked: list[Candidate], product: str, fit: Fit) -> answers.Attempt:
    best = [search.with_unit_shares(found.query, each, fit) for each in ranked[:QUOTABLE]]
    names_product = set(words.words(product)) <= set(words.words(found.query.text))
    quote = quoting.quote(best[0], best, USUAL_QUOTE_WORDS, may_join=True)
    return answers.Attempt(found, best, quote, _missing_names(found.query), names_product)


def judge(found: Shortlist, ranked: list[Candidate], product: str, fit: Fit, most: int = QUOTABLE) -> Finding:
    if not ranked:
        return Finding(Reason.NO_MATCH, [], confidence=0.0, is_gap=True)
    tried = attempt(found, ranked, product, fit)
    best = tried.candidates + [search.with_unit_shares(found.query, each, fit) for each in ranked[QUOTABLE:most]]
    names, names_product = tried.missing_names, tried.names_product
    wanted = {*fit.right.weights, *fit.covered.weights, *fit.on_topic.weights}
    features = {name: float(answers.ALL[name](tried)) for name in wanted}
    covered = fit.covered.of(features)
    confidence, is_gap = covered * fit.right.of(features), covered < fit.gap_below

    # No match makes up for the lack of a flag or a code, or of a name in the very sentence that asks.
    asking = " ".join(filter(words.is_question, words.sentences(found.query.text)))
    needed = any(_IDENTIFIER.fullmatch(name) or words.has_name(asking, name) for name in names)
    needed |= bool(found.query.mentions.unknown)
    finding = Finding(Reason.WEAK_MATCH, best, confidence, is_gap)
    if confidence >= fit.answered_from and not needed:
        return replace(finding, reason=Reason.GOOD_MATCH, is_gap=False)
    if _is_section_asked_for(found, best[0]):
        return replace(finding, reason=Reason.GOOD_MATCH, is_gap=False, confidence=None)
    if not names and _meets_unusual(found, best[0]):
        return replace(finding, is_gap=is_gap and bool(found.query.unknown))
    if fit.on_topic.of(features) < fit.not_found_below and not names_product:
        return replace(finding, reason=Reason.NO_MATCH, is_gap=True, confidence=0.0)
    if names and (is_gap or needed):
        return replace(finding, reason=Reason.NEVER_MENTIONED, is_gap=True, missing_words=tuple(names[:2]))
    return finding


def _is_section_asked_for(found: Shortlist, best: Candidate) -> bool:
    """The question is just a keyword, an operator or a name with a sign, and this is the section of that name. No such
    question was fitted on."""
    is_plain = not found.query.mentions.terms or found.query.unknown
    return not is_plain and bool(found.opens_subject[best.reading.row]) and best.share > _STANDS_OUT


def _meets_unusual(found: Shortlist, best: Candidate) -> bool:
    """Whether it has most of a question of a kind that was not fitted on: for a name, a tag, or in another language."""
    named, is_translated = found.query.mentions, not found.query.edition.is_default
    is_unusual = named.terms or named.subjects or is_translated or found.evidence.unread_share(best.reading)
    return bool(is_unusual) and best.features["word_share"] > _STANDS_OUT


def _differing(shortlist: Callable[[str | None], Shortlist], best: Candidate, fit: Fit) -> tuple[str, ...]:
    """The versions, if they answer differently."""
    cores = {}
    for version in shortlist(None).versions.known:
        own = search.ranked(shortlist(version), fit)
        if own and _is_counterpart(own[0], best):
            lead = search.with_unit_shares(shortlist(version).query, own[0], fit)
            cores[version] = quoting.quote(lead, (), USUAL_QUOTE_WORDS).core
    return tuple(cores)[-_MOST_VERSIONS_NAMED:] if len(set(cores.values())) > 1 else ()


def _is_counterpart(own: Candidate, best: Candidate) -> bool:
    """Whether a version's best passage is on the same matter as the best of all versions, if in other words."""
    return own.passage.heading == best.passage.heading or own.score > best.score - _MUCH_BETTER


def _missing_names(query: Query) -> list[str]:
    """What the question writes as a name, a flag or a code, and the docs never mention. The user's own values, like
    r41, eu-west-1 or config.yml, are none."""
    names = list(query.mentions.unknown)
    for match in _WORD.finditer(query.text):
        written, parts = match[0], terms.content_words(match[0])
        starts_sentence = query.text[: match.start()].rstrip(" ")[-1:] in ("", ".", "?", "!", "\n", ":")
        is_name = written.isalpha() and not (written[1:] if starts_sentence else written).islower()
        if (
            parts
            and parts[-1] in query.unknown
            and not terms.is_unspaced(parts[-1])
            and (is_name or _IDENTIFIER.fullmatch(written))
        ):
            names.append(written)
    return list(dict.fromkeys(names))
