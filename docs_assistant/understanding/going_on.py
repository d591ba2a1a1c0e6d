"""Messages with no subject of their own, which ask to go on from the last answer."""

from docs_assistant.text import words
from docs_assistant.understanding.interpretation import Intent, Part

_PLACES = {"1": "first 1st top", "2": "second 2nd two", "3": "third 3rd three"}
_NUMBERS = {word: number for number, names in _PLACES.items() for word in (number, *names.split())}
_EXAMPLE = frozenset({"example", "examples", "sample", "snippet"})
_MORE = frozenset({"more", "else", "continue", "next", "details", "detail", "elaborate", "further"})
_GO_ON = ({"go", "on"}, {"keep", "going"})
_BEFORE_A_VERSION = frozenset({"am", "m", "im", "we", "on", "in", "for", "have"})  # "we are on 2" names a version
_ASKING = frozenset(
    """show give tell see open explain read try go going keep say mean meant take one option number result answer
    source another other ok okay yes thanks pls bit little anything not""".split()  # noqa: SIM905
)
_MAX_CHARS = 80


def read(text: str) -> Part | None:
    said = set(words.words(text)) if len(text) <= _MAX_CHARS else set()
    said -= {"code"} if said & _EXAMPLE else set()
    if said - words.STOP_WORDS - _ASKING - _NUMBERS.keys() - _EXAMPLE - _MORE:
        return None
    numbers = {_NUMBERS[word] for word in said & _NUMBERS.keys()}
    if "not" in said:  # "not that one"
        return Part(Intent.CHOICE, "2") if "one" in said and numbers <= {"1"} else None
    if said & _EXAMPLE:
        return Part(Intent.EXAMPLE, min(numbers, default=""))
    if len(numbers) == 1 and not said & _BEFORE_A_VERSION:
        return Part(Intent.CHOICE, numbers.pop())
    return Part(Intent.MORE, "") if (said & _MORE or any(each <= said for each in _GO_ON)) and not numbers else None
