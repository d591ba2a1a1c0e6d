"""A question as search sees it: weighted terms, with typos mended against the docs' own words."""

import re
import string
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from docs_assistant.inference.encoder import Encoder
from docs_assistant.inference.network import Output
from docs_assistant.library.focus import focused
from docs_assistant.library.index import Index
from docs_assistant.text import words
from docs_assistant.text.gist import gist
from docs_assistant.text.masking import without_masks

_MAX_TERMS = 48
_MAX_REPAIRS = 4
_CONTEXT_WEIGHT = 0.6
_EXPLANATORY = re.compile(
    r"(?i)(?:why|wh(?:at|ich|o|en|ere)\b|(?:is|are)\b(?! there)|does|do|will|should|how (?:many|much|long|often))\b"
)
_HOW_TO = re.compile(r"(?i)\bhow (?:do|can|to|should|would)\b")
_NAME = re.compile(r"`([^`\n]{3,60})`|(?<![\w-])(--[a-z][\w-]+|[A-Z]{2,}_[A-Z_]+)")
_EXACT = re.compile(r"(?<![\w-])(?:--?[A-Za-z][\w-]*|[A-Z][A-Z\d]*_\w+|[A-Z]{1,5}-?\d{2,})")


@dataclass(frozen=True)
class Question:
    text: str
    context: str = ""
    """What it refers to: the question before it, a piped log, or the user's set-up."""
    followed_pages: tuple[str, ...] = ()
    """For a follow-up, where the last answer was found."""


@dataclass(frozen=True)
class Query:
    text: str
    terms: dict[str, float]
    """Stems that the docs hold, each with how much it counts."""
    unknown: list[str]
    """Words of the question that the docs never use."""
    exact: list[str]
    """Flags, variables and error codes, which are worth finding letter for letter."""
    said: str
    """The question and its context, as the encoder read them."""
    meaning: Output | None
    """None in a search by keyword."""
    followed_pages: tuple[str, ...]
    added: set[str]
    """The question's terms that its context does not have already."""

    @cached_property
    def wants_prose(self) -> bool:
        """Whether it asks why, what something is, or for a yes or a no, rather than how to do something."""
        return any(map(_EXPLANATORY.match, words.sentences(self.text)))

    @cached_property
    def wants_steps(self) -> bool:
        return bool(_HOW_TO.search(self.text))

    @cached_property
    def own_terms(self) -> set[str]:
        """As they stand in it, with no compounds added."""
        return set(words.terms(self.said))

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        """The terms that stand next to each other."""
        return set(pairwise(words.terms(self.said)))

    def new_names(self, text: str) -> set[str]:
        """Code spans, flags and variables that the question does not have already."""
        return {name for span, flag in _NAME.findall(text) if (name := (span or flag).strip("`")) not in self.text}

    @property
    def missing(self) -> int:
        """How many unknown words are not the user's own values, like r41."""
        return sum(word.isalpha() for word in self.unknown)


def parse(question: Question, product: str, index: Index, encoder: Encoder | None, semantic: bool) -> Query:
    """`semantic` says whether the index is ready for a vector."""
    reader = encoder if semantic else None
    text, context = focused(without_masks(gist(question.text)), index, reader), without_masks(gist(question.context))
    asked = list(dict.fromkeys(words.content_words(text)))[:_MAX_TERMS]
    asked = [] if context and set(asked) <= words.ASKING_FOR_MORE else asked
    around = list(dict.fromkeys(words.terms(context)))[:_MAX_TERMS]
    spoken = words.words(text)[:_MAX_TERMS]
    compounds = [words.stem(a + b) for a, b in pairwise(spoken) if a not in words.STOP_WORDS and len(a) > 2]
    known = index.frequencies({*map(words.stem, asked), *around, *compounds})
    terms = {term: _CONTEXT_WEIGHT if asked else 1.0 for term in around if term in known}
    terms |= {term: _CONTEXT_WEIGHT for term in compounds if term in known}  # "log in" finds "login"
    unknown: list[str] = []
    repairs = 0
    for word in asked:
        if words.stem(word) not in known:
            repairs += 1
            meant = _mended(word, index, encoder) if repairs <= _MAX_REPAIRS else None
            if meant is None and len(word) > 3 and (longer := index.completion(word)):  # "prod", "config"
                terms[longer] = _CONTEXT_WEIGHT
            elif meant is None:
                unknown.append(word)
            if meant is None or meant in words.STOP_WORDS:
                continue
            text, word = re.sub(rf"(?i)\b{re.escape(word)}\b", meant, text), meant
        terms[words.stem(word)] = 1.0
    whole = f"{text} {context}" if asked else context
    # Every page is about the product, so its name only blurs the meaning.
    said = " ".join(word for word in whole.split() if word.lower().rstrip(",?") != product.lower()) or text
    exact = _EXACT.findall(f"{text} {context}")[:8]
    meaning = reader.read_query(said) if reader else None
    return Query(text, terms, unknown, exact, said, meaning, question.followed_pages, terms.keys() - around)


def _mended(word: str, index: Index, encoder: Encoder | None) -> str | None:
    """The docs' word that is one slip of the fingers away. An everyday word is taken as meant."""
    if not (4 < len(word) < 25 and word.isascii() and word.isalpha()) or (encoder and encoder.knows(word)):
        return None
    cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    likely = [head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if len(tail) > 1]
    likely += [head + letter + tail for head, tail in cuts for letter in string.ascii_lowercase]
    likely += [head + tail[1:] for head, tail in cuts if tail]
    likely += [
        head + letter + tail[1:] for head, tail in cuts if tail and len(word) > 5 for letter in string.ascii_lowercase
    ]
    known = index.frequencies(set(map(words.stem, likely)))
    found = [each for each in likely if words.stem(each) in known or each in words.STOP_WORDS]
    return max(
        found, key=lambda each: (bool(encoder and encoder.knows(each)), known.get(words.stem(each), 0)), default=None
    )
