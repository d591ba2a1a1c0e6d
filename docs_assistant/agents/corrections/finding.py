"""The verified answer for a question, as the docs agent and the MCP server both look for it. Its calls block."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from docs_assistant import wording
from docs_assistant.agents.corrections import anchoring
from docs_assistant.agents.corrections.anchoring import Standing
from docs_assistant.agents.docs import excerpting, lookups
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.library.quotes import quoting
from docs_assistant.records.answer import Answer, Excerpt, Verification
from docs_assistant.records.reasons import Reason
from docs_assistant.team import answers
from docs_assistant.team.answers import Verified
from docs_assistant.text.strings import day, stamp

_WORDS_FOR_DOCS_NOW = 30
_WORDS_SHOWN_OF_DOCS_NOW = 100


@dataclass(frozen=True)
class Found:
    standing: Standing | None = None
    version: str | None = None
    """The asker's."""
    similar: str = ""
    """A verified question that may be the same."""
    needs_version: Library | None = None
    """Where there is an answer for one version, and the asker's is not known."""


def find(wordings: Sequence[str], versions: dict[Library, str | None], every: Sequence[Verified]) -> Found:
    """`versions` has the asker's, for each product that may be meant, the likeliest first."""
    similar = ""
    for library, version in versions.items():
        own = sorted((each for each in every if library.is_called(each.product)), key=lambda each: not each.version)
        fitting = [each for each in own if not each.version or _is_for(each, library, version)]
        others = [] if version or not library.versions else [each for each in own if each.version]
        for asked in wordings:
            closest = answers.closest(asked, fitting, library.embeddings.encoder())
            if closest and closest[1].is_same:
                return Found(anchoring.standing(closest[0], library, version), version)
            if (other := answers.closest(asked, others, library.embeddings.encoder())) and other[1].is_same:
                return Found(needs_version=library)
            similar = similar or (closest[0].question if closest else "")
    return Found(similar=similar)


def as_answer(standing: Standing, version: str | None) -> Answer:
    verified, written_for = standing.verified, standing.written_for()
    verification = Verification(
        revision=verified.revision,
        question=verified.question,
        text=verified.text,
        version=verified.version,
        added_by=verified.author,
        on=day(verified.at),
        stale=standing.stale,
        written_for=tuple(written_for) if version and version not in written_for else (),
    )
    answer = Answer(reason=Reason.VERIFIED, product=standing.library.name, version=version, verified=verification)
    if not standing.stale:
        whole = (each.but(text=source.text) for each, source in zip(standing.excerpts, verified.sources, strict=True))
        return answer.but(excerpts=standing.excerpts, listed=tuple(whole))
    return answer.but(
        reason=Reason.VERIFIED_STALE,
        verified=verification.but(text=standing.said),
        excerpts=_docs_now(standing, version, _WORDS_FOR_DOCS_NOW),
        listed=_docs_now(standing, version, _WORDS_SHOWN_OF_DOCS_NOW),
    )


def with_verified(result: dict[str, Any], found: Found, query: str) -> dict[str, Any]:
    """A search's result, led by the verified answer if there is one."""
    if not (standing := found.standing):
        return result
    verified, answer = standing.verified, as_answer(standing, found.version).but(query=query)
    quoted = zip(standing.excerpts, verified.sources, strict=True)
    about = {
        "question": verified.question,
        "text": verified.text,
        "passages": [each.citation.as_source() | {"text": source.text} for each, source in quoted],
        "verified_by": verified.author or None,
        "verified_at": stamp(verified.at),
        "stale": bool(standing.stale),
    }
    return {"verified": about} | result | {"verdict": answer.status.value, "excerpt": wording.render(answer)}


def _is_for(verified: Verified, library: Library, version: str | None) -> bool:
    """An answer for 1.4 also serves 1.4.2."""
    own = library.versions.resolve(verified.version)
    return bool(own and version) and (own == version or f"{version}.".startswith(f"{own}.".removesuffix("x.")))


def _docs_now(standing: Standing, version: str | None, words: int) -> tuple[Excerpt, ...]:
    """From the passage that has changed, or where that is gone, from the best that is left."""
    library, question = standing.library, Question(standing.verified.question)
    pairs = zip(standing.verified.sources, standing.passages, strict=True)
    if changed := next((now for then, now in pairs if now and now.fingerprint != then.citation.fingerprint), None):
        quote = quoting.quote(library.reread(question, [changed])[0], (), words)
        return (excerpting.excerpt_of(library, quote.pieces[0]),)
    found = lookups.search(library, question, version or library.versions.newest, for_chat_model=True)
    if not found.answer.excerpts:
        return ()
    return (excerpting.excerpt_of(library, quoting.quote(found.shown[0], (), words).pieces[0]),)
