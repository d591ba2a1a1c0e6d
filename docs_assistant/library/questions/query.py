"""A question as search sees it: weighted terms, with typos mended against the docs' own words."""

import re
import string
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from docs_assistant.inference.encoder import Encoder
from docs_assistant.inference.network import Output
from docs_assistant.library import terms
from docs_assistant.library.indexes.index import Index
from docs_assistant.library.questions import language_cues, language_editions, mentions
from docs_assistant.library.questions.focus import focused
from docs_assistant.library.questions.language_editions import Edition
from docs_assistant.library.questions.mentions import Mentions
from docs_assistant.text import words
from docs_assistant.text.gist import gist
from docs_assistant.text.masking import without_masks
from docs_assistant.text.product_names import name_pattern

_MAX_TERMS = 48
_MAX_REPAIRS = 4
_CONTEXT_WEIGHT = 0.6
_EXPLANATORY = re.compile(
    r"(?i)(?:why|wh(?:at|ich|o|en|ere)\b|(?:is|are)\b(?! there)|does|do|will|should|how (?:many|much|long|often))\b"
)
_HOW_TO = re.compile(r"(?i)\bhow (?:do|can|to|should|would)\b")
_NAME = re.compile(r"`([^`\n]{3,60})`|(?<![\w-])(--[a-z][\w-]+|[A-Z]{2,}_[A-Z_]+)")
_ENDING = re.compile("[\u3040-\u309f的是은는이가을를란]")  # hiragana, and the commonest Chinese and Korean particles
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
    edition: Edition
    """The docs in the question's language."""
    mentions: Mentions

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
        return set(terms.of(self.said))

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        """The terms that stand next to each other."""
        return set(pairwise(terms.of(self.said)))

    def new_names(self, text: str) -> set[str]:
        """Code spans, flags and variables that the question does not have already."""
        return {name for span, flag in _NAME.findall(text) if (name := (span or flag).strip("`")) not in self.text}

    @property
    def missing(self) -> int:
        """How many unknown words are not the user's own values, like r41."""
        return sum(not any(map(str.isdigit, word)) for word in self.unknown)


def parse(question: Question, product: str, index: Index, encoder: Encoder | None, semantic: bool) -> Query:
    """`semantic` says whether the index is ready for a vector."""
    text = focused(without_masks(gist(question.text)), index, encoder if semantic else None)
    text, context = _as_shown(text, index), _as_shown(without_masks(gist(question.context)), index)
    text = _without_name(text, product, index)
    edition = language_editions.for_question(text, index, question.followed_pages)
    named = mentions.find(text, product, edition, has_context=bool(context))
    asked = [word for word in _asked(text, edition) if not named.is_framing(word)][:_MAX_TERMS]
    asked = [] if context and set(asked) <= words.ASKING_FOR_MORE else asked
    around = list(dict.fromkeys(terms.of(context)))[:_MAX_TERMS]
    spoken = words.words(text)[:_MAX_TERMS]
    compounds = [words.stem(a + b) for a, b in pairwise(spoken) if a not in words.STOP_WORDS and len(a) > 2]
    known = edition.frequencies({*map(words.stem, asked), *around, *compounds})
    weights = {term: _CONTEXT_WEIGHT if asked or named.terms else 1.0 for term in around if term in known}
    weights |= {term: _CONTEXT_WEIGHT for term in compounds if term in known}  # "log in" finds "login"
    unknown: list[str] = []
    repairs = 0
    for word in asked:
        if words.stem(word) not in known:
            repairs += 1
            meant = _mended(word, edition, encoder) if repairs <= _MAX_REPAIRS else None
            if meant is None and len(word) > 3 and (longer := edition.completion(word)):  # "prod", "config"
                weights[longer] = _CONTEXT_WEIGHT
            elif meant is None:
                unknown.append(word)
            if meant is None or meant in words.STOP_WORDS:
                continue
            text, word = re.sub(rf"(?i)\b{re.escape(word)}\b", meant, text), meant
        weights[words.stem(word)] = 1.0
    weights |= dict.fromkeys(named.terms, 1.0)
    whole = f"{text} {context}" if asked or named.terms else context or text
    # Every page is about the product, so its name only blurs the meaning.
    said = " ".join(word for word in whole.split() if word.lower().rstrip(",?") != product.lower()) or text
    exact = _EXACT.findall(f"{text} {context}")[:8]
    meaning = encoder.read_query(said) if encoder and semantic and edition.is_embedded else None
    added = weights.keys() - around
    return Query(text, weights, unknown, exact, said, meaning, question.followed_pages, added, edition, named)


def _without_name(text: str, product: str, index: Index) -> str:
    """Where it only labels the question, as in "acme: …", it is no word to look for. Nor is it where the docs lack it:
    a handbook need not say "handbook"."""
    name, own = name_pattern(product), set(terms.of(product))
    if not re.search(name, text):
        return text
    rest = re.sub(rf"^(?i:(?:in|with|for|on|using) ){name}[:,]|^{name}:|\({name}\)\W*$", "", text)
    if not own <= index.frequencies(own).keys():
        rest = re.sub(rf" ?(?i:\b(?:in|with|for|on|using) (?:the |our )?)?{name},?", "", rest)
    return rest.strip() if terms.of(rest) else text


def _as_shown(text: str, index: Index) -> str:
    """Without invisible marks. One that may be a space is taken for one where the docs lack the word as a whole."""

    def shown(piece: re.Match[str]) -> str:
        own = set(terms.of(piece[0]))
        return terms.visible(piece[0] if own <= index.frequencies(own).keys() else terms.with_spaces(piece[0]))

    return text if terms.visible(text) == text else re.sub(r"\S+", shown, text)


def _asked(text: str, edition: Edition) -> list[str]:
    """The distinct words that say what the question is about."""
    found = terms.content_words(text)
    if not text.isascii():
        runs = terms.unspaced_runs(language_cues.ASKING_WITHOUT_SPACES.sub(" ", text)) or terms.unspaced_runs(text)
        found = [word for word in found if not terms.is_unspaced(word)]
        found += [word for run in runs for word in _unspaced_words(run[: _MAX_TERMS + 1], edition)]
    empty = language_cues.function_words(edition.language)
    return list(dict.fromkeys([word for word in found if word not in empty] or found))


def _unspaced_words(letters: list[str], edition: Edition) -> list[str]:
    """Most pairs that the docs lack only straddle two words or hold an ending, and are no sign of another subject.
    A character that is left alone between words is one itself."""
    pairs = list(map("".join, pairwise(letters)))
    known = edition.frequencies([*pairs, *letters])
    covered = {at + step for at, pair in enumerate(pairs) if pair in known for step in (0, 1)}
    found = [pair for pair in pairs if pair in known]
    for is_left, group in groupby(
        enumerate(letters), lambda each: each[0] not in covered and not _ENDING.match(each[1])
    ):
        if is_left:
            left = [letter for _, letter in group]
            found += list(map("".join, pairwise(left))) or left
    return found


def _mended(word: str, edition: Edition, encoder: Encoder | None) -> str | None:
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
    known = edition.frequencies(set(map(words.stem, likely)))
    found = [each for each in likely if words.stem(each) in known or each in words.STOP_WORDS]
    return max(
        found, key=lambda each: (bool(encoder and encoder.knows(each)), known.get(words.stem(each), 0)), default=None
    )
