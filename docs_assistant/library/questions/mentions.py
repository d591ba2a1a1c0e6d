"""The keywords, operators and other names that a question speaks of, as against the words that it merely uses."""

import re
from dataclasses import dataclass

from docs_assistant.library import symbols
from docs_assistant.library.questions.language_editions import Edition
from docs_assistant.library.symbols import KIND
from docs_assistant.text.words import STOP_WORDS

_FRAME_WORDS = "work works mean means use used write explain tell difference between meaning example examples vs versus"
_FRAME_WORD = re.compile(f"{_FRAME_WORDS.replace(' ', '|')}|{KIND}")
_NAME = rf"(?:(?:the|an?) )?(\S+(?: \S+)??)(?: {KIND})?"
_LOOKUP = re.compile(
    r"(?i)(?P<opening>(?:what(?:['’]s| is) the )?(?:difference between|meaning of|syntax (?:of|for)) "
    r"|(?:how|what) (?:does|do) (?!i )|what(?:['’]s| is| are) |(?:explain|tell me about) "
    r"|(?:how|when) (?:to|(?:do|can|should) (?:i|we|you)) (?:use|write) )?"
    rf"{_NAME}(?: (?:and|or|vs\.?|versus) {_NAME})?(?: (?:works?|do|means?|(?:used )?for|examples?))?(?: in \S+)?"
)
_LOOKUP_WORDS = 14
_SET_OFF = re.compile(r"""(?<!\S)[`"'“‘]([^\s`"'”’]+)[`"'”’]""")
_KEYWORD_FRAMES = re.compile(
    rf"(?i)\b(?:the|an?) (?=(\w+) {KIND}\b)|\b(?=(\w+)[ -](?:loop|statement)s?(?:\W*$| (?:in|to|with|over|work)\b))"
    r"|(?:^|\b(?:how|what|why|when) )does (?=(\w+) )|\bus(?:e|ing) (?=(\w+) (?:in|inside|within|with|instead)\b)"
)
_STANDS_FOR_SOMETHING = re.compile(
    r"(?i)an?|the|it|its|this|that|these|those|they|them|there|i|my|we|our|you|your|some|any|all|both|what|which"
)
_NEVER_PART = re.compile(r"(?:--?|@)[A-Za-z][\w-]*|[A-Za-z]+(?:\+\+|#)")  # unlike `.name`, which `user.name` holds
_MOST_NAMES = 8


@dataclass(frozen=True)
class Mentions:
    subjects: tuple[str, ...] = ()
    """The names, if the question is just what they are or do, and the docs have them."""
    terms: tuple[str, ...] = ()
    """Of the keywords, operators and names with signs in it that the docs have."""
    unknown: tuple[str, ...] = ()
    """A subject with a sign that the docs lack: what they say of `C++` is no answer about `C#`."""

    def is_framing(self, word: str) -> bool:
        """Whether the word only asks about the subjects, like "work" in "How does while work?"."""
        is_named = any(word in symbols.spelling(each).split() for each in self.subjects)
        return bool(self.subjects and _FRAME_WORD.fullmatch(word)) and not is_named


def find(text: str, product: str, edition: Edition, *, has_context: bool) -> Mentions:
    readings = _lookups(text, product, has_context=has_context)
    for names in readings:
        known = edition.frequencies(make(name) for name in names for make in (symbols.term, symbols.opening_term))
        if all(symbols.term(name) in known or symbols.opening_term(name) in known for name in names):
            return Mentions(names, tuple(term for term in map(symbols.term, names) if term in known))
    wanted = list(dict.fromkeys(map(symbols.term, _names_in_passing(text))))[:_MOST_NAMES]
    known = edition.frequencies(wanted)
    lacking = [name for names in readings[:1] for name in names if _NEVER_PART.fullmatch(name)]
    return Mentions(
        terms=tuple(term for term in wanted if term in known),
        unknown=tuple(name for name in lacking if symbols.term(name) not in known),
    )


def _lookups(text: str, product: str, *, has_context: bool) -> list[tuple[str, ...]]:
    """The subjects of a question like "What does X do?", likeliest first: a mark at its end may be part of a name."""
    pieces = text.split()
    if len(pieces) > _LOOKUP_WORDS:
        return []
    whole = " ".join(pieces)
    variants = [whole, re.sub(r" ?[?.!]$", "", whole), whole.rstrip("?.! ")]
    if re.search(r" .*\w\?$", whole):
        variants.reverse()
    variants += [re.sub(rf"(?i)(?<!\S){re.escape(product)}(?:'s)?[,:]? ", "", each) for each in variants]
    found = []
    for match in filter(None, map(_LOOKUP.fullmatch, dict.fromkeys(variants))):
        written = [each for each in match.groups()[1:] if each]
        if not (has_context and any(_refers_back(each, is_bare=not match["opening"]) for each in written)):
            found.append(tuple(_SET_OFF.sub(r"\1", each).strip("`") for each in written))
    return list(dict.fromkeys(found))


def _refers_back(written: str, *, is_bare: bool) -> bool:
    """In a follow-up, "it" is what was spoken of, and "why?" is no keyword."""
    return bool(_STANDS_FOR_SOMETHING.fullmatch(written.rstrip("?"))) or (is_bare and written.endswith("?"))


def _names_in_passing(text: str) -> list[str]:
    framed = [word for groups in _KEYWORD_FRAMES.findall(text) for word in groups if word.lower() in STOP_WORDS]
    names = [word for word in framed if not _STANDS_FOR_SOMETHING.fullmatch(word)]
    names += filter(symbols.needs_term, _SET_OFF.findall(text))
    # The mark that ends a question is no part of a name, and punctuation that stands alone is no operator.
    names += symbols.signed(re.sub(r"\?(?= [A-Z]|\s*$)", "", text))
    pieces = [piece.removesuffix("?") if piece[2:] else piece for piece in text.split()]
    return names + [piece for piece in pieces if symbols.is_operator(piece) and piece[1:] and piece.strip("-.?!:()")]
