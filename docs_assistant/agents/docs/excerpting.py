"""From what the docs have to an `Answer` that quotes them, within a number of words."""

from collections.abc import Callable
from functools import partial

from docs_assistant import wording
from docs_assistant.library.library import Library
from docs_assistant.library.quotes import quoting
from docs_assistant.library.quotes.quoting import Piece, Quote
from docs_assistant.library.scoring.finding import Finding
from docs_assistant.library.splitting.passages import CUT, Passage
from docs_assistant.library.versions import VersionMarkers
from docs_assistant.records.answer import Answer, Excerpt, Pending, VersionNote
from docs_assistant.records.reasons import Reason
from docs_assistant.text import version_numbers

MOST_VERSIONS_NAMED = 3


def answer_from(library: Library, finding: Finding, version: str | None, max_words: int) -> tuple[Answer, Quote | None]:
    candidates = finding.candidates
    answer = Answer(
        reason=finding.reason,
        product=library.name,
        version=version,
        missing_words=finding.missing_words,
        confidence=finding.confidence,
    )
    if finding.reason is Reason.VERSION_MATTERS:
        return answer.but(pending=Pending(kind="version", choices=finding.differing_versions)), None
    if finding.reason is Reason.NO_MATCH or not candidates:
        return answer, None
    quote_within = partial(quoting.quote, candidates[0], candidates, may_join=True)
    return with_quotation(library, answer, candidates[0].passage, quote_within, max_words)


def with_quotation(
    library: Library, answer: Answer, lead: Passage, quote_within: Callable[[int], Quote], max_words: int
) -> tuple[Answer, Quote]:
    """`quote_within` takes a number of words."""
    # Room is left for the longest frame that the quotation could need: the whole passage's note, and its name.
    reason, version = answer.reason, answer.version
    frame = answer.but(
        version_note=_version_note(library, reason, lead, lead.text, version), excerpts=(frame_of(library, lead),)
    )
    quote = quote_within(max_words - wording.words_around_quotation(frame))
    note = _version_note(library, reason, lead, quote.text, version)
    opens_with = VersionNote(
        kind="for_versions", versions=(VersionMarkers(answer.product).paragraph_scope(quote.text),)
    )
    if version and note == opens_with:
        note = None
    if wording.words_around_quotation(frame.but(version_note=note)) > wording.words_around_quotation(frame):
        note = frame.version_note
    return answer.but(excerpts=tuple(excerpt_of(library, each) for each in quote.pieces), version_note=note), quote


def frame_of(library: Library, passage: Passage) -> Excerpt:
    """An excerpt before its text is chosen."""
    return excerpt_of(library, Piece([passage], passage.line, CUT))


def excerpt_of(library: Library, piece: Piece) -> Excerpt:
    lead, *more = piece.passages
    citation = library.cite(lead, piece.line).but(more_fingerprints=tuple(each.fingerprint for each in more))
    is_named = lead.name in lead.blocks[0].text.replace("`", "") or len(piece.passages) > 1
    label = quoting.label(lead.heading if is_named else f"{lead.heading} > {lead.name}")
    return Excerpt(citation=citation, text=piece.text, label=label)


def _version_note(
    library: Library, reason: Reason, passage: Passage, text: str, version: str | None
) -> VersionNote | None:
    """How `text`, which is from the passage, stands to the version."""
    covered = library.versions.covered_by(passage.scope)
    named = tuple(covered[:MOST_VERSIONS_NAMED])
    if not version:
        is_for_some = covered and len(covered) < len(library.versions.known)
        return VersionNote(kind="for_versions", versions=named) if is_for_some else None
    if reason is Reason.STILL_FETCHING:
        return VersionNote(kind="for_versions", versions=named)
    if reason is Reason.OTHER_VERSION:
        is_newer = version_numbers.is_before(version, covered[0])
        return VersionNote(kind="only_newer" if is_newer else "only_other", versions=named)
    markers = VersionMarkers(library.name)
    since, until = passage.since or markers.since(text), passage.until or markers.until(text)
    if since and version_numbers.is_before(version, since):
        return VersionNote(kind="added_later", versions=(since,))
    if until and version_numbers.has_reached(version, until):
        return VersionNote(kind="removed", versions=(until,))
    return VersionNote(kind="for_versions", versions=(version,))
