"""The facts that a message states, outright or within a question."""

import re
from collections.abc import Iterator

from docs_assistant.records.statement import LIKELY, POSSIBLE, Statement
from docs_assistant.understanding import syntax
from docs_assistant.understanding.interpretation import Situation
from docs_assistant.understanding.labels import ASKING, LASTING, Label, Mark
from docs_assistant.understanding.reading import Segment, Span
from docs_assistant.understanding.syntax import EDGES

_MOST_FACT_WORDS = 30


def lasting(
    message: str, segments: list[Segment], situation: Situation, *, may_be_private: bool
) -> Iterator[Statement]:
    """`may_be_private` says so of any part of the message, since a fact within a question may be kept as all of it."""
    for each in segments:
        if each.chance(*LASTING) >= LIKELY and (not _points_back(each) or situation.follows_fact):
            if (stated := statement(each)).value or stated.only_ends or stated.is_change:
                yield stated
        elif each.chance(*ASKING) >= LIKELY and not re.match(r"(?i)if\b", each.text):
            for span in each.marked(Mark.IN)[:1]:
                if span.chance >= LIKELY:
                    yield _in_question(message, span, may_be_private=may_be_private)


def statement(segment: Segment) -> Statement:
    return Statement(
        text=re.sub(r"^(?:and|but) |,? (?:and|but|so)$", "", segment.text.strip(EDGES).rstrip(".!")),
        topic=segment.topic,
        value=next((each.text for each in segment.marked(Mark.V)), ""),
        is_change=segment.chance(Label.FIX, Label.END) >= LIKELY,
        ends=next((each.text for each in segment.marked(Mark.OLD)), ""),
        only_ends=segment.label is Label.END,
        points_back=_points_back(segment),
        is_private=segment.chance(Label.PRIVATE) >= POSSIBLE or syntax.looks_private(segment.text),
    )


def _points_back(segment: Segment) -> bool:
    """One that names the old value says by that what it is about."""
    return segment.topic == "last" and not segment.marked(Mark.OLD)


def _in_question(message: str, span: Span, *, may_be_private: bool) -> Statement:
    """ "Our Drone pipeline" can stand alone. A name that is only said elsewhere to be the user's cannot."""
    owned = re.match(r"(?i)(?:my|our) (.+ .+)", span.text)
    text = span.text if owned else message.rstrip(".")
    is_private = syntax.looks_private(text) or may_be_private
    is_too_long = len(text.split()) > _MOST_FACT_WORDS
    is_in_doubt = not owned and re.fullmatch(r"(?i)(?:am|are|was|were|do|did|have) (?:i|we)\b[^.?!]*\??", text)
    return Statement(
        "" if is_too_long or is_in_doubt else text,
        span.topic,
        owned[1] if owned else span.text,
        is_private=is_private,
    )
