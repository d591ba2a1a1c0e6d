"""Passages that seem to hold a word of the question, and hold another name: `C++` for `C`, `save!` for `save`."""

import re
from collections.abc import Sequence

from docs_assistant.library import symbols
from docs_assistant.library.questions.query import Query
from docs_assistant.library.retrieval.candidates import Reading

_BEFORE, _AFTER = r"(?<![\w@$#.:&*%!\\-])", r"(?![\w+#*-]|[!?]`)"
_PLAIN_WORD = re.compile(rf"{_BEFORE}[A-Za-z]\w*{_AFTER}")
_WRITTEN_AS_NAME = re.compile(rf"(?:(?<=[a-z,] )(?=[A-Z])|(?<=`)){_PLAIN_WORD.pattern}")
_SIGNS = "@$#.:&*%!\\_+?"
_MOST_NAMES = 8


def rows_of(query: Query, readings: Sequence[Reading]) -> set[int]:
    """Only where another of the passages has the word as it was asked."""
    signed = {symbols.spelling(each).strip(_SIGNS) for each in symbols.signed(query.text) if each[-1] != "?"}
    asked = {word.lower() for word in _PLAIN_WORD.findall(query.text)} - signed
    written = ((each.row, each.passage.name or each.passage.heading.rpartition(" > ")[2]) for each in readings)
    titles = {row: symbols.spelling(title) for row, title in written if " " not in title}
    with_section = asked.intersection(titles.values())
    rows = {row for row, title in titles.items() if title not in asked and title.strip(_SIGNS) in with_section}
    texts = {each.row: f"{each.passage.heading} {each.text}" for each in readings}
    names = dict.fromkeys([*query.mentions.subjects, *_WRITTEN_AS_NAME.findall(query.text)])
    for name in [each for each in names if each.lower() in asked and not symbols.is_keyword(each)][:_MOST_NAMES]:
        with_sign = re.compile(rf"(?<!\w)(?:{symbols.SIGN_BEFORE}{name}\b|{name}(?:\+\+|#|[!?]`))")
        others = {row for row, text in texts.items() if name in text and with_sign.search(text)}
        if others:
            as_asked = {row for row, text in texts.items() if re.search(f"{_BEFORE}{name}{_AFTER}", text)}
            rows |= others - as_asked if as_asked else set()
    return rows
