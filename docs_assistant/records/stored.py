"""An `Answer` in an event's metadata and its session's state, and the way back from there."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from docs_assistant.records import names
from docs_assistant.records.answer import Answer, Basis, Citation, Excerpt, Gap, Pending, Record
from docs_assistant.records.reasons import Reason, Status

Json = Mapping[str, Any]

CODE_FIELDS = frozenset({"reason", "kind", "verdict", "fingerprint", "more_fingerprints"})
"""The fields of a record that hold a code and never anyone's words. Blanking one would make the record unreadable."""
RETOLD_FIELDS = frozenset({"subject", "pending", "to_forget"})
"""These hold the turn's message in other words, where a forgotten phrase might not be found. So they are blanked
whole whenever any of the message is."""
GAP_FIELD = "docs_gap"
"""Stands in the JSON of every event that records a gap, of any release."""

# Release 1.0 stored no reason. Each of its kinds of reply is read as the commonest reason of that kind and status.
_FIRST_RELEASE_REASONS = {
    "docs": (Reason.GOOD_MATCH, Reason.WEAK_MATCH, Reason.NO_MATCH, Reason.VERSION_MATTERS),
    "recall": (Reason.FROM_MEMORY, Reason.NOT_REMEMBERED, Reason.NO_VERSION_SAVED),
    "noted": (Reason.STATEMENT, Reason.VERSION_AWAITED),
    "command": (Reason.COMMAND_DONE,),
    "forget": (Reason.FORGOTTEN,),
}


class _FirstReleaseMarks(Record):
    """What release 1.0 put in a reply's metadata, in place of a record."""

    kind: str
    basis: Basis | None = None
    docs_gap: Gap | None = None
    recalled: tuple[str, ...] = ()


def as_metadata(answer: Answer) -> dict[str, Any]:
    return {names.RECORD: answer.model_dump(mode="json", exclude_defaults=True)}


def as_state(reason: Reason) -> dict[str, Any]:
    return {names.STATUS: reason.status.value, names.REASON: reason.value}


def answer_of(metadata: Json | None, state_delta: Json) -> Answer | None:
    """The answer that an event ends its turn with. None for any other event, and for another program's."""
    if not metadata:
        return None
    try:
        if names.RECORD in metadata:
            return Answer.model_validate(metadata[names.RECORD])
        if metadata.get("kind") in list(_FIRST_RELEASE_REASONS):
            return _from_first_release(_FirstReleaseMarks.model_validate(metadata), state_delta)
    except ValidationError:  # the keys are not reserved, and a later release may add reasons
        return None
    return None


def recalled_ids(metadata: Json) -> set[str]:
    """The memories that a reply was made from. Forgetting must find them even in a record that cannot be read."""
    record = metadata.get(names.RECORD)
    ids = (record if isinstance(record, Mapping) else metadata).get("recalled")
    return set(map(str, ids)) if isinstance(ids, list) else set()


def basis_of(metadata: Json) -> Basis | None:
    """Of a remembered reply."""
    if names.BASIS not in metadata:
        return None
    try:
        basis = Basis.model_validate(metadata[names.BASIS])
    except ValidationError:  # an import may hold anything
        return None
    return basis.but(passages=tuple(each.but(docs=basis.product) for each in basis.passages))


def basis_as_metadata(basis: Basis) -> dict[str, Any]:
    left_out = {
        at: {"docs"} if each.more_fingerprints else {"docs", "more_fingerprints"}
        for at, each in enumerate(basis.passages)
    }
    return {names.BASIS: basis.model_dump(mode="json", exclude={"passages": left_out})}


def _from_first_release(marks: _FirstReleaseMarks, state_delta: Json) -> Answer:
    reasons = _FIRST_RELEASE_REASONS[marks.kind]
    reason = next((each for each in reasons if each.status == state_delta.get(names.STATUS)), reasons[0])
    is_waiting = marks.kind == "docs" and reason.status is Status.NEEDS_VERSION
    pending = Pending(kind="version") if is_waiting else None
    answer = Answer(reason=reason, docs_gap=marks.docs_gap, recalled=marks.recalled, pending=pending)
    if basis := marks.basis:
        excerpts = tuple(Excerpt(citation=each) for each in basis.passages)
        return answer.but(product=basis.product, user_version=basis.version, query=basis.query, excerpts=excerpts)
    sources = state_delta.get(names.SOURCES) or ()
    return answer.but(excerpts=tuple(Excerpt(citation=Citation.model_validate(each)) for each in sources))
