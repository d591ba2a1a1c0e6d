"""Choosing the words that answer: whole sentences and commands within a number of words."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from docs_assistant.library.quotes import typesetting
from docs_assistant.library.quotes.typesetting import Place, places_of
from docs_assistant.library.retrieval.candidates import Candidate
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.library.splitting.units import Unit
from docs_assistant.text.shortening import abridged

_RIVAL = 0.1
"""Another passage adds to the quotation if it is at least this likely, beside the first."""
_WORTH_READING = 0.02
"""Likewise a unit, beside the likeliest."""
_BREVITY = 0.7
"""At 1, units go by their chance for each word, which would favour scraps; at 0, by their chance alone."""
_LABEL_WORDS = 12
_LEANS_BACK = re.compile(
    r"(?:If so|It|This|That|These|Those|They|Such|For example|For instance|However|Otherwise|Instead)\b"
)


@dataclass(frozen=True)
class Piece:
    """What is quoted of one section."""

    passages: list[Passage]
    """Those that it draws on, the best first."""
    line: int
    """Where it starts."""
    text: str


@dataclass(frozen=True)
class Quote:
    pieces: list[Piece]
    chance: float = 0.0
    """That it holds the answer, if one of the candidates does."""
    core: frozenset[str] = frozenset()
    """Its best sentence and its commands: two versions that agree on these give the same answer."""
    places: Sequence[Place] = ()

    @property
    def text(self) -> str:
        return "\n\n".join(each.text for each in self.pieces)

    @property
    def passages(self) -> list[Passage]:
        return [passage for each in self.pieces for passage in each.passages]


def label(heading: str) -> str:
    """What goes above a piece: the end of its heading trail. "Options" alone would not say whose they are."""
    *above, own = heading.split(" > ")
    with_parent = " > ".join([*above[-1:], own])
    return with_parent if len(with_parent.split()) <= _LABEL_WORDS else abridged(own, _LABEL_WORDS)


def quote(
    lead: Candidate, others: Sequence[Candidate], budget: int, *, may_join: bool = False, extends: Quote | None = None
) -> Quote:
    """Likely `others` from the lead's section add to it. With `may_join`, so does the next best section if it is on
    the same page; that piece's label then counts against the budget. It holds all of the quote that it `extends`."""
    rivals = [each for each in others if each is not lead and is_rival(each, lead)]
    sections = [lead.passage.section]
    next_best = next((each.passage for each in rivals if each.passage.section not in sections), None)
    if may_join and next_best and (next_best.page, next_best.scope) == (lead.passage.page, lead.passage.scope):
        sections += [] if next_best.since or next_best.until else [next_best.section]  # a version note is for the lead
    sections = [each.passages[0].section for each in extends.pieces] if extends else sections
    sources = [each for each in (lead, *rivals) if each.passage.section in sections]
    chances = {
        place: max(each.share, 1e-9) * each.unit_shares[place.at]
        for each in sources
        for place in places_of(each.reading)
    }
    chosen = _fill(lead, chances, budget, set(extends.places if extends else ()))
    if not (own := [place for place in chosen if place.reading is lead.reading]):
        beginning = typesetting.beginning(max(places_of(lead.reading), key=chances.__getitem__), budget)
        return Quote([Piece([lead.passage], *beginning)], core=frozenset([lead.passage.fingerprint]))
    pieces = []
    for section in sections:
        if places := [place for place in chosen if place.reading.passage.section == section]:
            passages = [each.passage for each in sources if any(place.reading is each.reading for place in places)]
            pieces.append(Piece(passages, places[0].unit.line, typesetting.text_of(places)))
    code = [span for each in own for span in re.findall(r"`[^`]+`|\d+", each.unit.text)]
    code += [each.unit.text for each in own if each.unit.kind != "sentence"]
    core = frozenset([max(own, key=chances.__getitem__).unit.text, *code])
    return Quote(pieces, sum(map(chances.__getitem__, chosen)), core, chosen)


def is_rival(other: Candidate, lead: Candidate) -> bool:
    return other.share >= _RIVAL * lead.share and not other.is_overridden


def in_order(places: list[Place], budget: int) -> Quote:
    """As many of them as fit, from the first. It does not end on a sentence that announces what it leaves out."""
    count = 0
    while count < len(places) and len(typesetting.text_of(places[: count + 1]).split()) <= budget:
        count += 1
    if not count:
        return Quote([Piece([places[0].reading.passage], *typesetting.beginning(places[0], budget))])
    chosen = places[: count - (1 < count < len(places) and places[count - 1].unit.text.endswith(":"))]
    passages = list(dict.fromkeys(each.reading.passage for each in chosen))
    return Quote([Piece(passages, chosen[0].unit.line, typesetting.text_of(chosen))])


def _fill(lead: Candidate, chances: dict[Place, float], budget: int, chosen: set[Place]) -> list[Place]:
    """The fields that were asked for, the lead's likeliest unit, then the others by their chance for their length."""

    def take(*wanted: Place) -> bool:
        together = {*chosen, *wanted, *(name for each in wanted for name in _name_of(each))}
        if fits := _size(together) <= budget and _typeset_size(together, lead.passage) <= budget:
            chosen.update(together)
        return fits

    own = [place for place in places_of(lead.reading) if not _is_other_tab(place)]
    for at in lead.reading.asked_fields:
        take(Place(lead.reading, at))
    likeliest = max(own, key=chances.__getitem__)
    if not any(take(likeliest, *context) for context in [*_contexts(likeliest), []]) and not chosen:
        return []
    least = _WORTH_READING * max(chances.values())
    rest = [place for place in chances if chances[place] >= least and not _is_other_tab(place)]
    offers = [{place, *context} for place in rest for context in _contexts(place)]
    while offers := [each - chosen for each in offers if each - chosen and _size(each | chosen) <= budget]:
        best = max(
            offers, key=lambda offer: math.fsum(map(chances.__getitem__, offer)) / (_size(offer) + 3) ** _BREVITY
        )
        offers.remove(best)
        take(*best)
    take(*(place for place in own if place.unit.kind != "output"))  # a passage is best read whole
    return _in_page_order(chosen)


def _size(places: set[Place]) -> int:
    return sum(place.reading.sizes[place.at] for place in places)


def _typeset_size(places: set[Place], lead: Passage) -> int:
    """With fences and marks; and for another section, its label and its line in the citation."""
    size = 0
    for heading in {place.reading.passage.heading for place in places}:
        own = _in_page_order({place for place in places if place.reading.passage.heading == heading})
        size += len(typesetting.text_of(own).split()) + (
            len(label(heading).split()) + 1 if heading != lead.heading else 0
        )
    return size


def _in_page_order(places: set[Place]) -> list[Place]:
    return sorted(places, key=lambda place: (place.reading.row, place.at))


def _name_of(place: Place) -> list[Place]:
    """The start of an entry, or of a table's row, says what the rest is about."""
    units, passage = place.reading.units, place.reading.passage
    if passage.blocks[place.unit.block].kind == "row":
        return [Place(place.reading, next(at for at, unit in enumerate(units) if unit.block == place.unit.block))]
    return [Place(place.reading, 0)] if passage.name and passage.name in units[0].text.replace("`", "") else []


def _contexts(place: Place) -> list[list[Place]]:
    """What a unit needs beside it to be understood: several choices, the fullest first."""
    places = places_of(place.reading)
    unit, previous = place.unit, places[place.at - 1 : place.at]
    if unit.kind != "sentence":
        before = [each for each in places[: place.at] if each.unit.block < unit.block][-1:]
        introduction = [each for each in before if each.unit.kind == "sentence"]
        code = [each for each in places if each.unit.block == unit.block and each.unit.kind != "output"]
        command = [each for each in code if each.at < place.at][-1:] if unit.kind == "output" else []
        whole = [introduction + code] + ([] if introduction and introduction[0].unit.text.endswith(":") else [code])
        return whole + ([introduction + command] if len(code) > 1 else [])
    leaned_on = [each for each in previous if _LEANS_BACK.match(unit.text) and each.unit.block == unit.block]
    if not unit.text.endswith((":", "?")):
        return [leaned_on]
    announced = places[place.at + 1 : place.at + 2]
    whole = [[each, *context] for each in announced if each.unit.kind != "sentence" for context in _contexts(each)]
    alone: list[list[Place]] = [[]] if "`" in unit.text or place.reading.sizes[place.at] > _LABEL_WORDS else []
    return (whole or ([announced] if announced else [])) + alone


def _is_other_tab(place: Place) -> bool:
    """Under a short label like "Zsh:", where the question names another such label."""
    units, matched = place.reading.units, place.reading.words.units
    labels = [at for at, unit in enumerate(units) if _is_label(unit)]
    at = next((at for at in range(place.at, -1, -1) if units[at].kind == "sentence"), None)
    return at in labels and not matched[at] and any(matched[each] for each in labels)


def _is_label(unit: Unit) -> bool:
    return unit.kind == "sentence" and unit.text.endswith(":") and len(unit.text.split()) <= 3
