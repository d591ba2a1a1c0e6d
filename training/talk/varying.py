"""More examples from those that were written: typed another way, or two to a message."""

import random
from collections import Counter, defaultdict
from dataclasses import replace

from docs_assistant.understanding.labels import Label, Mark
from training.talk.markup import PRODUCT, Message, Part, Run, Story

_SYLLABLES = "ka lo mi ter zan vel dor pix qua ro bel nu fy sto grid hub kit ly ops flow".split()  # noqa: SIM905
_PLAIN_NAMES = "relay forge harbor beacon ledger anchor draft pilot compass prism".split()  # noqa: SIM905
_JOINS = (". ", ". ", ", ", ", ", " ", " - ", "\n", "; ")
_TELLING = {Label.FACT, Label.FIX, Label.VER, Label.ASIDE, Label.PRIVATE, Label.OTHER, Label.FORGET, Label.END}
_TOOLS = ("language", "framework", "editor", "os", "packages", "database", "containers", "iac", "network")
_ASKING = {Label.DOCS, Label.SELF, Label.PAST}


def product_name(chance: random.Random) -> str:
    if chance.random() < 0.25:
        return chance.choice(_PLAIN_NAMES)
    return "".join(chance.sample(_SYLLABLES, 2)) + chance.choice(("", "", "", "ctl", "db", "js"))


def named(message: Message, product: str) -> Message:
    return _edited(message, lambda run: run.text.replace(PRODUCT, product))


def retyped(message: Message, chance: random.Random) -> Message:
    """In lower case and with no last mark, or the other way round, now and then with a slip of the fingers."""
    if chance.random() < 0.3:
        message = _edited(message, lambda run: run.text if run.mark is Mark.OWN else _slipped(run.text, chance))
    first, last = message[0].runs[0], message[-1].runs[-1]
    if first.text[0].isupper() or last.text[-1] in ".?":
        message = _edited(message, lambda run: run.text.lower().replace(PRODUCT.lower(), PRODUCT).replace("'", ""))
        return _ending(message, "")
    message = _edited(message, lambda run: run.text[0].upper() + run.text[1:] if run is first else run.text)
    return _ending(message, "?" if message[-1].label in _ASKING | {Label.FOLLOW} and chance.random() < 0.7 else ".")


def rare(messages: list[Message]) -> list[Message]:
    """Those with a label that fewer messages have than would be its share."""
    counts = Counter(part.label for message in messages for part in message)
    return [each for each in messages if min(counts[part.label] for part in each) < len(messages) / len(Label)]


def of_other_tools(messages: list[Message], chance: random.Random) -> list[Message]:
    """Each claim to run a version of the product, made about some other tool instead."""
    parts = [part for message in messages for part in message]
    tools = [
        (name, part.topic) for part in parts if part.topic in _TOOLS for name in part.marked(Mark.V) if name.isalpha()
    ]
    made = []
    for message in messages:
        claims = [part for part in message if part.marked(Mark.OWN)]
        if len(claims) == 1 and claims[0].label is Label.VER and len(message) < 3 and tools:
            name, topic = chance.choice(tools)
            name = name.lower() if chance.random() < 0.6 else name
            is_named = PRODUCT in claims[0].text
            runs = [
                replace(run, text=run.text.replace(PRODUCT, name))
                if run.mark is not Mark.OWN
                else Run(
                    run.text if is_named else chance.choice((f"{name} {run.text}", f"{run.text} of {name}")), Mark.V
                )
                for run in claims[0].runs
            ]
            made.append(tuple(Part(Label.FACT, topic, tuple(runs)) if part in claims else part for part in message))
    return made


def retold(stories: list[Story], chance: random.Random) -> list[Story]:
    """Each story with other values of the same topics and length, and half of its lines typed another way."""
    values = defaultdict(list)
    for part in (part for story in stories for _, message in story for part in message):
        for value in part.marked(Mark.V):
            values[part.topic, _look(value)].append(value)

    def with_other_values(message: Message, swapped: dict[str, str]) -> Message:
        def edit(run: Run) -> str:
            others = values.get((message[-1].topic, _look(run.text)))
            if run.mark not in (Mark.V, Mark.OLD) or not others:
                return run.text
            return swapped.setdefault(run.text.lower(), chance.choice(others))

        return _edited(message, edit)

    made = []
    for story in stories:
        swapped: dict[str, str] = {}
        # A repeat may say the value in other words, and would then no longer be one.
        lines = [(sign, with_other_values(message, swapped)) for sign, message in story if sign != "S"]
        made.append([(sign, retyped(message, chance) if chance.random() < 0.5 else message) for sign, message in lines])
    return made


def joined(messages: list[Message], count: int, chance: random.Random) -> list[Message]:
    """A statement or a request, beside a question or another statement."""
    single = [each for each in messages if len(each) == 1 and each[0].topic != "last" and len(each[0].text) < 90]
    telling = [each for each in single if each[0].label in _TELLING]
    asking = [each for each in single if each[0].label in _ASKING]
    docs = [each for each in asking if each[0].label is Label.DOCS and len(each[0].text.split()) > 3]
    made = []
    for _ in range(count):
        pair = [chance.choice(telling), chance.choice(chance.choice((docs, docs, docs, asking, telling)))]
        first, second = pair if chance.random() < 0.7 else pair[::-1]
        join = chance.choice(_JOINS)
        join = "? " if first[0].label in _ASKING and join != "\n" and chance.random() < 0.7 else join
        made.append(_ending(first, join) + second)
    return made


def _look(value: str) -> tuple[int, bool, bool]:
    return len(value.split()), value.isalpha(), value[0].isdecimal()


def _slipped(text: str, chance: random.Random) -> str:
    at = chance.randrange(max(len(text) - 3, 1))
    if not text[at : at + 3].isalpha() or len(text) < 5 or PRODUCT in text:
        return text
    return text[: at + 1] + chance.choice((text[at + 2], text[at + 2] + text[at + 1])) + text[at + 3 :]


def _ending(message: Message, ending: str) -> Message:
    *runs, last = message[-1].runs
    closing = [replace(last, text=last.text.rstrip(".?! ")), Run(ending)]
    kept = tuple(run for run in (*runs, *closing) if run.text)
    return (*message[:-1], replace(message[-1], runs=kept)) if kept else message


def _edited(message: Message, edit) -> Message:
    return tuple(
        Part(part.label, part.topic, tuple(replace(run, text=edit(run)) for run in part.runs)) for part in message
    )
