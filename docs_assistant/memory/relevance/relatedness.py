"""Which of a shortlist's candidates have to do with the query at all. Even an unrelated query has a best match."""

import numpy as np

from docs_assistant.inference.weights.recall import Columns, Gate, chances
from docs_assistant.memory.relevance.shortlist import Shortlist
from docs_assistant.memory.relevance.timeline import Features, Flags


def admitted(found: Shortlist, gate: Gate) -> Flags:
    """A message with every term of the subject is always found. Once anything is, one term in or beside it will do."""
    columns = features(found, gate.memory_sizes)
    if not has_all_words(found) and gate.anything.of(highest(columns)) < gate.anything_from:
        return np.zeros(len(found.candidates), bool)
    return np.asarray(has_a_word(found) | (has_evidence(found) & (chances(gate.episode, columns) >= gate.episode_from)))


def has_evidence(found: Shortlist) -> Flags:
    """Without an encoder, nothing speaks for a conversation that holds none of the terms."""
    conversations = found.line.conversation[found.candidates]
    return np.asarray(found.evidence.mentions[:, conversations].any(axis=0) | bool(found.evidence.meaning))


def has_all_words(found: Shortlist) -> bool:
    return bool(found.evidence.holds.all(axis=0).any())


def has_a_word(found: Shortlist) -> Flags:
    return np.asarray(_terms_beside(found)[:, found.candidates].any(axis=0))


def features(found: Shortlist, memory_sizes: tuple[int, int]) -> Features:
    evidence, line, beside = found.evidence, found.line, _terms_beside(found)
    of_query = {
        "memory_size": np.log(np.clip(found.search.timeline.size, *memory_sizes)),
        "shortness": 1 / len(found.search.subject),
        "known_share": evidence.share(evidence.is_known),
        "names_speaker": bool(found.search.speakers),
    }
    columns = {name: np.full(line.size, value) for name, value in of_query.items()} | {
        "word_share": evidence.share(evidence.holds),
        "word_share_beside": evidence.share(beside),
        "word_share_in_conversation": evidence.share(evidence.mentions[:, line.conversation] > 0),
    }
    if evidence.meaning:
        meaning_beside = line.best_within(found.similarity, 1)
        columns |= {
            "meaning": found.similarity,
            "meaning_beside": meaning_beside,
            "meaning_against_best": meaning_beside - meaning_beside[found.candidates].max(),
            "distinct_meaning_beside": line.best_within(found.distinct @ found.distinct_query, 1),
        }
    return found.of_candidates(columns)


def highest(columns: Columns) -> dict[str, float]:
    """What the shortlist as a whole is judged by."""
    return {name: float(column.max()) for name, column in columns.items()}


def _terms_beside(found: Shortlist) -> Flags:
    """A term that only a summary holds, as a chat model's may, counts for all of that conversation."""
    evidence = found.evidence
    is_in_no_message = ~evidence.holds.any(axis=1, keepdims=True)
    is_in_conversation = evidence.mentions[:, found.line.conversation] > 0
    return np.asarray(found.line.best_within(evidence.holds, 1) | (is_in_no_message & is_in_conversation))
