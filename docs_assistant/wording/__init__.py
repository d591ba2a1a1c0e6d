"""From an `Answer` to the words of a reply. No decision rests on them, so any sentence here may be reworded."""

from docs_assistant.wording.besides import asides, forgotten_in_full
from docs_assistant.wording.changes import change_label, guide_label
from docs_assistant.wording.places import place
from docs_assistant.wording.quotations import named_source, source_lines, words_around_quotation
from docs_assistant.wording.replies import docs_now, render, screen, why_outdated
from docs_assistant.wording.sentences import MAX_REPLY_WORDS, MAX_SCREEN_WORDS, SENTENCES
from docs_assistant.wording.verified import in_full as verified_in_full
from docs_assistant.wording.verified import next_steps, stale_part, why_stale

__all__ = [
    "MAX_REPLY_WORDS",
    "MAX_SCREEN_WORDS",
    "SENTENCES",
    "asides",
    "change_label",
    "docs_now",
    "forgotten_in_full",
    "guide_label",
    "named_source",
    "next_steps",
    "place",
    "render",
    "screen",
    "source_lines",
    "stale_part",
    "verified_in_full",
    "why_outdated",
    "why_stale",
    "words_around_quotation",
]
