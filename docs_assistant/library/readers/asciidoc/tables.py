"""The cells of a table, in rows. A row may take one line or many, and only the number of columns ends it."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from docs_assistant.library.readers.asciidoc.attributes import BlockAttributes
from docs_assistant.library.readers.asciidoc.source import Line

_MOST_COLUMNS = 100
_SPECIFIER = re.compile(  # what may stand before a cell's bar, as in `2.3+^a|`
    r"(?:^|(?<=\s))(?:(?P<columns>\d{1,2})?(?:\.(?P<rows>\d{1,3}))?(?P<how>[+*]))?[<^>]?(?:\.[<^>])?[adehlmsv]?$"
)


@dataclass
class Cell:
    lines: list[Line] = field(default_factory=list)
    columns: int = 1
    rows: int = 1


def has_head(lines: list[Line], attributes: BlockAttributes) -> bool:
    """It is declared, or else implied by a first line with a blank one under it."""
    is_implied = len(lines) > 2 and bool(lines[0].text) and not lines[1].text
    return "header" in attributes.options or (is_implied and "noheader" not in attributes.options)


def rows(delimiter: str, lines: list[Line], attributes: BlockAttributes) -> Iterator[list[Cell]]:
    """Each has a cell for every column, which is empty where another one reaches into it."""
    form = attributes.named.get("format") or {",": "csv", ":": "dsv"}.get(delimiter[0], "psv")
    separator = attributes.named.get("separator") or {"csv": ",", "dsv": ":", "tsv": "\t"}.get(form, delimiter[0])
    if form != "psv":
        records = csv.reader((line.text for line in lines), delimiter=separator[0], skipinitialspace=True)
        for record in filter(None, records):
            yield [Cell([Line(lines[records.line_num - 1].number, text)]) for text in record]
    elif cells := _cells(lines, separator):
        on_first_line = sum(cell.columns for cell in cells if cell.lines[0].number == cells[0].lines[0].number)
        width = _declared_width(attributes.named.get("cols", "")) or on_first_line
        yield from _in_rows(cells, min(width, _MOST_COLUMNS))


def _cells(lines: list[Line], separator: str) -> list[Cell]:
    cells = [Cell()]  # for what stands before the first bar
    bar = re.compile(rf"(?<!\\){re.escape(separator)}")
    for line in lines:
        pieces = [each.replace(f"\\{separator}", separator) for each in bar.split(line.text)]
        for at, piece in enumerate(pieces[:-1]):
            specifier = _SPECIFIER.search(piece, max(len(piece) - 12, 1 if at else 0))
            cells[-1].lines.append(Line(line.number, piece[: specifier.start() if specifier else None].strip()))
            cells += _opened(specifier)
        cells[-1].lines.append(Line(line.number, pieces[-1].strip() if len(pieces) > 1 else pieces[-1]))
    return cells[1:]


def _opened(specifier: re.Match[str] | None) -> list[Cell]:
    if not specifier:
        return [Cell()]
    columns, rows = (max(int(specifier[name] or 1), 1) for name in ("columns", "rows"))
    return [Cell()] * columns if specifier["how"] == "*" else [Cell([], columns, rows)]


def _declared_width(columns: str) -> int:
    """Of `cols="1,2a"`, `cols="3*"` or `cols=3`."""
    if re.fullmatch(r"\d{1,3}", columns):
        return int(columns)
    repeats = (re.match(r"\s*(\d{1,3})\*", each) for each in re.split("[,;]", columns))
    return sum(int(each[1]) if each else 1 for each in repeats) if columns else 0


def _in_rows(cells: list[Cell], width: int) -> Iterator[list[Cell]]:
    covered_through = [-1] * width  # in each column, the last row that a cell reaches down to
    row: list[Cell] = []
    number = 0
    for cell in cells:
        while len(row) >= width or covered_through[len(row)] >= number:
            if len(row) >= width:
                yield row
                row, number = [], number + 1
            else:
                row.append(Cell())
        for column in range(len(row), min(len(row) + cell.columns, width)):
            covered_through[column] = number + cell.rows - 1
        row += [cell, *[Cell()] * (cell.columns - 1)]
    yield row
