"""Marks in the docs' wording, and in a question's, that features of both passages and units look for."""

import re

FLAG = re.compile(r"(?<![\w-])--\w|[A-Z]{2,}_[A-Z]")
POINTS_ELSEWHERE = re.compile(
    r"(?i)\b(?:see|refer to|check out|read (?:more|up)|below|this (?:guide|page|section|document))\b"
)
ASKS_AMOUNT = re.compile(r"(?i)\bhow (?:many|much|long|often|big|large)|\bdefault|\blimit|\bmax|\bmin")
