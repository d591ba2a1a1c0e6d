"""The `Interpreter` that goes by patterns: `cues` for intent, `claims` for versions and `extraction` for facts."""

from collections.abc import Iterator

from docs_assistant.records.statement import Statement
from docs_assistant.text import words
from docs_assistant.text.gist import gist
from docs_assistant.text.strings import clip, one_line
from docs_assistant.understanding import claims, cues, extraction, going_on
from docs_assistant.understanding.interpretation import (
    LIKELY,
    POSSIBLE,
    SURE,
    Intent,
    Interpretation,
    Part,
    Situation,
)

_READ_CHARS = 8000
_SUBJECT_CHARS = 300


class RuleInterpreter:
    def interpret(self, message: str, situation: Situation) -> Interpretation:
        text = gist(clip(message, _READ_CHARS))
        if (doomed := cues.to_forget(text)) is not None:
            version = [Part(Intent.FORGET_VERSION, doomed)] if "version" in words.words(doomed) else []
            return Interpretation((Part(Intent.FORGET, doomed), *version))
        if situation.awaits_version and situation.known_versions:
            if cues.knows_no_version(text):
                return Interpretation((Part(Intent.VERSION_UNKNOWN, text),))
            text = claims.as_number(text, situation.known_versions)

        if situation.follows_answer and not situation.has_piped_input and (request := going_on.read(text)):
            return Interpretation((request, Part(Intent.FOLLOW_UP, text), Part(Intent.DOCS_QUESTION, "", LIKELY)))

        said = claims.Claims(None, None, text)
        if situation.has_versions:
            said = claims.read(text, situation.product, list(situation.known_versions))
        question, setting = claims.without_facts(said.rest)
        statements = tuple(extraction.extract(message))

        parts = [
            *_versions(said),
            *_requests(message, text),
            *(Part(Intent.STATEMENT, each.text) for each in statements),
        ]
        if situation.has_piped_input or not cues.is_pleasantry(question):
            parts += _readings(question, situation)
            if cues.asks_own_version(question if said.own else text, situation.product):
                parts.append(Part(Intent.ABOUT_OWN_VERSION, question))
        elif cues.is_pleasantry(message):
            parts.append(Part(Intent.SMALL_TALK, message))
        stands_alone = not (cues.follows_up(said.rest) or cues.is_pleasantry(said.rest))
        subject = one_line(said.rest, _SUBJECT_CHARS) if stands_alone else ""
        return Interpretation(tuple(parts), statements, setting, cues.keywords(question), subject)

    def read_fact(self, text: str) -> Statement:
        return extraction.understand(text)


def _versions(said: claims.Claims) -> Iterator[Part]:
    if said.own:
        yield Part(Intent.VERSION_CLAIM, said.own)
    if said.asked_about:
        yield Part(Intent.VERSION_MENTION, said.asked_about)


def _requests(message: str, text: str) -> Iterator[Part]:
    """A possible request does nothing by itself. It lets a chat model use the tool, if the model reads it so."""
    if fact := cues.to_remember(text):
        yield Part(Intent.REMEMBER, fact)
    elif cues.speaks_of_remembering(message):
        yield Part(Intent.REMEMBER, text, POSSIBLE)
    if cues.speaks_of_forgetting(message):
        yield Part(Intent.FORGET, text, POSSIBLE)


def _readings(question: str, situation: Situation) -> list[Part]:
    """Every way in which the question could be meant. It may always be one for the docs."""
    is_how_to, sentences = cues.is_how_to(question), words.sentences(question)
    confidence = {Intent.DOCS_QUESTION: SURE if is_how_to else LIKELY if words.has_question(question) else POSSIBLE}

    refers_back = cues.refers_back(question) and not situation.has_piped_input
    if refers_back:  # "You said … How do I …?" still wants the docs if memory has nothing
        confidence[Intent.ABOUT_PAST] = LIKELY if is_how_to and len(sentences) > 1 else SURE
    elif cues.may_refer_back(question):
        confidence[Intent.ABOUT_PAST] = POSSIBLE

    topic = cues.keywords(question) - {"know"}
    asks_about_self = cues.asks_about_self(question)
    is_personal = not is_how_to and (refers_back or asks_about_self)
    if is_personal:
        confidence[Intent.ABOUT_SELF] = SURE if asks_about_self else LIKELY
    elif not is_how_to and len(topic) > 1 and words.is_question(question):
        confidence[Intent.ABOUT_SELF] = POSSIBLE
    if is_personal and not topic and cues.asks_for_profile(question):
        confidence[Intent.ABOUT_PROFILE] = SURE
    elif cues.asks_the_assistant(question):
        confidence[Intent.ABOUT_ADVICE] = SURE

    if cues.follows_up(question):
        confidence[Intent.FOLLOW_UP] = SURE
    if cues.reads_as_statement(question):
        confidence[Intent.STATEMENT] = POSSIBLE
    return [Part(intent, question, level) for intent, level in confidence.items()]
