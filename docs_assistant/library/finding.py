"""What the docs have to say on a question: how sure that is, for which version, and in which words."""

import math
import re
from dataclasses import dataclass, field
from typing import Literal

from docs_assistant.inference.encoder import Encoder
from docs_assistant.library import quoting
from docs_assistant.library.search import Hit, Ranking
from docs_assistant.library.versions import VersionMarkers, Versions
from docs_assistant.text import version_numbers, words
from docs_assistant.text.strings import listed

Verdict = Literal["answered", "uncertain", "not_found", "needs_version"]

MAX_WORDS = 79
_PASSAGES = 8
_MUCH_BETTER = 3.0
_ELSEWHERE = "The docs have this only for"
_SURE = 0.7
_ENOUGH_PASSAGES = 100  # fewer lack most everyday words, so that a missing one says little
_IDENTIFIER = re.compile(r"--[\w-]+|[A-Z]{1,5}\d{3,}|[A-Z\d]+_[A-Z\d_]+")
_MENTION = re.compile(
    r"(?P<before>\b(?:an?|the|my|our|in|into|on|for|from|with|via|using|use) )?"
    r"(?<![\w/.=:~$'-])(?P<word>(?:--)?[^\W\d_][\w-]*+)(?![/=])(?P<dotted>\.\w)?"
)


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    hits: list[Hit]
    answer: str
    """A reply made of the docs' own words, with its source, in at most `MAX_WORDS` words."""
    quoted: list[tuple[str, int, str]] = field(default_factory=list)
    """The page, line and heading of what it quotes."""


@dataclass(frozen=True)
class Judge:
    product: str
    versions: Versions
    encoder: Encoder | None

    def finding(self, ranking: Ranking, version: str | None, max_words: int = MAX_WORDS) -> Finding:
        hits = ranking.top(version, _PASSAGES)
        if self.versions.known:
            overall = ranking.top(None, _PASSAGES) if version else hits
            is_relevant = bool(overall) and _strength(ranking, overall) > 0
            if is_relevant and not version and (differing := self._differing(ranking, overall)):
                question = f"Which {self.product} version do you run? The answer differs between {listed(differing)}."
                return Finding("needs_version", hits, question)
            if is_relevant and version and not (hits and _is_counterpart(hits[0], overall[0])):
                covered = self.versions.covered_by(overall[0].passage.scope)
                if covered and version not in covered:
                    age = "newer than" if version_numbers.is_before(version, covered[0]) else "not"
                    lead = f"{_ELSEWHERE} {self.product} {listed(covered[:3])}, {age} your {version}:"
                    return self._quoted("uncertain", overall, lead, max_words)
        strength = _strength(ranking, hits)
        names_product = set(words.words(self.product)) <= set(words.words(ranking.query.text))
        if not hits or (strength <= 0 and not names_product):
            return Finding("not_found", hits, f"I found nothing on that in the {self.product} docs.")
        if missing := self._unmentioned(ranking, strength):
            lead = f"The docs never mention {listed([f'“{word}”' for word in missing[:2]], 'or')}. The closest passage:"
            return self._quoted("uncertain", hits, lead, max_words, version)
        if strength < _SURE:
            return self._quoted(
                "uncertain", hits, "The docs may not cover this. The closest passage:", max_words, version
            )
        return self._quoted("answered", hits, "", max_words, version)

    def _differing(self, ranking: Ranking, overall: list[Hit]) -> list[str]:
        """The versions, if they answer differently."""
        answers = {}
        for version in self.versions.known:
            hits = ranking.top(version, 1)
            if hits and _is_counterpart(hits[0], overall[0]):
                answers[version] = quoting.quote(hits, MAX_WORDS).core
        return list(answers)[-8:] if len(set(answers.values())) > 1 else []

    def _quoted(
        self, verdict: Verdict, hits: list[Hit], lead: str, max_words: int, version: str | None = None
    ) -> Finding:
        passage = hits[0].passage
        closing = len(f"Source: {passage.page}:1, 2".split())
        note = "" if lead.startswith(_ELSEWHERE) else self._version_note(hits[0], passage.text, version)
        quote = quoting.quote(hits, max_words - closing - len(f"{lead} {note}".split()))
        opening = f"{lead} {self._version_note(hits[0], quote.text, version, longest=note)}".strip()
        opening = opening.replace(": For ", ", for ")
        source = f"Source: {passage.page}:{', '.join(str(line) for _, line in quote.sources)}"
        quoted = [(each.page, line, each.heading) for each, line in quote.sources]
        rest = [hit for hit in hits if all(hit.passage is not each for each, _ in quote.sources)]
        used = [hit for each, _ in quote.sources for hit in hits if hit.passage is each]
        return Finding(verdict, used + rest, "\n\n".join(filter(None, (opening, quote.text, source))), quoted)

    def _version_note(self, hit: Hit, text: str, version: str | None, longest: str | None = None) -> str:
        marks = VersionMarkers(self.product)
        since, until = hit.passage.since or marks.since(text), hit.passage.until or marks.until(text)
        covered = self.versions.covered_by(hit.passage.scope)
        note = ""
        if version and since and version_numbers.is_before(version, since):
            note = f"This was added in {self.product} {since}, which is newer than your {version}."
        elif version and until and version_numbers.has_reached(version, until):
            note = f"This was removed in {self.product} {until}, and you run {version}."
        elif version and marks.paragraph_scope(text) == version and longest is not None:
            return ""  # the quotation opens with the version itself
        elif version:
            note = f"For {self.product} {version}:"
        elif covered:
            note = f"For {self.product} {listed(covered[:3])}:" if len(covered) < len(self.versions.known) else ""
        return note if longest is None or len(note.split()) <= len(longest.split()) else longest

    def _unmentioned(self, ranking: Ranking, strength: float) -> list[str]:
        """What the question names and the docs never do. The likelier a word is a name, the better the match may be."""
        query, named = ranking.query, []
        for match in _MENTION.finditer(query.text):
            written, parts = match["word"], words.content_words(match["word"])
            if not parts or parts[-1] not in query.unknown or words.is_cjk(parts[-1]):
                continue
            if _IDENTIFIER.fullmatch(written):
                tolerated = math.inf
            elif not written.isalpha() or (match["dotted"] and written.islower()):
                continue  # a value of the user's own, like r41, eu-west-1 or config.yml
            elif not written[1:].islower() or (written[0].isupper() and not _starts_sentence(query.text, match)):
                tolerated = 4.5
            elif ranking.passages < _ENOUGH_PASSAGES:
                tolerated = _SURE * bool(match["before"])
            else:
                is_rare = self.encoder and not any(map(self.encoder.knows, (parts[-1], words.stem(parts[-1]))))
                tolerated = 1.2 + 0.9 * bool(match["before"]) + 0.7 * bool(is_rare)
            if strength < tolerated:
                named.append(written)
        return list(dict.fromkeys(named))


def _is_counterpart(own: Hit, best: Hit) -> bool:
    """Whether a version's best passage is on the same matter as the best of all versions, if in other words."""
    is_near = own.similarity is not None and best.similarity is not None and own.similarity > best.similarity - 0.1
    return is_near or own.passage.heading == best.passage.heading or own.score > best.score - _MUCH_BETTER


def _starts_sentence(text: str, match: re.Match[str]) -> bool:
    return text[: match.start("word")].rstrip(" ")[-1:] in ("", ".", "?", "!", "\n", ":")


def _strength(ranking: Ranking, hits: list[Hit]) -> float:
    """How well the docs match. Up to 0 they are about something else, and from `_SURE` they probably answer."""
    if not hits:
        return -math.inf
    coverage = max(hit.coverage for hit in hits[:3])
    unknown = ranking.query.missing / max(ranking.query.missing + len(ranking.query.terms), 1)
    if hits[0].similarity is None:
        return (coverage - 0.25 * unknown - 0.2) / 0.2
    return (max(hit.similarity or 0 for hit in hits[:3]) + 0.3 * coverage - 0.1 * unknown - 0.435) / 0.1
