"""Adding, confirming and checking verified answers."""

import asyncio
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from docs_assistant.agents.corrections import anchoring
from docs_assistant.agents.corrections.anchoring import Standing
from docs_assistant.errors import InputError
from docs_assistant.library.collection import Asker, Collection
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.library.splitting import browsing
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.memory.store import Memory
from docs_assistant.notices import notice
from docs_assistant.records.answer import Answer
from docs_assistant.team import answers
from docs_assistant.team.answers import Verified
from docs_assistant.text import words
from docs_assistant.text.masking import announce, mask
from docs_assistant.text.strings import checked_message, counted, listed

MAX_QUESTION_CHARS, MAX_TEXT_CHARS, MAX_SOURCES = 500, 4000, 5
ALL_VERSIONS = "all"


@dataclass(frozen=True)
class Draft:
    """As the user gave it."""

    question: str
    texts: Sequence[str]
    sources: Sequence[str]
    """Each is PAGE:LINE, or the number of a source of `last`."""
    version: str | None
    last: Answer | None = None
    """The user's last answer."""
    is_for_last: bool = False
    """Whether the question is that answer's."""


def needs_last_answer(sources: Sequence[str]) -> bool:
    return any(map(_is_number, sources))


async def add(
    draft: Draft, docs: Collection, asker: Asker, memory: Memory, user: str
) -> tuple[Standing, list[Verified]]:
    """Also returns those that it replaces, which have the same question and version."""
    verified, library = await asyncio.to_thread(_made, draft, docs, asker, user)
    verified = replace(verified, at=await memory.now(user))
    rivals = [
        each
        for each in await memory.read(answers.every)
        if library.is_called(each.product) and each.version == verified.version
    ]
    replaced = [
        each for each in rivals if each.question.casefold().rstrip("?") == verified.question.casefold().rstrip("?")
    ]
    await memory.write(answers.add, verified, replaced)
    others = [each for each in rivals if each not in replaced]
    closest = await asyncio.to_thread(lambda: answers.closest(verified.question, others, library.embeddings.encoder()))
    if closest and closest[1].is_same:
        notice(f"{closest[0].id} answers much the same: “{closest[0].question}”. `answers remove` drops either one.")
    return await asyncio.to_thread(anchoring.standing, verified, library, asker.version_of(library)), replaced


async def confirm(standing: Standing, memory: Memory, user: str) -> Verified:
    """It then rests on the passages as they are now, and carries this user's name."""
    verified = standing.up_to_date
    if not verified.text and not any(standing.passages):
        raise InputError(
            f"Nothing is left of {verified.id}, since its passage is gone. Give the question another source with "
            f"`answers add`, or run `answers remove {verified.id}`."
        )
    sources = []
    for then, now in zip(verified.sources, standing.passages, strict=True):
        if not now:
            notice(f"Its passage in {then.citation.page} is gone, so it no longer names that.")
        elif now.fingerprint == then.citation.fingerprint:
            sources.append(then)
        else:
            sources.append(await asyncio.to_thread(anchoring.source_of, standing.library, now, verified.question))
    confirmed = replace(verified, sources=tuple(sources), author=user, at=await memory.now(user))
    await memory.write(answers.confirm, confirmed)
    return confirmed


def checked(every: Sequence[Verified], docs: Collection, asker: Asker) -> dict[str, Standing]:
    """By id, those whose docs are at hand. This blocks."""
    if any(docs.get(each.product) for each in every):
        docs.refresh()
    pairs = ((each, docs.get(each.product)) for each in every)
    return {each.id: anchoring.standing(each, own, asker.version_of(own)) for each, own in pairs if own}


def _made(draft: Draft, docs: Collection, asker: Asker, user: str) -> tuple[Verified, Library]:
    if not draft.texts and not draft.sources:
        raise InputError("Give the answer: --source PAGE:LINE for a passage of the docs, --text for your own, or both.")
    if len(draft.sources) > MAX_SOURCES:
        raise InputError(f"A verified answer has at most {MAX_SOURCES} sources. Leave some out.")
    docs.refresh(draft.question)
    question = " ".join(_cleaned(draft.question, "question", MAX_QUESTION_CHARS, docs).split())
    if not words.words(question):
        raise InputError("The question has no words. Write it as someone would ask it.")
    texts = [checked_message(each, "text") for each in draft.texts]
    text = _cleaned("\n\n".join(texts), "text", MAX_TEXT_CHARS, docs) if texts else ""

    asked_of = docs.get(draft.last.product) if draft.last and draft.is_for_last else None
    likeliest = [*docs.named_in(question), asked_of or docs.choose(Question(question), asker)[0].library]
    places = [_place(each, draft, docs, likeliest, asker) for each in draft.sources]
    library = places[0][0] if places else likeliest[0]
    if len(products := list(dict.fromkeys(each.name for each, *_ in places))) > 1:
        raise InputError(f"The sources are from {listed(products)}. A verified answer is for one product.")
    lines = {passage: line for _, passage, line in places}
    verified = Verified(
        id=secrets.token_hex(4),
        product=library.name,
        version=_version(draft, library, list(lines)),
        question=question,
        text=text,
        sources=tuple(anchoring.source_of(library, passage, question, line) for passage, line in lines.items()),
        author=user,
        at=0,
    )
    if encoder := library.embeddings.encoder():
        vector = answers.packed_vector(question, encoder, library.name)
        verified = replace(verified, model=encoder.identity, vector=vector)
    return verified, library


def _cleaned(typed: str, what: str, most: int, docs: Collection) -> str:
    typed = checked_message(typed, what)
    if len(typed) > most:
        raise InputError(f"A verified answer's {what} holds at most {most:,} characters. Shorten it.")
    announce(typed, masked := mask(typed, docs.contains))
    return masked


def _is_number(source: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,9}", source))


def _place(
    source: str, draft: Draft, docs: Collection, likeliest: list[Library], asker: Asker
) -> tuple[Library, Passage, int]:
    """With the line that was pointed at."""
    if _is_number(source):
        offered = draft.last.sources if draft.last else ()
        if not 1 <= int(source) <= len(offered):
            raise InputError(f"The last answer has {counted(len(offered), 'source')}. Name another one as PAGE:LINE.")
        citation = offered[int(source) - 1]
        library = docs.get(citation.docs or likeliest[0].name)
        if not library or not (passage := browsing.cited(library.passages_of(citation.page), citation)):
            raise InputError(f"The docs in use do not have that passage of {citation.page}. Check --pages or --docs.")
        return library, passage, citation.line
    if not (place := re.fullmatch(r"(.+):([1-9][0-9]{0,8})", checked_message(source, "source"))):
        raise InputError(f"{source[:80]!r} is no source. Write it as PAGE:LINE, which `docs-assistant search` shows.")
    library, name = docs.holding(place[1], likeliest)
    page, line = (
        library.find_page(name, library.versions.resolve(draft.version or "") or asker.version_of(library)),
        int(place[2]),
    )
    passages = library.passages_of(page)
    if not passages or line > browsing.last_line(passages, page):
        raise InputError(f"{page} has no text at line {line}. `docs-assistant show {page}` lists its passages.")
    return library, browsing.at_line(passages, page, line), line


def _version(draft: Draft, library: Library, passages: list[Passage]) -> str:
    """For all, unless one is named. A correction of the last answer is for its version, if that had a say in it."""
    if draft.version is not None:
        return "" if draft.version.lower() == ALL_VERSIONS else library.checked_version(draft.version)
    versions, last = library.versions, draft.last
    if draft.is_for_last and last and last.version and library.is_called(last.product) and not versions.are_releases:
        given = (browsing.cited(library.passages_of(each.page), each) for each in last.citations)
        if any(each and versions.covered_by(each.scope) for each in passages or given):
            return last.version
    covered = [own for each in passages if 0 < len(own := versions.covered_by(each.scope)) < len(versions.known)]
    if covered and not versions.are_releases:
        notice(f"The source is written for {listed(covered[0])}. `--docs-version {covered[0][-1]}` limits it to that.")
    return ""
