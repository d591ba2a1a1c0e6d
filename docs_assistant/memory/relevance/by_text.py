"""Features of the second pass that read the shortlisted messages."""

import math
import re
from collections.abc import Callable, Iterable
from itertools import pairwise, takewhile

import numpy as np

from docs_assistant.memory.relevance.evidence import rarities
from docs_assistant.memory.relevance.first_pass import ASKS_WHEN
from docs_assistant.memory.relevance.shortlist import Sentence, Shortlist
from docs_assistant.memory.relevance.timeline import REACH, Column, Features
from docs_assistant.text import words

_FIRST_PERSON = re.compile(r"(?i)\b(?:i|my|me|we|our)\b")
_SECOND_PERSON = re.compile(r"(?i)\byour?\b")
_NAME = re.compile(r'(?<=[a-z] )[A-Z][a-z]+|"[A-Z]')
_DIGIT = re.compile(r"\d")
_TIME = re.compile(r"(?i)\d|\b(?:day|week|weekend|month|year)s?\b")
_ASKS_NAME = re.compile(r"(?i)^\W*(?:who|where|which)\b|\bnames?\b")
_SHARED_LETTERS = 4


def features(found: Shortlist) -> Features:
    return _standing(found) | _sentence_matches(found) | _partial_matches(found) | _wording(found) | _news(found)


def _standing(found: Shortlist) -> Features:
    """Where a message stands, and what the first pass thought of the messages around it."""
    line, evidence = found.line, found.evidence
    mentions = np.maximum(evidence.mentions[:, line.conversation], 1)
    return {
        "turn": np.log1p(line.turns),
        "follows_ending_question": line.neighbour(line.traits["ends_asking"], -1),
        "length_before": line.neighbour(line.log_length, -1),
        "length_after": line.neighbour(line.log_length, 1),
        "chance_of_conversation": line.sum_in_conversation(found.chances),
        "word_share": evidence.share(evidence.holds),
        "words_two_after": line.neighbour(evidence.words, 2),
        "words_rare_in_conversation": evidence.weighed(evidence.holds / mentions),
    }


def _sentence_matches(found: Shortlist) -> Features:
    """In what kind of sentence the query's terms stand."""
    evidence, line = found.evidence, found.line
    worth = dict(zip(found.search.subject, (evidence.rarity * evidence.scale).tolist(), strict=True))
    pairs = set(pairwise(words.terms(found.search.text)))
    matching = [[each for each in own if not worth.keys().isdisjoint(each.terms)] for own in found.sentences]

    def held(sentences: Iterable[Sentence]) -> float:
        terms = {term for each in sentences for term in each.terms}
        return sum(value for term, value in worth.items() if term in terms)

    def held_where(is_wanted: Callable[[Sentence], object]) -> Column:
        return np.array([held(filter(is_wanted, own)) for own in matching])

    about_you = held_where(lambda each: _SECOND_PERSON.search(each.text))
    phrases = np.array([len(pairs & {pair for each in own for pair in pairwise(each.terms)}) for own in matching])
    return {
        "words_in_one_sentence": np.array([max((held([each]) for each in own), default=0) for own in matching]),
        "words_stated": held_where(lambda each: not words.is_question(each.text)),
        "words_asked_before": line.neighbour(held_where(lambda each: words.is_question(each.text)), -1),
        "words_in_first_person": held_where(lambda each: _FIRST_PERSON.search(each.text)),
        "words_in_second_person": about_you,
        "words_in_second_person_before": line.neighbour(about_you, -1),
        "phrases": phrases,
        "phrases_before": line.neighbour(phrases, -1),
    }


def _partial_matches(found: Shortlist) -> Features:
    """Terms that start alike: the stems of "injury" and "injured" differ."""
    alike = np.zeros(found.evidence.holds.shape, np.float32)
    for row, asked in enumerate(found.search.subject):
        for term in [each for each in found.rarity if each.startswith(asked[:_SHARED_LETTERS])]:
            overlap = sum(takewhile(bool, map(str.__eq__, term, asked))) / max(len(term), len(asked))
            np.maximum(alike[row], [overlap * (term in each) for each in found.terms], out=alike[row])
    rarity = rarities(alike) * alike.any(axis=1)
    rarity /= np.sqrt(rarity.sum() or 1)
    return {"partial_words": rarity @ alike, "partial_words_nearby": rarity @ found.line.best_within(alike, REACH)}


def _wording(found: Shortlist) -> Features:
    """Whether a message holds the kind of thing that is asked for."""

    def count(pattern: re.Pattern[str]) -> Column:
        return np.asarray(np.log1p([len(pattern.findall(text)) for text in found.texts]))

    query, names, second_person = found.search.query, count(_NAME), count(_SECOND_PERSON)
    return {
        "first_person": count(_FIRST_PERSON),
        "second_person": second_person,
        "second_person_after": found.line.neighbour(second_person, 1),
        "digits": count(_DIGIT) > 0,
        "names": names,
        "names_for_who": names * bool(_ASKS_NAME.search(query)),
        "amount_of_time_for_when": count(_TIME) > 0 if ASKS_WHEN.match(query) else np.zeros(found.line.size),
    }


def _news(found: Shortlist) -> Features:
    """A message that brings something up says more than one that takes it up."""
    terms, line = found.terms, found.line
    places = np.arange(1, line.size + 1)
    padded = [set(), *terms]
    before, after = ([padded[at] for at in line.neighbour(places, step)] for step in (-1, 1))
    brought_up = [own - earlier for own, earlier in zip(terms, before, strict=True)]
    taken_up = [new & later for new, later in zip(brought_up, after, strict=True)]

    def rarity(sets: list[set[str]]) -> Column:
        return np.asarray(np.log1p([math.fsum(found.rarity[term] for term in each) for each in sets]))

    return {"brought_up": rarity(brought_up), "taken_up": rarity(taken_up)}
