"""The stretch of time that a query names: "last week", "in May 2024", "3 days ago"."""

import math
import re
from datetime import datetime, timedelta
from typing import NamedTuple

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_COUNTS = {"a": 1, "one": 1, "two": 2, "couple of": 2, "three": 3, "few": 3, "four": 4, "five": 5, "six": 6}

_COUNT = rf"(?:a )?(\d{{1,3}}|{'|'.join(_COUNTS)})"
_UNIT = "(day|week|month|year)s?"
_MONTH = "(?P<month>" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + ")"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_YEAR = r"(?:,? ?(?P<year>(?:19|20)\d\d))"
_DATES = [
    re.compile(rf"\b{pattern}\b")
    for pattern in (
        r"(?P<year>(?:19|20)\d\d)-(?P<month>[01]\d)-(?P<day>[0-3]\d)",
        rf"{_DAY} (?:of )?{_MONTH}{_YEAR}?",
        rf"{_MONTH} {_DAY}{_YEAR}?",
        rf"{_MONTH}{_YEAR}",
        rf"(?:in|during|last|of|since) {_MONTH}",
        rf"(?:in|during|of){_YEAR}",
    )
]


class Period(NamedTuple):
    start: float
    end: float
    rest: str
    """The query without the words that named the time."""
    is_relative: bool
    """Counted back from now, which nearly always means the time of the conversation itself."""


def find(query: str, now: float, last_said: float = math.inf) -> Period | None:
    """Days and weeks are the user's local ones. A month without a year is the last such up to `last_said`."""
    text = query.lower()
    today = datetime.fromtimestamp(now).replace(hour=0, minute=0, second=0, microsecond=0)
    latest = datetime.fromtimestamp(min(max(last_said, 0), now))
    for is_relative, found in ((False, _dated(text, latest)), (True, _relative(text, today))):
        if found:
            match, start, end = found
            return Period(start.timestamp(), end.timestamp(), text.replace(match[0], " "), is_relative)
    return None


def _relative(text: str, today: datetime) -> tuple[re.Match[str], datetime, datetime] | None:
    def days(first: float, last: float) -> tuple[datetime, datetime]:
        return today - timedelta(first), today - timedelta(last - 1)

    if match := re.search(r"\b(?:today|this (?:morning|afternoon|evening))\b", text):
        return match, *days(0, 0)
    if match := re.search(r"\b(the day before )?(?:yesterday|last night)\b", text):
        return match, *(days(2, 2) if match[1] else days(1, 1))
    if match := re.search(rf"\b{_COUNT} {_UNIT} ago\b", text):
        unit = _UNIT_DAYS[match[2]]
        middle, slack = unit * (_COUNTS.get(match[1]) or int(match[1])), unit // 2 + 2 * (match[1] == "few")
        return match, *days(min(middle + slack, 18_000), min(middle - slack, 18_000))
    if match := re.search(rf"\b(?:the (?:last|past)|past|last(?= {_COUNT} ))(?: {_COUNT})? {_UNIT}\b", text):
        count = _COUNTS.get(match[2] or "a") or int(match[2])
        return match, *days(min(count * _UNIT_DAYS[match[3]], 18_000), 0)
    if match := re.search(r"\b(this|last) (week|month|year)\b", text):
        elapsed = {"week": today.weekday(), "month": today.day - 1, "year": today.timetuple().tm_yday - 1}[match[2]]
        if match[1] == "this":
            return match, *days(elapsed, 0)
        return match, *days(elapsed + _UNIT_DAYS[match[2]] + (match[2] == "month"), elapsed + 1)
    if match := re.search(rf"\b(?:on|last) ({'|'.join(_WEEKDAYS)})\b", text):
        back = (today.weekday() - _WEEKDAYS.index(match[1])) % 7 or 7
        return match, *days(back, back)
    return None


def _dated(text: str, latest: datetime) -> tuple[re.Match[str], datetime, datetime] | None:
    match = next(filter(None, (pattern.search(text) for pattern in _DATES)), None)
    if not match:
        return None
    year, name, day = (match.groupdict().get(part) for part in ("year", "month", "day"))
    try:
        if not name:
            return match, datetime(int(year or 0), 1, 1), datetime(int(year or 0) + 1, 1, 1)
        month = int(name) if name.isdecimal() else [each[:3] for each in _MONTHS].index(name[:3]) + 1
        start = datetime(int(year) if year else latest.year - (month > latest.month), month, int(day or 1))
    except ValueError:
        return None
    return match, start, start + timedelta(1) if day else (start + timedelta(31)).replace(day=1)
