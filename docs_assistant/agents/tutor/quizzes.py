"""Quizzes made from the docs' own commands and flags: a sentence or command, with one of them blanked out."""

import random
import re
from collections.abc import Iterator
from typing import Any

from docs_assistant.library.library import Library
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.library.splitting.units import units_of
from docs_assistant.wording.places import place

QUESTIONS = 5
LETTERS = "abcd"
_GAP = "____"
# A name ends at a space, at `=`, or at punctuation that nothing follows: `--keep-{daily,weekly}` has no whole one.
_END = r"""(?=[\s=`]|$|/`*-|[)\]"'.,;:?!]+(?:[\s`]|$))"""
_FLAG = re.compile(rf"""(?<![^\s`(\["'/|])--[a-z][\w-]*\w(?:\.[a-z][\w-]*\w)*{_END}""")
_CHOICES = {"beginner": 3, "intermediate": 4, "advanced": 0}

Question = dict[str, Any]


def make(
    on_topic: list[Passage], others: list[Passage], library: Library, level: str, chance: random.Random
) -> list[Question]:
    """Beginners choose among three, with wrong ones from other pages. Then come four closer ones, then none."""
    own = list(
        {each["answer"]: each for passage in reversed(on_topic) for each in _candidates(passage, library)}.values()
    )
    distant = [each["answer"] for passage in others for each in _candidates(passage, library)]
    close = [each["answer"] for each in own]
    chance.shuffle(distant)
    picked: list[Question] = []
    for question in sorted(own, key=lambda each: on_topic.index(each["passage"]) + 2 * chance.random()):
        gives_away = any(question["context"] == other["context"] for other in picked)
        is_asked = any(question["question"] == other["question"] for other in picked)  # of another version's page
        if len(picked) < QUESTIONS and not (gives_away or is_asked):
            picked.append(question)
    for question in picked:
        answer = question["answer"]
        pool = distant + close if level == "beginner" else close + distant
        wrong = [
            each
            for each in dict.fromkeys(pool)
            if each != answer and each.startswith("-") == answer.startswith("-") and each not in question["question"]
        ]
        choices = [answer, *wrong[: _CHOICES[level] - 1]] if _CHOICES[level] and wrong else []
        question["choices"] = chance.sample(choices, len(choices))
    return [{key: each[key] for key in ("question", "choices", "answer", "source")} for each in picked]


def is_right(question: Question, given: str) -> bool:
    """By letter or in words; a flag may be typed without its dashes."""
    given = given.strip().strip("`).").lower()
    choices = dict(zip(LETTERS, question["choices"], strict=False))
    return bool(choices.get(given, given).lstrip("-").lower() == question["answer"].lstrip("-").lower())


def _candidates(passage: Passage, library: Library) -> Iterator[Question]:
    subcommand = re.compile(rf"`(?i:{re.escape(library.name)}) ([a-z][a-z-]*[a-z]){_END}")
    units = units_of(passage)
    for at, unit in enumerate(units):
        if unit.kind not in ("sentence", "command") or len(unit.text) > 240 or "\n" in unit.text:
            continue
        text = unit.text.removeprefix("- ")
        if unit.kind == "command":
            before = units[at - 1].text if at and units[at - 1].kind == "sentence" else f"{passage.heading}:"
            text = f"{before[:200]} `{text}`"
        elif len(text.split()) < 6 or text.endswith(":"):
            continue
        for answer in dict.fromkeys([*_FLAG.findall(text), *subcommand.findall(text)]):
            start = "/|" if answer.startswith("-") else ""  # as in -n/--dry-run, but not in a path
            blanked = re.sub(rf"""(?<![^\s`(\["'{start}]){re.escape(answer)}{_END}""", _GAP, text)
            yield {
                "question": blanked,
                "answer": answer,
                "source": place(library.cite(passage, unit.line)),
                "context": text,
                "passage": passage,
            }
