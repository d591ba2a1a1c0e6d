"""What the network tells apart. training/talk/README.md defines each, and a change here needs a new fit."""

from enum import IntEnum, auto


class _Numbered(IntEnum):
    """Counted from 0, as the network's outputs are."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count


class Label(_Numbered):
    """Of a part of a message."""

    DOCS = auto()
    FOLLOW = auto()
    MORE = auto()
    EXAMPLE = auto()
    PICK = auto()
    WRONG = auto()
    SELF = auto()
    PROFILE = auto()
    PAST = auto()
    DIGEST = auto()
    MYVER = auto()
    NEWEST = auto()
    FACT = auto()
    FIX = auto()
    END = auto()
    VER = auto()
    PRIVATE = auto()
    OTHER = auto()
    ASIDE = auto()
    KEEP = auto()
    FORGET = auto()
    DROP = auto()
    YES = auto()
    NO = auto()
    DUNNO = auto()
    CHAT = auto()


ASKING = (Label.DOCS, Label.FOLLOW, Label.SELF, Label.PROFILE, Label.PAST, Label.DIGEST, Label.MYVER, Label.NEWEST)
LASTING = (Label.FACT, Label.FIX, Label.END)
STATING = (*LASTING, Label.VER, Label.PRIVATE, Label.OTHER, Label.ASIDE)


class Mark(_Numbered):
    """Of a few words within a part."""

    NONE = auto()
    V = auto()
    OLD = auto()
    OWN = auto()
    FOR = auto()
    MY = auto()
    IN = auto()


class Bearing(_Numbered):
    """How a fact stands to a question, or to a request to forget."""

    APART = auto()
    NEAR = auto()
    MEANT = auto()


class Effect(_Numbered):
    """What a statement does to an earlier one."""

    NONE = auto()
    REPEATS = auto()
    REPLACES = auto()


TOPICS = tuple(
    """name role team employer manager people location timezone hours experience style hobby language framework editor
    shell terminal os hardware browser packages testing tracker service project repo branch vcs ci cloud region cluster
    environment database storage queue containers registry iac monitoring auth secrets network schedule process scale
    misc last version all talk""".split()  # noqa: SIM905
)
