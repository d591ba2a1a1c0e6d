"""Every sentence of our own, and the lengths that replies are held to."""

from docs_assistant.records.reasons import Reason

MAX_REPLY_WORDS = 79
MAX_SCREEN_WORDS = 200
HEADING_WORDS = 12
QUESTION_WORDS = 24
OPENING_WORDS = 12
LISTED_WORDS = 11

_WHICH_VERSION = "Which {product} version do you run? The answer differs between {choices}."
SENTENCES: dict[str, str] = {
    # Whole replies, and the leads of quotations, by reason
    Reason.GOOD_MATCH: "",
    Reason.OTHER_VERSION: "",
    Reason.WEAK_MATCH: "This comes closest:",
    Reason.STILL_READING: "I am still reading the docs, so ask again soon. The closest so far:",
    Reason.CONTINUED: "",
    Reason.NEXT_BEST: "This comes next:",
    Reason.NOTHING_MORE: "I have nothing more on that. Try other words, or `docs-assistant search`.",
    Reason.NEVER_MENTIONED: "The docs never mention {missing}. Closest:",
    Reason.NO_MATCH: "I found nothing on that in the {product} docs.",
    Reason.VERSION_MATTERS: _WHICH_VERSION,
    Reason.VERSION_AWAITED: _WHICH_VERSION,
    Reason.VERSION_SAVED: "Noted: you run {product} {version}.",
    Reason.VERSION_UNSURE: "Do you mean that you run {product} {offered}? Say yes, and I will keep that.",
    Reason.NEWEST_VERSION: "The newest version in the {product} docs is {newest}.",
    Reason.VERSION_RECALLED: "You told me that you run {product} {version}.",
    Reason.NO_VERSION_SAVED: "I don't know which {product} version you run. Tell me, and I will keep it.",
    Reason.NO_VERSIONS: "The {product} docs do not tell versions apart, so I keep none for you.",
    Reason.VERSION_IS_STATE: "Your version is state: `docs-assistant state unset user:{slug}_version` removes it.",
    Reason.NOT_REMEMBERED: "I found nothing about that in our earlier conversations.",
    Reason.NEVER_TOLD: "You have not told me that, and the docs do not say.",
    Reason.STATEMENT: "Noted.",
    Reason.STATEMENT_NOT_KEPT: "Noted, for this session.",
    Reason.SMALL_TALK: "Ask me anything about {product}.",
    Reason.FACT_SAVED: "I will remember that.",
    Reason.PRIVATE: "That sounds private, so I leave it out of memory. Say “remember that …” to have it kept.",
    Reason.FORGOTTEN: "",
    Reason.FORGET_UNSURE: "",
    Reason.NOTHING_TO_FORGET: "",
    Reason.NOT_FORGOTTEN: "All right, nothing is forgotten.",
    Reason.NO_LASTING_MEMORY: (
        "Memory does not last in this run. `docs-assistant memory forget` reaches what is stored."
    ),
    # Around a quotation; the version notes go by their kind
    "for_versions": "For {product} {versions}:",
    "for_versions_after_lead": "{lead}, for {product} {versions}:",
    "added_later": "This was added in {product} {versions}, which is newer than your {version}.",
    "removed": "This was removed in {product} {versions}, and you run {version}.",
    "only_newer": "The docs have this only for {product} {versions}, newer than your {version}:",
    "only_other": "The docs have this only for {product} {versions}, not your {version}:",
    "too_long": "The example there is too long to quote whole.",
    "source": "Source:",
    "nothing_read_yet": "I am still reading the docs, and have found nothing so far. Ask again soon.",
    # After any reply
    "setup": "I looked for that because you told me on {on}: “{said}”.",
    "version_now": "I have changed your saved version from {then} to {now}.",
    "forgot": "Forgotten: {what}.",
    "forgotten_in_full": "Forgetting “{said}”.",
    "also_blanked": "That text is also blanked in your stored sessions.",
    "forgot_nothing": (
        "I found nothing like that in memory. `docs-assistant memory list` and `state show` list what I keep."
    ),
    "own_version": "your {product} version",
    "everything": "everything that I remember of you",
    "confirm_one": "Shall I forget {what}? Say yes or no.",
    "confirm_several": "Which shall I forget? Give numbers, or say yes for all, or no.",
    # Only in the text view
    "closest": "These come closest:",
    "seems_missing": "The docs may not cover this. These come closest:",
    "also": "Also:",
    "sources": "Sources:",
    "not_cited": "The reply cites nothing. The closest in the docs:",
    "only_for": "for {versions}",
    "opening_one": "`docs-assistant show N` opens one in full.",
    # From memory; the causes of an outdated answer go by their kind
    "fact": "You told me {when}: “{said}”.",
    "perhaps": "Perhaps you mean this.",
    "told_on": "on {on}",
    "told_here": "earlier in this session",
    "near_miss": "You have not told me that.",
    "nearest": "The nearest thing that you told me, {when}, may be about something else: “{said}”.",
    "nearest_unquoted": "The nearest thing that you told me, {when}, may be about something else.",
    "note": "Your journal note “{title}”, of {on}:",
    "digest": "We went over these, the latest first:",
    "further": "And {count} more.",
    "on_date": "On {on}",
    "in_this_session": "Earlier in this session",
    "asked": "{when} you asked: “{said}”",
    "said": "{when} you said: “{said}”",
    "answered": "I answered:",
    "outdated": "My answer of {on} is out of date: {because}. The docs now say:",
    "version_changed": "you ran {then} then, and run {now} now",
    "unknown_version": "an unknown version",
    "page_changed": "{page} has changed since",
    "page_gone": "{page} is gone",
    "not_looked_up": "Ask the question again to see.",
}


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
