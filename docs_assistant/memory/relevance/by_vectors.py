"""Features of the second pass that compare the shortlist's stored vectors. Only the query was embedded for them."""

import re

import numpy as np

from docs_assistant.inference.ranking import normalized
from docs_assistant.memory.relevance.shortlist import Shortlist
from docs_assistant.memory.relevance.timeline import REACH, Column, Features, Timeline
from docs_assistant.text import words


def features(found: Shortlist) -> Features:
    return _whole_query(found) | _query_words(found) | _among_messages(found)


def _whole_query(found: Shortlist) -> Features:
    line, vectors, query = found.line, found.distinct, found.distinct_query
    with_before = vectors.T + line.neighbour(vectors.T, -1)
    with_both = with_before + line.neighbour(vectors.T, 1)
    # What ridge regression on the shortlist leaves of the query: the directions in which few messages lean.
    explained = np.linalg.solve(vectors @ vectors.T + np.eye(line.size, dtype=np.float32), vectors @ query) @ vectors
    return {
        **_in_context("distinct_meaning", vectors @ query, line),
        **_in_context("rare_meaning", vectors @ normalized(query - explained), line),
        "meaning_with_before": normalized(with_before.T) @ query,
        "meaning_with_neighbours": normalized(with_both.T) @ query,
    }


def _in_context(name: str, values: Column, line: Timeline) -> Features:
    return {
        name: values,
        f"{name}_before": line.neighbour(values, -1),
        f"{name}_after": line.neighbour(values, 1),
        f"{name}_two_before": line.neighbour(values, -2),
        f"{name}_two_after": line.neighbour(values, 2),
        f"{name}_of_question_before": line.question_before(values),
        f"best_{name}_in_conversation": line.best_in_conversation(values),
    }


def _query_words(found: Shortlist) -> Features:
    """Each term of the subject by itself, so that a synonym can stand in for the one that a message lacks."""
    evidence = found.evidence
    likeness = _term_vectors(found) @ found.distinct.T
    return {
        "term_meaning": evidence.share(likeness),
        "best_term_meaning": likeness.max(axis=0),
        "missing_term_meaning": evidence.share(likeness * ~evidence.holds),
        "term_meaning_nearby": evidence.share(found.line.best_within(likeness, REACH)),
        "best_token_meaning": (found.tokens @ found.distinct.T).max(axis=0, initial=0),
    }


def _term_vectors(found: Shortlist) -> Column:
    """The sum of the tokens that spell each term in the query."""
    assert found.evidence.meaning
    subject, ends = found.search.subject, np.array(found.evidence.meaning.query.ends)
    vectors = np.zeros((len(subject), len(found.query)), np.float32)
    for word in re.finditer(r"\w+", found.search.text):
        for term in set(words.terms(word[0])).intersection(subject):
            vectors[subject.index(term)] += found.tokens[(ends > word.start()) & (ends <= word.end())].sum(axis=0)
    return normalized(vectors)


def _among_messages(found: Shortlist) -> Features:
    """Likeness to the other likely answers, and to the messages around."""
    line, vectors = found.line, found.distinct

    def like_neighbour(step: int) -> Column:
        return np.asarray((vectors.T * line.neighbour(vectors.T, step)).sum(axis=0))

    return {
        "like_other_candidates": vectors @ (found.chances @ vectors) - found.chances * vectors.any(axis=1),
        "like_all_candidates": found.vectors @ normalized(found.common),
        "like_before": like_neighbour(-1),
        "like_after": like_neighbour(1),
        "like_two_before": like_neighbour(-2),
    }
