"""How a turn can end. The reason is the one thing that is decided; its status and its kind follow from it."""

from enum import Enum, StrEnum, auto
from typing import Self


class Status(StrEnum):
    """`last_status`."""

    ANSWERED = auto()
    UNCERTAIN = auto()
    NOT_FOUND = auto()
    NEEDS_VERSION = auto()
    NOTED = auto()
    TRUNCATED = auto()
    FAILED = auto()
    INTERRUPTED = auto()


class Kind(Enum):
    """What sort of turn it was, which settles what memory keeps of it."""

    ADVICE = auto()
    """The message and the reply are remembered."""
    ACKNOWLEDGEMENT = auto()
    """Only the message is: the reply adds nothing."""
    RECALL = auto()
    """The reply repeats what is stored, so it is not remembered again. The message is only if it states a fact."""
    COMMAND = auto()
    """Both are remembered, but no fact is learned from a tool's arguments."""
    FORGETTING = auto()
    """Nothing is."""


class Reason(StrEnum):
    """`last_reason`. The codes are stored, and docs/reasons.md says what each means."""

    status: Status
    kind: Kind

    def __new__(cls, code: str, status: Status, kind: Kind) -> Self:
        member = str.__new__(cls, code)
        member._value_, member.status, member.kind = code, status, kind
        return member

    # From the docs
    GOOD_MATCH = "good_match", Status.ANSWERED, Kind.ADVICE
    WEAK_MATCH = "weak_match", Status.UNCERTAIN, Kind.ADVICE
    NEVER_MENTIONED = "never_mentioned", Status.UNCERTAIN, Kind.ADVICE
    OTHER_VERSION = "other_version", Status.UNCERTAIN, Kind.ADVICE
    STILL_READING = "still_reading", Status.UNCERTAIN, Kind.ADVICE
    STILL_FETCHING = "still_fetching", Status.UNCERTAIN, Kind.ADVICE
    NO_MATCH = "no_match", Status.NOT_FOUND, Kind.ADVICE
    TWO_PRODUCTS = "two_products", Status.ANSWERED, Kind.ADVICE
    CHANGES = "changes", Status.ANSWERED, Kind.ADVICE
    NO_CHANGES = "no_changes", Status.NOT_FOUND, Kind.ADVICE
    NOT_COMPARED = "not_compared", Status.UNCERTAIN, Kind.ACKNOWLEDGEMENT

    # From the team
    VERIFIED = "verified", Status.ANSWERED, Kind.ADVICE
    VERIFIED_STALE = "verified_stale", Status.UNCERTAIN, Kind.ADVICE
    FEEDBACK_NOTED = "feedback_noted", Status.NOTED, Kind.ACKNOWLEDGEMENT
    NOTHING_TO_JUDGE = "nothing_to_judge", Status.NOTED, Kind.ACKNOWLEDGEMENT

    # Going on from the last answer
    CONTINUED = "continued", Status.ANSWERED, Kind.ADVICE
    NEXT_BEST = "next_best", Status.UNCERTAIN, Kind.ADVICE
    NOTHING_MORE = "nothing_more", Status.NOT_FOUND, Kind.ACKNOWLEDGEMENT

    # The user's version
    VERSION_MATTERS = "version_matters", Status.NEEDS_VERSION, Kind.ADVICE
    VERSION_NOT_COVERED = "version_not_covered", Status.NEEDS_VERSION, Kind.ADVICE
    VERSION_AWAITED = "version_awaited", Status.NEEDS_VERSION, Kind.ACKNOWLEDGEMENT
    VERSION_UNSURE = "version_unsure", Status.NEEDS_VERSION, Kind.ACKNOWLEDGEMENT
    VERSION_SAVED = "version_saved", Status.NOTED, Kind.ACKNOWLEDGEMENT
    VERSION_RECALLED = "version_recalled", Status.ANSWERED, Kind.RECALL
    NO_VERSION_SAVED = "no_version_saved", Status.NEEDS_VERSION, Kind.RECALL
    NEWEST_VERSION = "newest_version", Status.ANSWERED, Kind.RECALL
    NO_VERSIONS = "no_versions", Status.NOT_FOUND, Kind.RECALL

    # From memory
    FACT_RECALLED = "fact_recalled", Status.ANSWERED, Kind.RECALL
    CONVERSATION_RECALLED = "conversation_recalled", Status.ANSWERED, Kind.RECALL
    NOTE_RECALLED = "note_recalled", Status.ANSWERED, Kind.RECALL
    DIGEST = "digest", Status.ANSWERED, Kind.RECALL
    UNSURE_RECALL = "unsure_recall", Status.UNCERTAIN, Kind.RECALL
    NEAR_MISS = "near_miss", Status.UNCERTAIN, Kind.RECALL
    ANSWER_OUTDATED = "answer_outdated", Status.ANSWERED, Kind.RECALL
    NOT_REMEMBERED = "not_remembered", Status.NOT_FOUND, Kind.RECALL
    NEVER_TOLD = "never_told", Status.NOT_FOUND, Kind.RECALL

    # Messages that ask nothing
    STATEMENT = "statement", Status.NOTED, Kind.ACKNOWLEDGEMENT
    STATEMENT_NOT_KEPT = "statement_not_kept", Status.NOTED, Kind.ACKNOWLEDGEMENT
    PRIVATE = "private", Status.NOTED, Kind.ACKNOWLEDGEMENT
    SMALL_TALK = "small_talk", Status.NOTED, Kind.ACKNOWLEDGEMENT
    FACT_SAVED = "fact_saved", Status.NOTED, Kind.ACKNOWLEDGEMENT
    FACT_REFUSED = "fact_refused", Status.NOTED, Kind.ACKNOWLEDGEMENT
    FORGOTTEN = "forgotten", Status.NOTED, Kind.FORGETTING
    FORGET_UNSURE = "forget_unsure", Status.UNCERTAIN, Kind.FORGETTING
    NOT_FORGOTTEN = "not_forgotten", Status.NOTED, Kind.FORGETTING
    NOTHING_TO_FORGET = "nothing_to_forget", Status.NOTED, Kind.FORGETTING
    NO_LASTING_MEMORY = "no_lasting_memory", Status.NOTED, Kind.FORGETTING
    VERSION_IS_STATE = "version_is_state", Status.NOTED, Kind.ACKNOWLEDGEMENT

    # A chat model's own words
    CITED = "cited", Status.ANSWERED, Kind.ADVICE
    UNCITED = "uncited", Status.ANSWERED, Kind.ADVICE
    UNGROUNDED = "ungrounded", Status.UNCERTAIN, Kind.ADVICE
    UNCLEAR = "unclear", Status.UNCERTAIN, Kind.ADVICE
    OFF_TOPIC = "off_topic", Status.NOT_FOUND, Kind.ADVICE
    PARTLY_DECLINED = "partly_declined", Status.UNCERTAIN, Kind.ADVICE
    DECLINED = "declined", Status.NOT_FOUND, Kind.ADVICE
    FROM_MEMORY = "from_memory", Status.ANSWERED, Kind.RECALL
    MODEL_REPLY = "model_reply", Status.ANSWERED, Kind.ADVICE

    # The journal's and the tutor's commands
    COMMAND_DONE = "command_done", Status.ANSWERED, Kind.COMMAND
    COMMAND_SHOWN = "command_shown", Status.ANSWERED, Kind.RECALL
    COMMANDS_LISTED = "commands_listed", Status.ANSWERED, Kind.ACKNOWLEDGEMENT
    COMMAND_REFUSED = "command_refused", Status.FAILED, Kind.RECALL

    # No whole reply
    CUT_SHORT = "cut_short", Status.TRUNCATED, Kind.ADVICE
    ERROR = "error", Status.FAILED, Kind.ADVICE
    UNFINISHED = "unfinished", Status.INTERRUPTED, Kind.ADVICE
