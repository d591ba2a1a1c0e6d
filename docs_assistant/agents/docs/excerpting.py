"""From what the docs have to an `Answer` that quotes them, within a number of words."""

from docs_assistant import wording
from docs_assistant.library import quoting
from docs_assistant.library.candidates import Candidate
from docs_assistant.library.finding import Finding
from docs_assistant.library.library import Library
from docs_assistant.library.passages import Passage
from docs_assistant.library.versions import VersionMarkers
from docs_assistant.records.answer import Answer, Excerpt, Pending, VersionNote
from docs_assistant.records.reasons import Reason
from docs_assistant.text import version_numbers

_MOST_VERSIONS_NAMED = 3


def answer_from(
    library: Library, finding: Finding, version: str | None, max_words: int
) -> tuple[Answer, list[Candidate]]:
    """Also returns the candidates, with the quoted ones first."""
    product, candidates = library.site.product, finding.candidates
    answer = Answer(reason=finding.reason, product=product, version=version, missing_words=finding.missing_words)
    if finding.reason is Reason.VERSION_MATTERS:
        return answer.but(pending=Pending(kind="version", choices=finding.differing_versions)), candidates
    if finding.reason is Reason.NO_MATCH:
        return answer, candidates

    # Room is left for the longest frame that the quotation could need: the whole passage's note, and two citations.
    best = candidates[0].passage
    frame = answer.but(
        version_note=_version_note(library, finding.reason, best, best.text, version),
        excerpts=(Excerpt(citation=library.cite(best)),) * 2,
    )
    pieces = quoting.quote(candidates, max_words - wording.words_around_quotation(frame)).pieces
    quotation = "\n\n".join(piece.text for piece in pieces)
    note = _version_note(library, finding.reason, best, quotation, version)
    if (
        note == VersionNote(kind="for_versions", versions=(VersionMarkers(product).paragraph_scope(quotation),))
        and version
    ):
        note = None  # the quotation opens with the version itself
    if wording.words_around_quotation(frame.but(version_note=note)) > wording.words_around_quotation(frame):
        note = frame.version_note

    excerpts = tuple(Excerpt(citation=library.cite(piece.passage, piece.line), text=piece.text) for piece in pieces)
    quoted = [each for piece in pieces for each in candidates if each.passage is piece.passage]
    others = [each for each in candidates if all(each.passage is not piece.passage for piece in pieces)]
    return answer.but(excerpts=excerpts, version_note=note), quoted + others


def _version_note(
    library: Library, reason: Reason, passage: Passage, text: str, version: str | None
) -> VersionNote | None:
    """How `text`, which is from the passage, stands to the version."""
    covered = library.versions.covered_by(passage.scope)
    named = tuple(covered[:_MOST_VERSIONS_NAMED])
    if not version:
        is_for_some = covered and len(covered) < len(library.versions.known)
        return VersionNote(kind="for_versions", versions=named) if is_for_some else None
    if reason is Reason.OTHER_VERSION:
        is_newer = version_numbers.is_before(version, covered[0])
        return VersionNote(kind="only_newer" if is_newer else "only_other", versions=named)
    markers = VersionMarkers(library.site.product)
    since, until = passage.since or markers.since(text), passage.until or markers.until(text)
    if since and version_numbers.is_before(version, since):
        return VersionNote(kind="added_later", versions=(since,))
    if until and version_numbers.has_reached(version, until):
        return VersionNote(kind="removed", versions=(until,))
    return VersionNote(kind="for_versions", versions=(version,))
