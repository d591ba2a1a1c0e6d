"""The way in to understanding: the fitted network that suits the encoder, and what is asked of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from docs_assistant.inference import weights
from docs_assistant.inference.embeddings import Embeddings
from docs_assistant.inference.encoder import Encoder
from docs_assistant.inference.weights import networks
from docs_assistant.records.statement import LIKELY, SURE, Comparison, Statement
from docs_assistant.settings import DEFAULT_EMBEDDINGS
from docs_assistant.text import words
from docs_assistant.text.gist import gist
from docs_assistant.text.strings import clip
from docs_assistant.text.version_numbers import NEWEST_NAMES
from docs_assistant.understanding import parts, referring, syntax
from docs_assistant.understanding.interpretation import Intent, Interpretation, Part, Situation
from docs_assistant.understanding.labels import Bearing, Effect, Label, Mark
from docs_assistant.understanding.reading import Reader
from docs_assistant.understanding.statements import statement

_READ_CHARS = 8000
_REPLIES = (Label.MORE, Label.EXAMPLE, Label.PICK, Label.WRONG, Label.YES, Label.NO, Label.DUNNO)
_SECONDED = {Intent.FORGET: SURE, Intent.VERSION_CLAIM: LIKELY}
"""What deletes or overwrites is sure only if the smaller network, which errs elsewhere, gives it this much."""
_TOLD = (Label.FACT, Label.FIX, Label.OTHER, Label.ASIDE, Label.PRIVATE, Label.DOCS, Label.FOLLOW)


class Said(NamedTuple):
    statement: Statement
    asks: bool
    is_passing: bool
    """As a joke, a plan or a supposition is."""


class Interpreter:
    """Its calls block, so async code makes them in a thread."""

    def __init__(self, embeddings: Embeddings) -> None:
        self._embeddings = embeddings

    def interpret(self, message: str, situation: Situation) -> Interpretation:
        message = clip(message, _READ_CHARS)
        text = gist(message).strip()
        if not text:
            return Interpretation((Part(Intent.DOCS_QUESTION, ""),), "")
        if bare := _bare_reply(text, situation):
            return bare

        def read(reader: Reader) -> Interpretation:
            segments = reader.segments(text, situation.product)
            return parts.Message(text, segments, syntax.own_words(message), situation).interpretation()

        meant = self._with_claim_alone(read(self._reader), text, situation)
        at_stake = [each for each in _SECONDED if meant.has(each, SURE)]
        if situation.awaits_version or (meant.text(Intent.VERSION_CLAIM) or "").endswith(".x"):  # no other number
            at_stake = [each for each in at_stake if each is not Intent.VERSION_CLAIM]
        if not (at_stake and self._encoder):
            return meant
        second = read(_reader_for(weights.KEYWORDS, None))
        doubted = [each for each in at_stake if not second.has(each, _SECONDED[each])]
        checked = (each.at_most(LIKELY) if each.intent in doubted else each for each in meant.parts)
        return replace(meant, parts=tuple(checked))

    def _with_claim_alone(self, meant: Interpretation, text: str, situation: Situation) -> Interpretation:
        """A fact beside a claim blurs it, as in "I run 2.x, my shell is zsh". One that names the product, or opens
        with a line of releases, is hardly about another tool, so it is read again by itself."""
        version = meant.text(Intent.VERSION_CLAIM)
        if not version or meant.has(Intent.VERSION_CLAIM, SURE):
            return meant
        segments = self._reader.segments(text, situation.product)
        claims = [each for each in segments if any(span.mark is Mark.OWN for span in each.spans)]
        has_doubters = any(each.label in (Label.OTHER, Label.ASIDE) for each in segments)
        if len(claims) != 1 or len(segments) == 1 or has_doubters:
            return meant
        opens_with_a_line = claims[0] is segments[0] and version.endswith(".x")
        if not opens_with_a_line and situation.product.lower() not in claims[0].text.lower():
            return meant
        alone = self.interpret(claims[0].text.rstrip(",;"), situation)
        if alone.text(Intent.VERSION_CLAIM) != version or not alone.has(Intent.VERSION_CLAIM, SURE):
            return meant
        kept = (each for each in meant.parts if each.intent is not Intent.VERSION_CLAIM)
        return replace(meant, parts=(*alone.every(Intent.VERSION_CLAIM), *kept))

    def leans_back(self, message: str, product: str, *, is_recent: bool) -> bool:
        """Whether it makes sense only as the next thing in a conversation, as "more" and "no wait, make that 8" do.
        Soon after an answer, so does one that opens with a complaint."""
        if not message.strip():
            return False
        segments = self._reader.segments(message.strip(), product)
        telling = [each for each in segments if each.label is not Label.CHAT]
        points_back = any(each.topic == "last" and each.label in (Label.FIX, Label.FORGET) for each in telling)
        replies = bool(telling) and all(each.label in _REPLIES for each in telling)
        objects = is_recent and any(each.chance(Label.WRONG) >= SURE for each in telling[:1])
        return (
            points_back or replies or objects or _bare_reply(message.strip(), Situation(awaits_choice=True)) is not None
        )

    def things_said(self, message: str) -> list[Said]:
        """The parts of an earlier message that tell something, or ask the docs."""
        return [
            Said(statement(each), each.label in (Label.DOCS, Label.FOLLOW), each.chance(Label.ASIDE) >= SURE)
            for each in self._reader.segments(gist(clip(message, _READ_CHARS)))
            if each.label in _TOLD
        ]

    def read_fact(self, text: str) -> Statement:
        if not text.strip():
            return Statement(text)
        return replace(statement(self._reader.whole(text)), text=text, only_ends=False, points_back=False)

    def compare(self, fact: str, later: str) -> Comparison:
        if not (fact.strip() and later.strip()):
            return Comparison()
        bearings, effects = self._reader.compare(fact, later)
        chances = bearings[Bearing.MEANT], bearings[Bearing.NEAR], effects[Effect.REPEATS], effects[Effect.REPLACES]
        return Comparison(*map(float, chances))

    def referred_to(self, question: str, exchanges: Sequence[tuple[str, str]]) -> list[float]:
        """For each message with its reply, the chance that the question is about it."""
        return referring.chances(question, exchanges, self._encoder, referring.load(self._fitted_for))

    def is_everyday(self, text: str) -> bool:
        return set(words.terms(text)) <= networks.everyday_terms()

    @cached_property
    def _encoder(self) -> Encoder | None:
        """One that the network was not fitted on is of no use to it."""
        encoder = self._embeddings.encoder()
        is_fitted = encoder and encoder.identity == networks.load(networks.file_of(DEFAULT_EMBEDDINGS)).identity
        return encoder if is_fitted else None

    @property
    def _fitted_for(self) -> str:
        return DEFAULT_EMBEDDINGS if self._encoder else weights.KEYWORDS

    @cached_property
    def _reader(self) -> Reader:
        return _reader_for(self._fitted_for, self._encoder)


def _reader_for(name: str, encoder: Encoder | None) -> Reader:
    return Reader(networks.load(networks.file_of(name)).named, encoder)


def _bare_reply(text: str, situation: Situation) -> Interpretation | None:
    """A number, a yes or a no alone has no words to go by: it means what the last reply left open."""
    word = text.rstrip(".!?").lower()
    if word in ("yes", "y", "no", "n"):
        is_yes = word[0] == "y"
        offered = (
            [Part(Intent.VERSION_CLAIM, situation.offered_version)] if is_yes and situation.offered_version else []
        )
        return Interpretation((Part(Intent.YES if is_yes else Intent.NO, text), *offered))
    if situation.awaits_choice and syntax.only_picks(text):
        return Interpretation(tuple(Part(Intent.CHOICE, str(each)) for each in syntax.places_in(text)))
    if situation.follows_answer and syntax.only_picks(word) and word.isdecimal():
        return Interpretation((Part(Intent.CHOICE, word), Part(Intent.FOLLOW_UP, text)), "")
    version = syntax.version_in(text, situation.product) if situation.has_versions else None
    has_its_look = word.startswith("v") or not word.isalnum()  # "2" and "two" could be anything
    is_stated = has_its_look and not text.endswith("?") and not situation.awaits_choice
    if version and (situation.awaits_version or (is_stated and version[0].isdecimal())):
        return Interpretation((Part(Intent.VERSION_CLAIM, version),))
    if word in NEWEST_NAMES and situation.known_versions:
        return Interpretation((Part(Intent.ABOUT_NEWEST_VERSION, text),), text)
    return None
