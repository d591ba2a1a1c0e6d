"""`Collection`: all the docs that one command uses, and their ranking on one scale.

A passage's chance of holding the answer is its set's chance of being meant, times its own chance within that set.
"""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from docs_assistant.errors import AssistantError, InputError
from docs_assistant.inference import ranking, weights
from docs_assistant.library import symbols, terms
from docs_assistant.library.indexes.upkeep import Patience
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.library.retrieval.candidates import Candidate
from docs_assistant.library.scoring import choosing
from docs_assistant.library.scoring.finding import Finding
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.notices import notice_once
from docs_assistant.records.answer import Citation
from docs_assistant.records.reasons import Reason
from docs_assistant.settings import DEFAULT_EMBEDDINGS
from docs_assistant.text.gist import gist
from docs_assistant.text.masking import without_masks
from docs_assistant.text.product_names import name_pattern, without_longer_names
from docs_assistant.text.strings import listed
from docs_assistant.text.version_numbers import NUMBER

LEANING = 8
"""How many times as likely a set is for being one that the user works with. No labelled
question has a past, so this is set by hand."""
_MOST_SEARCHED = 3
_WORTH_SEARCHING = 1 / 100
"""Of the likeliest set's chance, at a glance."""
_MOST_TERMS = 48
_ANSWERING = (Reason.GOOD_MATCH, Reason.VERSION_MATTERS)
_TOGETHER = re.compile(rf"(?i)(?: v?{NUMBER})?,? (?:and|or) (?:(?:in|with|for|on) )?")


@dataclass(frozen=True)
class Asker:
    """What is known of whoever asks."""

    state: Mapping[str, Any] = field(default_factory=dict)
    """With their saved versions."""
    leanings: Mapping[str, float] = field(default_factory=dict)
    """How many times as likely each set is, by its name, for other reasons than those."""
    message: str = ""
    """All that they said, which may name a product where the question does not."""

    def version_of(self, library: Library) -> str | None:
        return library.versions.resolve(library.saved_version(self.state) or "")

    def leaning_to(self, library: Library) -> float:
        return self.leanings.get(library.name, LEANING if library.saved_version(self.state) else 1)


@dataclass(frozen=True)
class Pick:
    library: Library
    chance: float
    is_asked_beside: bool = False
    """Whether the question is about it and another product at once."""


class Collection:
    """Its calls block."""

    def __init__(self, libraries: Sequence[Library], on_refresh: Callable[[], None] = lambda: None) -> None:
        self.every = list(libraries)
        self.usable = self.every
        """Without those that failed at the last refresh."""
        self.trial_fit: choosing.Fit | None = None
        """Set by the trainer, in place of the shipped weights."""
        self._on_refresh = on_refresh

    def __iter__(self) -> Iterator[Library]:
        return iter(self.usable)

    @property
    def has_several(self) -> bool:
        return len(self.every) > 1

    def refresh(self, question: str = "") -> None:
        """One set's trouble does not keep the others from answering, unless the question is about that one."""
        self._on_refresh()
        patience, failures = Patience(), {}
        named = list(self._mentions(question))
        for library in dict.fromkeys([*named, *self.every]):
            try:
                library.refresh(question, patience)
            except AssistantError as error:
                failures[library] = error
        if all(each in failures for each in named or self.every):
            raise next(iter(failures.values()))
        for library, failure in failures.items():
            notice_once(f"Leaving out {library.name}. {failure}")
        self.usable = [each for each in self.every if each not in failures]

    def get(self, name: str) -> Library | None:
        exact = next((each for each in self if each.name.lower() == name.lower()), None)
        return exact or next((each for each in self if each.is_called(name)), None)

    def checked(self, name: str) -> Library:
        if library := self.get(name):
            return library
        raise InputError(f"There are no docs called {name[:60]!r} here. Use {listed([e.name for e in self], 'or')}.")

    def of(self, passage: Passage) -> Library:
        return self.checked(passage.docs)

    def cite(self, passage: Passage) -> Citation:
        return self.of(passage).cite(passage)

    def named_in(self, text: str) -> list[Library]:
        """In order of mention."""
        return [each for each in self._mentions(text) if each in self.usable]

    def covering(self, typed_version: str, question: str) -> "Collection":
        """Those that have this version, of any that the question names. If none does, the first says why."""
        meant = self.named_in(question) or self.usable
        if not (fitting := [each for each in meant if each.versions.resolve(typed_version)]):
            next((each for each in meant if each.versions), meant[0]).checked_version(typed_version)
        return Collection(fitting)

    def holding(self, page: str, likeliest: Sequence[Library] = ()) -> tuple[Library, str]:
        """The set that has a page of this name, or else the likeliest; and the name. As in a citation, the set's own
        name may stand before it."""
        if (of_set := re.fullmatch(r"\[(.+?)\] *(.+)", page)) and (named := self.get(of_set[1])):
            return named, of_set[2]
        in_order = list(dict.fromkeys([*likeliest, *self]))
        return next((each for each in in_order if len(in_order) == 1 or each.has_page(page)), in_order[0]), page

    def contains(self, text: str) -> bool:
        return any(each.contains(text) for each in self if not self.has_several or each.has_index)

    def by_leanings(self, asker: Asker) -> list[Pick]:
        """For a message with nothing to look up. Likeliest first, and only those named if any is."""
        libraries = self.named_in(asker.message) or self.usable
        return picks_by({each: math.log(asker.leaning_to(each)) for each in libraries})

    def choose(self, question: Question, asker: Asker) -> list[Pick]:
        """The few sets that may be meant, likeliest first."""
        if len(self.usable) == 1:
            return [Pick(self.usable[0], 1.0)]

        def finding(library: Library) -> Finding:
            return library.consult(question, asker.version_of(library))

        first, *others = picks = self._chosen(question, asker, lambda each: finding(each).candidates)[0]
        # A leaning must not hold a question to docs that lack the answer. A name does.
        if others and not self.named_in(f"{question.text} {asker.message}") and finding(first.library).is_gap:
            able = [each for each in others if finding(each.library).reason in _ANSWERING]
            return picks_by({each.library: math.log(each.chance) for each in able}) or picks
        return picks

    def search(self, text: str, asker: Asker, count: int) -> list[Candidate]:
        """With several sets, a score is the logarithm of the passage's chance among them all."""
        if len(self.usable) == 1:
            return self.usable[0].search(text, asker.version_of(self.usable[0]), count)
        best_of = cache(lambda each: each.search(text, asker.version_of(each), max(count, choosing.NEAREST)))
        picks, others = self._chosen(Question(text), asker, best_of)
        found: list[Candidate] = []
        for pick in (*picks, *others):
            if pick in picks or len(found) < count:
                for each in best_of(pick.library):
                    chance = max(pick.chance * each.share, 1e-30)
                    found.append(replace(each, share=chance, score=math.log(chance)))
        return sorted(found, key=lambda each: -each.score)[:count]

    def glance(self, question: Question, message: str = "") -> tuple[list[weights.Features], bool]:
        """Each set's features, and whether those of meaning are among them."""
        text = without_masks(gist(f"{question.text} {question.context}".strip()))
        naming = question.text if self.named_in(question.text) else gist(message or question.text)
        names = (symbols.term(each) for each in text.rstrip("?").split() if _is_telling(each))
        asked = list(dict.fromkeys([*terms.of(text), *names]))[:_MOST_TERMS]
        wanted = {*asked, *(term for each in self.named_in(naming) for term in terms.of(each.name))}
        encoder = self.usable[0].embeddings.encoder()
        vector = encoder.embed_query(text) if encoder and text else None
        glances = [each.glance(wanted, vector) for each in self]
        return choosing.glance_features(asked, naming, glances), all(each.nearest is not None for each in glances)

    def close(self) -> None:
        for each in self.every:
            each.close()

    def _mentions(self, text: str) -> dict[Library, re.Match[str]]:
        """Each set's first, in order."""
        names = [each.name for each in self.every]
        found = {
            each: re.search(name_pattern(each.name), without_longer_names(text, each.name, names))
            for each in self.every
        }
        return dict(sorted(((each, at) for each, at in found.items() if at), key=lambda pair: pair[1].start()))

    def _named_together(self, text: str) -> list[Library]:
        """The two of "in acme and in zenith"."""
        for (one, first), (other, second) in pairwise(self._mentions(text).items()):
            if _TOGETHER.fullmatch(text[first.end() : second.start()]) and {one, other} <= {*self}:
                return [one, other]
        return []

    def _chosen(
        self, question: Question, asker: Asker, best_of: Callable[[Library], list[Candidate]]
    ) -> tuple[list[Pick], list[Pick]]:
        """And the others, in order. `best_of` searches one set."""
        if both := self._named_together(question.text):
            return [Pick(each, 1 / 2, is_asked_beside=True) for each in both], []
        rows, has_meaning = self.glance(question, asker.message)
        fit = self.trial_fit or choosing.load(DEFAULT_EMBEDDINGS if has_meaning else weights.KEYWORDS)
        features = dict(zip(self, rows, strict=True))

        def score(fitted: Mapping[str, float], library: Library, further: weights.Features) -> float:
            return weights.weighted_sum(fitted, {**features[library], **further}) + math.log(asker.leaning_to(library))

        every = picks_by({each: score(fit.glance, each, {}) for each in self})
        picks = worth_searching(every)
        others = every[len(picks) :]
        if len(picks) == 1:
            return picks, others
        found = {each.library: own for each in picks if (own := best_of(each.library))}
        # One set may be searched by keyword where the others are not, and its scores then compare with nothing.
        if found and all(("meaning" in own[0].features) == has_meaning for own in found.values()):
            close = {each: score(fit.close, each, choosing.close_features(own)) for each, own in found.items()}
            picks = picks_by(close, sum(each.chance for each in picks))
        return picks, others


def _is_telling(piece: str) -> bool:
    """An operator, a flag or a name with a sign. A keyword could be any sentence's "while"."""
    return symbols.is_operator(piece.strip("`")) or symbols.is_signed(piece)


def picks_by(scores: Mapping[Library, float], total: float = 1.0) -> list[Pick]:
    chances = total * ranking.softmax(np.array(list(scores.values())))
    return sorted(map(Pick, scores, chances.tolist()), key=lambda each: -each.chance)


def worth_searching(picks: list[Pick]) -> list[Pick]:
    return [each for each in picks[:_MOST_SEARCHED] if each.chance >= _WORTH_SEARCHING * picks[0].chance]
