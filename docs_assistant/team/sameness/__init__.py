"""Whether a question is a known one in other words."""

from docs_assistant.team.sameness.matching import Known, Match, closest, vector_of

__all__ = ["Known", "Match", "closest", "vector_of"]
