"""Whether a change touches a topic, or what the user has asked about."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from docs_assistant.library.changes.records import Change
from docs_assistant.library.changes.version_editions import CODE_SPAN, trail
from docs_assistant.text import words

T = TypeVar("T")

_ABOUT_CHANGES = frozenset(words.terms("change new version flag option command setting default use"))
_MOST_QUESTIONS = 50
_FEWEST_SHARED = 2
NAMED, RELATED, UNRELATED = range(3)


def on_topic(topic: str, product: str, described: list[tuple[T, str]]) -> list[T]:
    """Those whose text has all of the topic's words. A flag must stand there as it is, and "a or b" is either."""
    choices = [each for part in topic.replace(",", " or ").split(" or ") for each in part.split(" and ")]
    choices = [each for each in choices if _subject_terms(each, product)]
    if not choices:
        return [each for each, _ in described]
    return [each for each, text in described if any(_has_topic(text, choice, product) for choice in choices)]


def description(change: Change) -> str:
    """A guide's or a changelog's title says nothing of one change in it."""
    passage = change.before or change.passage
    heading = trail(passage)[-1] if passage.is_history else passage.heading
    return " ".join([change.what, change.name, change.detail, heading])


class Interests:
    """The user's earlier questions, newest first."""

    def __init__(self, asked: Sequence[str], product: str) -> None:
        self._product = product
        self._questions = [
            (each, _subject_terms(each, product) - _ABOUT_CHANGES, _joined(each)) for each in asked[:_MOST_QUESTIONS]
        ]

    def in_change(self, change: Change) -> int:
        """`NAMED` if a question names it or its successor, `RELATED` if one names its command or shares its words."""
        if not self._questions:
            return UNRELATED
        command, _, flag = change.name.rpartition(" ") if " --" in change.name else ("", "", change.name)
        successors = CODE_SPAN.findall(change.detail) if change.before and change.what != "default" else []
        if any(self._names(each) for each in (flag, *successors[:1])):
            return NAMED
        is_related = self._names(command) or self.in_text(f"{change.name} {change.detail}")
        return RELATED if is_related else UNRELATED

    def in_text(self, text: str) -> bool:
        """Whether it has most of a question's words."""
        own = set(words.terms(text)) if self._questions else set()
        return any(len(terms & own) >= max(_FEWEST_SHARED, len(terms) / 2) for _, terms, _ in self._questions)

    def _names(self, name: str) -> bool:
        """In any form: `--dry-run` by "a dry run", and `rollback` by "roll back"."""
        parts = _subject_terms(name.replace("-", " ").replace("_", " ").replace(".", " "), self._product)
        return any(
            (name.startswith("--") and words.has_name(text, name)) or (parts and parts <= terms | joined)
            for text, terms, joined in self._questions
        )


def _subject_terms(text: str, product: str) -> set[str]:
    return {each for each in words.terms(text) if not each.isdigit()} - set(words.terms(product))


def _joined(text: str) -> set[str]:
    """Each two words as one. The first may be inflected, as in "rolling back"."""
    pairs = list(pairwise(words.words(text)))
    return {words.stem(start + second) for first, second in pairs for start in (first, words.stem(first))}


def _has_topic(text: str, topic: str, product: str) -> bool:
    if not all(words.has_name(text, each) for each in topic.split() if each.startswith("--")):
        return False
    own = set(words.terms(text))
    wanted = _subject_terms(topic, product)
    is_one_word = len(topic.split()) <= 2 and bool(_joined(topic) & own)
    return wanted <= own | _joined(text) or is_one_word
