"""Word lists that both understanding a message and searching memory go by."""

from docs_assistant.text import words

OTHER_WORDS_FOR = {
    "name": "called",
    "role": "job title position work occupation living",
    "team": "role job department work group",
    "employer": "company work",
    "location": "live based city located",
    "os": "operating system platform",
    "editor": "ide",
    "timezone": "time zone",
}
"""How people ask for each topic."""

TALKING_TERMS = frozenset(
    words.terms(
        "say said tell told give gave suggest recommend mention show advise answer explain ask discuss talk cover chat "
        "spoke go went over decide settle agree earlier before previously previous last time remind repeat recall "
        "remember recap question conversation advice reply suggestion discussion session ago thing "
        "first command leave off"
    )
)
"""Words about a conversation, as opposed to its subject."""
