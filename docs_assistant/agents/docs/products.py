"""Where there are several docs sets: which product a message is about, and whose each version in it is."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from docs_assistant.agents.docs.following import TURNS_THAT_A_QUESTION_WAITS
from docs_assistant.library.collection import LEANING, Asker, Collection, Pick
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.records.reasons import Reason
from docs_assistant.records.statement import LIKELY, SURE
from docs_assistant.text import words
from docs_assistant.text.gist import gist
from docs_assistant.text.product_names import name_pattern
from docs_assistant.text.version_numbers import NUMBER
from docs_assistant.understanding import syntax
from docs_assistant.understanding.interpretation import PERSONAL, Intent, Interpretation, Part
from docs_assistant.understanding.upgrades import Upgrade

if TYPE_CHECKING:
    from docs_assistant.agents.docs.turn import DocsTurn

_VERSIONS = (Intent.VERSION_CLAIM, Intent.VERSION_MENTION)
_NAMING_A_PRODUCT = (Reason.VERSION_SAVED, Reason.VERSION_RECALLED, Reason.NO_VERSION_SAVED, Reason.NEWEST_VERSION)
_LAST, _FOLLOWED = 16, 800
"""How many times as likely the product last asked about is, and that for a follow-up. Set by hand, as `LEANING` is."""
_JOINED = re.compile(r",? (?:and|with|plus|&) |, ?")


def first_guess(turn: "DocsTurn") -> Library:
    """The product by which the message is read at first."""
    named, last = turn.named, _last_asked(turn)
    likeliest = [each for each in (last, *named) if each and (each in named or not named)] or list(turn.docs)
    if not named and syntax.has_version(turn.message):
        return next((each for each in (*likeliest, *turn.docs) if each.versions), likeliest[0])
    return likeliest[0]


def settle(turn: "DocsTurn") -> None:
    """Once the message has been read. If it proves to be about another product, it is read again as about that."""
    if asked := _asked_again(turn):
        turn.interpretation = Interpretation((Part(Intent.DOCS_QUESTION, asked),), asked, subject=asked)
        turn.turn_to(turn.named[0], reads_again=False)
        turn.upgrade = Upgrade(None, None, "") if turn.last_answer and turn.last_answer.compared else None
        return
    turn.picks = _picks(turn)
    if (best := turn.picks[0]).library is not turn.library:
        turn.turn_to(best.library)
    claims = _claims(turn)
    turn.further_versions = {each.library: each.number for each in claims if each.library is not turn.library}
    own = next((reading for each, reading in claims.items() if each.library is turn.library), None)
    turn.interpretation = own or _with_own_versions(turn)
    if len(pairs := [each for each in _pairs(turn) if each not in claims]) > 1:
        turn.versions_asked = {each.library: each.number for each in pairs}
    turn.drop_readings()


def _picks(turn: "DocsTurn") -> list[Pick]:
    meant, last, docs = turn.interpretation, _last_asked(turn), turn.docs
    if turn.goes_on and not turn.named:
        sources = next(each.sources for each in reversed(turn.thread) if each.sources)
        return [Pick(docs.get(sources[min(turn.source_number, len(sources)) - 1].docs) or turn.library, 1.0)]
    if turn.to_confirm and turn.last_answer and meant.asks < LIKELY and not turn.named:
        return [Pick(docs.get(turn.last_answer.product) or turn.library, 1.0)]
    if meant.question is None and not turn.named and (awaited := _awaited(turn)):
        is_open = last and last is not awaited and last.versions.resolve(meant.text(Intent.VERSION_CLAIM) or "")
        return [Pick(awaited, LIKELY if is_open else 1.0)]

    asker = Asker(turn.state, {each.name: _leaning(turn, each, last) for each in docs}, turn.message)
    if meant.question is None or meant.confidence(Intent.ABOUT_NEWEST_VERSION, *PERSONAL) >= SURE or turn.upgrade:
        return _able(turn).by_leanings(asker)
    question = turn.question or Question(turn.message)
    if meant.has(Intent.FOLLOW_UP) and not turn.piped:  # what it leans on is about the last product, and may name it
        question = Question(question.text)
    return docs.choose(question, asker)


def _leaning(turn: "DocsTurn", library: Library, last: Library | None) -> float:
    meant = turn.interpretation
    typed = next(filter(None, map(meant.text, _VERSIONS)), "")
    has_that_version = library.versions.known and library.versions.resolve(typed)
    leaning = LEANING if library in turn.usual or library.saved_version(turn.state) else 1
    if library is last:
        leaning = _FOLLOWED if meant.has(Intent.FOLLOW_UP) and not turn.named else _LAST
    return leaning * (LEANING if has_that_version else 1)


def _able(turn: "DocsTurn") -> Collection:
    """The sets of which the message makes sense, as far as it speaks of versions."""
    meant, able = turn.interpretation, list(turn.docs)
    if turn.named:
        return turn.docs
    if typed := turn.upgrade.versions if turn.upgrade else tuple(filter(None, map(meant.text, _VERSIONS))):
        able = [each for each in able if all(map(each.versions.resolve, typed))]
        able = [each for each in able if each.versions.known and turn.upgrade] or able
    elif meant.has(Intent.ABOUT_OWN_VERSION) or meant.has(Intent.FORGET):
        able = [each for each in able if each.saved_version(turn.state)]
    return Collection(able or [each for each in turn.docs if each.versions] or list(turn.docs))


def _last_asked(turn: "DocsTurn") -> Library | None:
    answers = (each.answer for each in reversed(turn.history) if each.answer)
    telling = next((each for each in answers if each.sources or each.pending or each.reason in _NAMING_A_PRODUCT), None)
    return turn.docs.get(telling.product) if telling else None


def _awaited(turn: "DocsTurn") -> Library | None:
    """The product whose version was lately asked for, and has not been given."""
    changed: set[str] = set()
    for exchange in reversed(turn.history[-TURNS_THAT_A_QUESTION_WAITS:]):
        library = turn.docs.get(exchange.answer.product) if exchange.answer and exchange.answer.pending else None
        if library and library.version_key not in changed:
            return library
        changed |= exchange.changed_state
    return None


def _asked_again(turn: "DocsTurn") -> str:
    """The last question, if the message only names another product, as "and in acme?" does."""
    last = turn.last_answer
    if not (last and last.query and len(turn.named) == 1) or (turn.named[0].is_called(last.product) and not last.rival):
        return ""
    if words.terms(re.sub(name_pattern(turn.named[0].name), "", turn.message)):
        return ""
    return re.sub(name_pattern(last.product), lambda _: turn.named[0].name, last.query)


@dataclass(frozen=True)
class _Pair:
    """A product's name with a number right after it."""

    library: Library
    number: str
    start: int
    end: int


def _pairs(turn: "DocsTurn") -> list[_Pair]:
    text, tail = gist(turn.message), rf"(?i:(?:[ @]|==)(?:version )?v?)({NUMBER})(?![\w:])"
    found = [(each, re.search(name_pattern(each.name) + tail, text)) for each in turn.named]
    return sorted((_Pair(each, at[1], *at.span()) for each, at in found if at), key=lambda each: each.start)


def _claims(turn: "DocsTurn") -> dict[_Pair, Interpretation]:
    """The versions that the user surely runs, where the message has some of other products; each with the reading
    that says so. Of a list of them, each is read as if it stood alone."""
    pairs, text, claims = _pairs(turn), gist(turn.message), {}
    if all(each.library is turn.library for each in pairs):
        return {}
    is_a_list = all(_JOINED.fullmatch(text[one.end : other.start]) for one, other in pairwise(pairs))
    for pair in pairs:
        alone = text[: pairs[0].start] + text[pair.start : pair.end] + text[pairs[-1].end :] if is_a_list else text
        if (reading := turn.read_as_about(pair.library, alone)).text(Intent.VERSION_CLAIM, SURE) == pair.number.lower():
            claims[pair] = reading
    return claims


def _with_own_versions(turn: "DocsTurn") -> Interpretation:
    """A number after another product's name is not this one's. One after no name is only as sure as the product is."""
    meant, pairs = turn.interpretation, _pairs(turn)
    foreign = {each.number.lower() for each in pairs if each.library is not turn.library}
    foreign -= {each.number.lower() for each in pairs if each.library is turn.library}
    parts = [each for each in meant.parts if each.intent not in _VERSIONS or each.text not in foreign]
    if turn.library not in turn.named and turn.picks[0].chance < SURE:
        parts = [each.at_most(LIKELY) if each.intent is Intent.VERSION_CLAIM else each for each in parts]
    return replace(meant, parts=tuple(parts))
