"""From lines to paragraphs, list items and code."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from docs_assistant.library.readers.document import ENTRY_LEVEL, Block
from docs_assistant.library.readers.pdf.headings import Bookmark, Heading, with_headings
from docs_assistant.library.readers.pdf.lines import Line, Page

_BULLET = re.compile("^(?:[•◦▪▫■●○‣∙·\uf0a7\uf0b7] ?|[*–-] )")
_ITEM_NUMBER = re.compile(r"\d{1,2}[.)] ")
_SPAN = re.compile(r"([(“‘”’]*)(.*?)([.,;:)”’]*)")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]{2}")
_STRAIGHT_QUOTES = str.maketrans("’“”", '\'""')  # typesetters curl them, and shells do not take them so
_MOST_TERM_WORDS = 5
_MOST_COLUMNS = 200


def blocks_of(pages: list[Page], outline: list[Bookmark]) -> list[Block]:
    """Each page opens with a heading, if only one without words, so that no passage runs on from the page before."""
    lines = [line for page in pages for line in page]
    typesetting = _Typesetting(lines)
    blocks = []
    for number, page in enumerate(with_headings(pages, outline), 1):
        own = [Block("heading", number, "", level=ENTRY_LEVEL)] if page and isinstance(page[0], Line) else []
        for is_text, run in groupby(page, lambda each: isinstance(each, Line)):
            parts = list(run)
            own += [Block("heading", number, each.text, each.level) for each in parts if isinstance(each, Heading)]
            own += typesetting.blocks([each for each in parts if isinstance(each, Line)], number) if is_text else []
        blocks += [block._replace(anchor=f"page={number}") for block in own]
    return blocks


class _Typesetting:
    """What is usual in one document, and what follows from it for a run of lines."""

    def __init__(self, lines: list[Line]) -> None:
        steps = Counter(round(_step(*pair), 1) for pair in pairwise(lines) if 0.9 < _step(*pair) < 2.5)
        self._spacing = max(steps, key=steps.__getitem__, default=1.2) if steps.total() > 10 else 1.3
        self._words = {word.text.strip(".,;:()").lower() for line in lines for word in line.words}
        self._has_code_font = not all(line.is_monospaced for line in lines)

    def blocks(self, lines: list[Line], page: int) -> Iterator[Block]:
        runs = [[lines[0]]]
        for line in lines[1:]:
            if self._continues(runs[-1], line):
                runs[-1].append(line)
            else:
                runs.append([line])
        for run in runs:
            if self._is_code(run[0]) and all(map(self._is_code, run)):
                yield Block("code", page, _code(run))
            elif self._is_code(run[0]) and self._is_term(*run[:2]):
                yield Block("text", page, f"`{run[0].text.rstrip(':')}`: {self._prose(run[1:])}")
            else:
                text = _BULLET.sub("- ", self._prose(run))
                yield Block("text", page, text, level=int(text.startswith("- ")))

    def _is_code(self, line: Line) -> bool:
        return self._has_code_font and line.is_monospaced and not line.text.startswith("•")

    def _is_term(self, line: Line, below: Line) -> bool:
        """An option or a name on a line of its own, with what it means set in under it."""
        is_set_in = below.left > line.left + line.size / 2 and 0 < _step(line, below) <= self._spacing * 2
        return is_set_in and len(line.words) <= _MOST_TERM_WORDS and not self._is_code(below) and line.text[0] != "$"

    def _continues(self, run: list[Line], line: Line) -> bool:
        last, step = run[-1], _step(run[-1], line)
        is_near = 0 < step <= self._spacing * 1.2
        if self._is_code(run[0]) and self._is_code(last) and (len(run) == 1 or self._is_code(run[1])):
            if len(run) == 1 and self._is_term(last, line):
                return True
            return self._is_code(line) and 0 < step <= self._spacing * 2.3
        if _BULLET.match(line.text) or (_ITEM_NUMBER.match(line.text) and not last.text[-1:].islower()):
            return False
        if self._is_code(line):  # a sentence may end in a name that fills its last line
            return is_near and line.text.endswith((".", ",")) and not last.text.endswith((":", "."))
        if last.text.endswith((".", ":", "?", "!")):
            is_short = last.right < max(run[0].right, line.right) - 8 * last.size
            return is_near and not is_short and not (len(run) > 1 and line.left > last.left + last.size)
        is_next_column = step < 0 and line.text[:1].islower()
        return (is_near or is_next_column) and abs(line.size - last.size) < 1.5

    def _prose(self, lines: list[Line]) -> str:
        words: list[tuple[str, bool]] = []
        for line in lines:
            own = [(word.text, word.is_monospaced and self._has_code_font) for word in line.words]
            if words and (whole := self._mended(words[-1][0], own[0][0], is_code=words[-1][1])):
                own[0] = whole, words.pop()[1]
            words += own
        runs = ((is_code, " ".join(text for text, _ in run)) for is_code, run in groupby(words, lambda each: each[1]))
        return " ".join(_code_spans(text) if is_code else text for is_code, text in runs)

    def _mended(self, start: str, end: str, *, is_code: bool) -> str:
        """A word that a line break cut in two. Its hyphen stays if it is the word's own."""
        if _UNSPACED.fullmatch(start[-1:] + end[:1]):
            return start + end
        if not re.search(r"\w-$", start):
            return ""
        has_own_hyphen = (start + end).strip(".,;:()").lower() in self._words or "-" in start[:-1] + end
        is_one_word = end[:1].islower() or (start.isupper() and end.isupper())
        return start[:-1] + end if is_one_word and not (is_code or has_own_hyphen) else start + end


def _step(line: Line, below: Line) -> float:
    """From one baseline to the next, in font sizes."""
    return (below.baseline - line.baseline) / max(line.size, below.size, 1)


def _code_spans(text: str) -> str:
    """One for each of a list of names."""
    return " ".join(map(_code_span, re.split("(?<=,) ", text) if "(" not in text[1:] else [text]))


def _code_span(text: str) -> str:
    """Without the sentence's punctuation."""
    before, code, after = match.groups() if (match := _SPAN.fullmatch(text)) else ("", text, "")
    while after[:1] == ")" and code.count("(") > code.count(")"):
        code, after = code + ")", after[1:]
    return f"{before}`{code}`{after}" if any(map(str.isalnum, code)) and "`" not in code else text


def _code(lines: list[Line]) -> str:
    """Indentation and blank lines are not in the file, only the places where words stand."""
    longest = max((word for line in lines for word in line.words), key=lambda word: len(word.text))
    width = max((longest.right - longest.left) / max(len(longest.text), 1), 1)
    margin = min(line.left for line in lines)
    rows = []
    for above, line in zip([lines[0], *lines], lines, strict=False):
        row = " " * min(round((line.left - margin) / width), _MOST_COLUMNS) + line.words[0].text
        for before, word in pairwise(line.words):
            row += " " * min(max(round((word.left - before.right) / width), 1), _MOST_COLUMNS) + word.text
        rows += ["", row] if _step(above, line) > 1.9 else [row]
    return "\n".join(rows).translate(_STRAIGHT_QUOTES)
