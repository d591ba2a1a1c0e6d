"""What the docs have on a question: the best passages, and how far they can be said to answer it."""

import math
import re
from dataclasses import dataclass

from docs_assistant.inference.encoder import Encoder
from docs_assistant.library import quoting
from docs_assistant.library.candidates import Candidate
from docs_assistant.library.search import Ranking
from docs_assistant.library.versions import Versions
from docs_assistant.records.reasons import Reason
from docs_assistant.text import words

_CANDIDATES = 8
_MUCH_BETTER = 3.0
_SURE = 0.7
_ENOUGH_PASSAGES = 100  # fewer lack most everyday words, so that a missing one says little
_COMPARED_WORDS = 79  # versions answer alike if this much of their quotations agrees
_MOST_VERSIONS_NAMED = 8
_IDENTIFIER = re.compile(r"--[\w-]+|[A-Z]{1,5}\d{3,}|[A-Z\d]+_[A-Z\d_]+")
_MENTION = re.compile(
    r"(?P<before>\b(?:an?|the|my|our|in|into|on|for|from|with|via|using|use) )?"
    r"(?<![\w/.=:~$'-])(?P<word>(?:--)?[^\W\d_][\w-]*+)(?![/=])(?P<dotted>\.\w)?"
)


@dataclass(frozen=True)
class Finding:
    reason: Reason
    candidates: list[Candidate]
    """Best first. They are the closest passages even where none answers."""
    differing_versions: tuple[str, ...] = ()
    missing_words: tuple[str, ...] = ()


def assess(ranking: Ranking, version: str | None, product: str, versions: Versions, encoder: Encoder | None) -> Finding:
    best = ranking.top(version, _CANDIDATES)
    if versions.known and (finding := _version_trouble(ranking, best, version, versions)):
        return finding
    strength = _strength(ranking, best)
    names_product = set(words.words(product)) <= set(words.words(ranking.query.text))
    if not best or (strength <= 0 and not names_product):
        return Finding(Reason.NO_MATCH, best)
    if missing := _unmentioned(ranking, strength, encoder):
        return Finding(Reason.NEVER_MENTIONED, best, missing_words=tuple(missing[:2]))
    return Finding(Reason.GOOD_MATCH if strength >= _SURE else Reason.WEAK_MATCH, best)


def _version_trouble(
    ranking: Ranking, best: list[Candidate], version: str | None, versions: Versions
) -> Finding | None:
    """The answer depends on a version that is unknown, or only other versions have one."""
    of_any_version = ranking.top(None, _CANDIDATES) if version else best
    if _strength(ranking, of_any_version) <= 0:
        return None
    if not version:
        differing = _differing(ranking, of_any_version[0], versions)
        return Finding(Reason.VERSION_MATTERS, best, differing) if differing else None
    if best and _is_counterpart(best[0], of_any_version[0]):
        return None
    covered = versions.covered_by(of_any_version[0].passage.scope)
    return Finding(Reason.OTHER_VERSION, of_any_version) if covered and version not in covered else None


def _differing(ranking: Ranking, best: Candidate, versions: Versions) -> tuple[str, ...]:
    """The versions, if they answer differently."""
    answers = {}
    for version in versions.known:
        own = ranking.top(version, 1)
        if own and _is_counterpart(own[0], best):
            answers[version] = quoting.quote(own, _COMPARED_WORDS).core
    return tuple(answers)[-_MOST_VERSIONS_NAMED:] if len(set(answers.values())) > 1 else ()


def _is_counterpart(own: Candidate, best: Candidate) -> bool:
    """Whether a version's best passage is on the same matter as the best of all versions, if in other words."""
    is_near = own.similarity is not None and best.similarity is not None and own.similarity > best.similarity - 0.1
    return is_near or own.passage.heading == best.passage.heading or own.score > best.score - _MUCH_BETTER


def _unmentioned(ranking: Ranking, strength: float, encoder: Encoder | None) -> list[str]:
    """What the question names and the docs never do. The likelier a word is a name, the stronger the match must be
    for its absence to be overlooked."""
    query, named = ranking.query, []
    for match in _MENTION.finditer(query.text):
        written, parts = match["word"], words.content_words(match["word"])
        if not parts or parts[-1] not in query.unknown or words.is_cjk(parts[-1]):
            continue
        if _IDENTIFIER.fullmatch(written):
            needed = math.inf
        elif not written.isalpha() or (match["dotted"] and written.islower()):
            continue  # a value of the user's own, like r41, eu-west-1 or config.yml
        elif not written[1:].islower() or (written[0].isupper() and not _starts_sentence(query.text, match)):
            needed = 4.5
        elif ranking.passage_count < _ENOUGH_PASSAGES:
            needed = _SURE if match["before"] else 0.0
        else:
            is_rare = encoder and not any(map(encoder.knows, (parts[-1], words.stem(parts[-1]))))
            needed = 1.2 + (0.9 if match["before"] else 0.0) + (0.7 if is_rare else 0.0)
        if strength < needed:
            named.append(written)
    return list(dict.fromkeys(named))


def _starts_sentence(text: str, match: re.Match[str]) -> bool:
    return text[: match.start("word")].rstrip(" ")[-1:] in ("", ".", "?", "!", "\n", ":")


def _strength(ranking: Ranking, best: list[Candidate]) -> float:
    """How well the docs match. Up to 0 they are about something else, and from `_SURE` they probably answer."""
    if not best:
        return -math.inf
    coverage = max(each.coverage for each in best[:3])
    unknown = ranking.query.missing / max(ranking.query.missing + len(ranking.query.terms), 1)
    if best[0].similarity is None:
        return (coverage - 0.25 * unknown - 0.2) / 0.2
    return (max(each.similarity or 0 for each in best[:3]) + 0.3 * coverage - 0.1 * unknown - 0.435) / 0.1
