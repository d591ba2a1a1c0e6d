"""Choosing the words that answer: whole sentences and commands from the best passage, within a word budget."""

import math
import re
from dataclasses import dataclass
from itertools import groupby

from docs_assistant.library.candidates import Candidate
from docs_assistant.library.passages import Passage, rendered
from docs_assistant.library.units import Unit

_KIND_WORTH = {"command": 1.8, "code": 2.0, "output": 0.0, "sentence": 0.0}
_SETTING = re.compile(r"(?<![\w-])--\w|[A-Z]{2,}_[A-Z]")
_ENTRY_NAME = re.compile(r"-\S.*|[A-Z]{1,5}-?\d{2,}\b.*|[\w.\[\]-]*[_.:-]\w\S*")
_FENCE_WORDS = 2
_CLOSE_SCORE = 3.0


@dataclass(frozen=True)
class Piece:
    passage: Passage
    line: int
    """Where the quoted part starts."""
    text: str
    """Empty if the passage is all code, and too long to quote whole."""


@dataclass(frozen=True)
class Quote:
    pieces: list[Piece]
    """From one or two passages of one page."""
    core: frozenset[str]
    """Its best sentence and its commands: two versions that agree on these give the same answer."""


@dataclass(frozen=True)
class _Choice:
    """A unit that could be quoted."""

    rank: int
    """Of its passage, among those that may be quoted."""
    at: int
    unit: Unit
    worth: float
    match: float

    @property
    def cost(self) -> int:
        return len(self.unit.text.split()) + (0 if self.unit.kind == "sentence" else _FENCE_WORDS)


def quote(candidates: list[Candidate], budget: int) -> Quote:
    """Quote the first. One close runner-up from the same page and version may add to it."""
    first, lead = candidates[0], candidates[0].passage
    related = [first] + [
        each
        for each in candidates[1:]
        if (each.passage.page, each.passage.scope) == (lead.page, lead.scope)
        and each.score > first.score - _CLOSE_SCORE
        and not each.is_overridden
    ]
    name = lead.heading.rpartition(" > ")[2]
    title = f"`{name}`: " if _ENTRY_NAME.fullmatch(name) and len(name.split()) < 6 and " > " in lead.heading else ""
    chosen = _fill([_choices(rank, each) for rank, each in enumerate(related)], budget - len(title.split()))
    if not chosen:
        return Quote([Piece(lead, lead.line, _cut_short(first, budget))], frozenset([lead.fingerprint]))
    pieces = []
    for rank, choices in groupby(chosen, lambda choice: choice.rank):
        units, passage = [choice.unit for choice in choices], related[rank].passage
        text = "\n\n".join(_joined(units, passage))
        if title and rank == 0:
            text = f"{title}\n\n{text}" if text.startswith("```") else title + text
        pieces.append(Piece(passage, units[0].line, text))
    own = [choice for choice in chosen if choice.rank == 0]
    code = [span for each in own for span in re.findall(r"`[^`]+`|\d+", each.unit.text)]
    code += [each.unit.text for each in own if each.unit.kind != "sentence"]
    return Quote(pieces, frozenset([max(own, key=lambda each: each.match).unit.text, *code]))


def _choices(rank: int, candidate: Candidate) -> list[_Choice]:
    choices = []
    matches = [0.9 * words for words in candidate.unit_words]
    if candidate.unit_similarities:
        matches = [
            3.0 * meaning + match / 3 for meaning, match in zip(candidate.unit_similarities, matches, strict=True)
        ]
    labels = _tab_matches(candidate)
    for at, unit in enumerate(candidate.units):
        introduced = matches[at - 1] if at and unit.kind != "sentence" else matches[at]
        worth = (
            0.4 * candidate.score
            + 0.8 * matches[at]
            + 0.2 * introduced
            - 0.25 * math.log1p(at)
            + _KIND_WORTH[unit.kind]
        )
        worth += 1.7 * (unit.kind == "sentence" and "`" in unit.text) + 1.0 * bool(_SETTING.search(unit.text))
        if at in labels and labels[at] < max(labels.values()):
            worth = matches[at] = -math.inf  # another tab is the one that was asked for
        choices.append(_Choice(rank, at, unit, worth, matches[at]))
    return choices


def _tab_matches(candidate: Candidate) -> dict[int, float]:
    """For each short label like "Zsh:" and the code under it, how well the label matches the question."""
    matches: dict[int, float] = {}
    for at, unit in enumerate(candidate.units):
        if unit.kind == "sentence" and unit.text.endswith(":") and len(unit.text.split()) <= 3:
            matches[at] = float(candidate.unit_words[at] > 0)
        elif unit.kind != "sentence" and at - 1 in matches:
            matches[at] = matches[at - 1]
    return matches


def _fill(passages: list[list[_Choice]], budget: int) -> list[_Choice]:
    """Take the unit that matches best, then the others by their worth per word. Code comes with its introduction."""
    chosen: set[_Choice] = set()

    def take(*wanted: _Choice) -> bool:
        together = chosen | set(wanted)
        if sum(choice.cost for choice in together) > budget or len({choice.rank for choice in together}) > 2:
            return False
        chosen.update(wanted)
        return True

    def take_in_context(choice: _Choice) -> bool:
        own = passages[choice.rank]
        if choice.unit.kind == "sentence":
            announced = own[choice.at + 1 : choice.at + 2] if choice.unit.text.endswith(":") else []
            return take(choice, *announced) or (not chosen and take(choice))
        before = [each for each in own[: choice.at] if each.unit.block < choice.unit.block][-1:]
        introduction = [each for each in before if each.unit.kind == "sentence"]
        steps = [each for each in own if each.unit.block == choice.unit.block and each.unit.kind == "command"]
        return take(choice, *introduction, *steps) or take(choice, *introduction) or take(choice)

    for choice in sorted(passages[0], key=lambda choice: -choice.match - 0.1 * _KIND_WORTH[choice.unit.kind]):
        if (choice.unit.kind != "output" or choice.cost < 20) and take_in_context(choice):
            break
    else:
        return []
    best = max(choice.worth for choice in passages[0])
    rest = [choice for each in passages for choice in each if choice.worth > best - (0.7 if choice.rank else 3.5)]
    for choice in sorted(rest, key=lambda choice: 0.5 * math.log(choice.cost) - choice.worth):
        if choice.unit.kind != "output":
            take_in_context(choice)
    return sorted(chosen, key=lambda choice: (choice.rank, choice.at))


def _joined(units: list[Unit], passage: Passage) -> list[str]:
    texts = []
    for number, group in groupby(units, lambda unit: unit.block):
        block, own = passage.blocks[number], list(group)
        if block.kind != "code":
            texts.append(" ".join(unit.text for unit in own))
        else:
            commands = [unit for unit in own if unit.kind == "command"]
            language = "sh" if commands and block.language in ("", "console", "shell-session") else block.language
            texts.append(
                rendered(block._replace(text="\n".join(unit.text for unit in commands or own), language=language))
            )
    return texts


def _cut_short(candidate: Candidate, budget: int) -> str:
    """Nothing fits whole. Prose can be cut short; a command cannot."""
    prose = next((unit.text for unit in candidate.units if unit.kind == "sentence"), "")
    start = " ".join(prose.split()[: budget - 1])
    start = start.rpartition("`")[0].rstrip("` ") if len(re.findall("`+", start)) % 2 else start
    return f"{start} …" if start else ""
