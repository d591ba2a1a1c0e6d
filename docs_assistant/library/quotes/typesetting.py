"""Units of one section as Markdown. Wherever something between them, or part of their code, is left out, it says so."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from docs_assistant.library.readers.document import Block
from docs_assistant.library.retrieval.candidates import Reading
from docs_assistant.library.splitting.passages import CUT, rendered
from docs_assistant.library.splitting.units import Unit

_SESSIONS = ("", "console", "shell-session")


class Place(NamedTuple):
    reading: Reading
    at: int

    @property
    def unit(self) -> Unit:
        return self.reading.units[self.at]

    @property
    def block(self) -> Block:
        return self.reading.passage.blocks[self.unit.block]


def places_of(reading: Reading) -> list[Place]:
    return [Place(reading, at) for at in range(len(reading.units))]


def text_of(places: list[Place]) -> str:
    """They are in the page's order."""
    paragraphs: list[str] = []
    last = None
    for _, group in groupby(places, lambda place: (place.reading, place.unit.block)):
        own = list(group)
        is_code = own[0].block.kind == "code"
        text = _code(own) if is_code else _prose(own)
        # An entry stands by itself.
        if last and _is_gap(last, own[0]) and (last.reading is own[0].reading or not own[0].reading.passage.name):
            text = f"{CUT}\n\n{text}" if is_code or text.startswith("- ") else f"{CUT} {text}"
        lead_in = own[0].reading.passage.lead_in
        if lead_in and not any(lead_in in each for each in paragraphs):
            paragraphs.append(lead_in)
        paragraphs.append(text)
        last = own[-1]
    is_left_hanging = last and last.unit.kind == "sentence" and last.unit.text.endswith(":")
    return "\n\n".join(paragraphs) + (f" {CUT}" if is_left_hanging else "")


def beginning(place: Place, budget: int) -> tuple[int, str]:
    """Of a unit that is too long to quote whole: its line, and as many of its words or whole lines as fit."""
    unit = place.unit
    if unit.kind == "sentence":
        start = " ".join(unit.text.split()[: max(budget - 1, 0)])
        start = start.rpartition("`")[0].rstrip("` ") if len(re.findall("`+", start)) % 2 else start
        return unit.line, f"{start} {CUT}" if start else ""
    lines = unit.text.split("\n")
    while lines and len(" ".join(lines).split()) > budget - 4:
        lines.pop()
    is_inside = place.block.cut_before or unit.line > place.block.line
    piece = place.block._replace(text="\n".join(lines), cut_before=is_inside, cut_after=True)
    return unit.line, rendered(piece) if lines else ""


def _is_gap(last: Place, place: Place) -> bool:
    if last.reading is place.reading:
        between = place.reading.units[last.at + 1 : place.at]
    elif place.reading.row == last.reading.row + 1:
        between = last.reading.units[last.at + 1 :] + place.reading.units[: place.at]
    else:
        return True
    own_code = {each.unit.block for each in (last, place) if each.block.kind == "code"}
    return any(unit.kind == "sentence" or unit.block not in own_code for unit in between)


def _prose(places: list[Place]) -> str:
    text = places[0].unit.text
    for last, place in pairwise(places):
        text += f" {place.unit.text}" if place.at == last.at + 1 else f" {CUT} {place.unit.text}"
    return text


def _code(places: list[Place]) -> str:
    """A session's commands lose their prompts and their output, unless some of the output is quoted."""
    block, chosen = places[0].block, {place.at for place in places}
    units = {at: unit for at, unit in enumerate(places[0].reading.units) if unit.block == places[0].unit.block}
    is_commands = all(place.unit.kind == "command" for place in places)
    if chosen == units.keys() and not is_commands:
        return rendered(block)
    lines = [CUT] if block.cut_before else []
    for at, unit in units.items():
        if at in chosen:
            lines.append(f"$ {unit.text}" if unit.kind == "command" and not is_commands else unit.text)
        elif not (is_commands and unit.kind == "output") and lines[-1:] != [CUT]:
            lines.append(CUT)
    language = "sh" if is_commands and block.language in _SESSIONS else block.language
    is_cut = block.cut_after and lines[-1] != CUT
    return rendered(block._replace(text="\n".join(lines), language=language, cut_before=False, cut_after=is_cut))
