"""The features that order a shortlist's candidates."""

from docs_assistant.memory.relevance import by_text, by_vectors, first_pass
from docs_assistant.memory.relevance.shortlist import Shortlist
from docs_assistant.memory.relevance.timeline import Features


def features(found: Shortlist) -> Features:
    columns = first_pass.features(found.evidence) | by_text.features(found)
    if found.evidence.meaning:
        columns |= by_vectors.features(found)
    return found.of_candidates(columns)
