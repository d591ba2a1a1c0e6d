"""The stop words of a search through earlier conversations."""

from docs_assistant.text import words

TALKING_TERMS = frozenset(
    words.terms(
        "say said tell told give gave suggest recommend mention show advise answer explain ask discuss talk cover chat "
        "spoke go went over decide settle agree earlier before previously previous last time remind repeat recall "
        "remember recap question conversation advice reply suggestion discussion session ago thing "
        "first command leave off"
    )
)
"""Words about a conversation, as opposed to its subject."""
