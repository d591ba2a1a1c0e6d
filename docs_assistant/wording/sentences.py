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
    Reason.TWO_PRODUCTS: "Two products answer that.",
    Reason.CHANGES: "From {product} {compared[0]} to {compared[1]}:",
    Reason.NO_CHANGES: "The docs show no such change from {product} {compared[0]} to {compared[1]}.",
    Reason.WEAK_MATCH: "This comes closest:",
    Reason.STILL_READING: "I am still reading the docs, so ask again soon. The closest so far:",
    Reason.STILL_FETCHING: "The docs for {asked} have not been fetched yet. The closest so far:",
    Reason.CONTINUED: "",
    Reason.NEXT_BEST: "This comes next:",
    Reason.NOTHING_MORE: "I have nothing more on that. Try other words, or `docs-assistant search`.",
    Reason.FEEDBACK_NOTED: "Thanks. I have noted that the answer was right.",
    Reason.NOTHING_TO_JUDGE: "My last reply was no answer from the docs, so there is nothing to report.",
    Reason.NEVER_MENTIONED: "The docs never mention {missing}. Closest:",
    Reason.NO_MATCH: "I found nothing on that in the {product} docs.",
    Reason.VERSION_MATTERS: _WHICH_VERSION,
    Reason.VERSION_AWAITED: _WHICH_VERSION,
    Reason.VERSION_SAVED: "Noted: you run {versions}.",
    Reason.VERSION_UNSURE: "Do you mean that you run {product} {offered}? Say yes, and I will keep that.",
    Reason.NEWEST_VERSION: "The newest version in the {product} docs is {asked}.",
    Reason.VERSION_RECALLED: "You told me that you run {versions}.",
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
    "nearest_docs": "Noted: you run {product} {asked}, so I will answer from the docs for {versions}.",
    "all_changes": "`docs-assistant changes --from {compared[0]} --to {compared[1]}` lists all changes in {product}.",
    # Around a quotation; the version notes go by their kind
    "for_versions": "For {product} {versions}:",
    "for_versions_after_lead": "{lead}, for {product} {versions}:",
    "added_later": "This was added in {product} {versions}, which is newer than your {version}.",
    "removed": "This was removed in {product} {versions}, and you run {version}.",
    "only_newer": "The docs have this only for {product} {versions}, newer than your {version}:",
    "only_other": "The docs have this only for {product} {versions}, not your {version}:",
    "too_long": "The example there is too long to quote whole.",
    "source": "Source:",
    "either_product": "Two products come close.",
    "guide": "Guide: {heading}",
    "more_changes": "`docs-assistant changes` lists {count} more.",
    "other_products": "{count} more",
    "nothing_read_yet": "I am still reading the docs, and have found nothing so far. Ask again soon.",
    # Around a verified answer
    "verified_word": "Verified",
    "cut_verified": "… `docs-assistant answers list` has the rest.",
    "stale": "This verified answer is stale, as {because}:",
    "passage_gone": "its passage in {page} is gone",
    "docs_now": "The docs now say:",
    "closest_now": "The closest in the docs now:",
    "verified_once": "The stale answer was verified",
    "written_for": "Its source is written for {versions}.",
    "nothing_now": "The docs now have nothing on that.",
    "model_adds": "The model adds:",
    # After any reply
    "reported": "Reported. Your question is now shared with the team, without your name.",
    "reported_with_comment": "Reported. Your question and comment are now shared with the team, without your name.",
    "comment_withheld": "Your comment is not, as it has contact details.",
    "reported_privately": "Noted, but not shared: the question is private or has pasted text.",
    "setup": "I looked for that because you told me on {on}: “{said}”.",
    "version_now": "I have changed your saved version from {then} to {now}.",
    "further_versions": "I have also saved that you run {versions}.",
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
    "similar": "A similar question has a verified answer: “{question}”",
    "verify_hint": "To give the team the right answer: `{source} N` for a source, or `{text}`.",
    "verify_stated": "That is kept for you alone. To make it the team's answer: `{text}`.",
    "verify_own": "To give the team the right answer: `{source} PAGE:LINE`, or `{text}`.",
    "stale_hint": "`docs-assistant answers confirm {id}` keeps it, and `answers remove {id}` drops it.",
    "gone_hint": "`docs-assistant answers add` replaces it, and `answers remove {id}` drops it.",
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
    "shared_note": "The team's note “{title}” ({by} on {on}):",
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
