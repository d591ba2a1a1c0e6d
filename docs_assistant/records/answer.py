"""What a turn comes to. An `Answer` is stored with the turn's last event, and `wording` makes the reply from it.

Later releases read these records, so a field may be added, with a default, but never renamed or retyped.
"""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from docs_assistant.records.reasons import Kind, Reason, Status

_MOST_IN_BASIS = 3

Verdict = Literal["right", "wrong"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    def but(self, **changes: Any) -> Self:
        """A copy with these fields changed."""
        assert changes.keys() <= type(self).model_fields.keys()  # pydantic would take any name
        return self.model_copy(update=changes)


class Citation(Record):
    page: str
    line: int
    heading: str
    fingerprint: str = ""
    """Of the passage's words, by which a later change is noticed."""
    docs: str = ""
    """The product whose docs hold the page."""
    more_fingerprints: tuple[str, ...] = ()
    """Of the section's other passages that the quotation draws on."""
    is_of_set: bool = False
    """Whether those docs are an added set. The user named no folder then, so a citation names them."""
    url: str = ""
    """Of the section, on the docs' site or forge."""

    @property
    def passage(self) -> tuple[str, str]:
        """Equal for two quotations from one passage."""
        return f"{self.docs}:{self.page}", self.fingerprint or str(self.line)

    def as_source(self) -> dict[str, Any]:
        """An entry of `last_sources`."""
        return self.model_dump(include={"page", "line", "heading", "docs"}) | ({"url": self.url} if self.url else {})


class Excerpt(Record):
    citation: Citation
    text: str = ""
    """The docs' own words. Empty where the reply names the passage without quoting it here."""
    label: str = ""
    """The name of what it describes."""
    versions: tuple[str, ...] = ()
    """In a list, those that it is written for, if it is not for all."""


class VersionNote(Record):
    """How the quoted passage stands to the user's version."""

    kind: Literal["for_versions", "added_later", "removed", "only_newer", "only_other"]
    versions: tuple[str, ...]
    """Those that it is written for, or the one that added or removed what it describes."""


class Pending(Record):
    """What the assistant waits for."""

    kind: Literal["version"]
    question: str = ""
    """To be answered once that has come."""
    choices: tuple[str, ...] = ()
    offered: str = ""
    """The version that the user may have named as theirs."""


class Recollection(Record):
    """Something that the user said before, with the reply that it got."""

    said: str
    on: str = ""
    """A date. Empty for earlier in this session."""
    reply: str = ""
    was_question: bool = False
    page: str = ""
    """In a digest: the one that the reply rested on."""
    hint: str = ""
    """Of a near miss: `said` without its value, which a program could take for the answer."""
    byline: str = ""
    """Of a note that the team shares, which is nothing that the user said. It is stored without the author's name."""


class Outdated(Record):
    """Why a recalled answer no longer holds."""

    kind: Literal["version_changed", "page_changed", "page_gone"]
    page: str = ""
    version_then: str = ""
    version_now: str | None = None
    current: "Answer | None" = None
    """What the docs say now, if that was looked up."""


class Report(Record):
    """That an answer was wrong."""

    given: Citation | None = None
    verified: str = ""
    """The revision of the verified answer that was given, if one was."""
    comment: str = ""


class Gap(Record):
    """A question that the docs did not answer. The whole team may read this, so it holds nothing of who asked."""

    product: str
    question: str
    """Empty where the asker only says that the answer was right after all."""
    closest_page: str | None = None
    version: str | None = None
    asking: str = ""
    """Equal for the gap and the verdicts that one asking of the question led to."""
    report: Report | None = None


class Feedback(Record):
    verdict: Verdict
    is_shared: bool
    is_comment_shared: bool | None = None
    """None if there is no comment."""


class Verification(Record):
    """Of the verified answer that a reply gives."""

    revision: str
    question: str
    text: str = ""
    """Its author's own words. Of a stale one with none, what the docs said then."""
    version: str = ""
    added_by: str = ""
    on: str
    stale: Outdated | None = None
    written_for: tuple[str, ...] = ()
    """Its passage's versions, if the asker's is not among them."""


class Forgettable(Record):
    kind: Literal["fact", "message", "version", "everything"]
    id: str = ""
    """A fact's, or a message's invocation. Empty for a word of piped text."""
    said: str = ""
    value: str = ""
    history: tuple[str, ...] = ()
    """The ids of the facts that it replaced and that go with it."""


class Confirmation(Record):
    """What will be forgotten if the user says so next."""

    items: tuple[Forgettable, ...]
    turn: str
    """The invocation that asked to forget."""


class Forgotten(Record):
    facts: int = 0
    messages: int = 0
    other_sessions: int = 0
    named: tuple[str, ...] = ()
    """Each item with its telling words left out."""
    version: bool = False

    def as_result(self) -> dict[str, Any]:
        return self.model_dump(include={"facts", "messages", "other_sessions"})


class Basis(Record):
    """What a reply from the docs rested on. Memory keeps this much of an answer, to tell when it is out of date."""

    product: str
    version: str | None = None
    """The user's saved version at the time."""
    query: str
    passages: tuple[Citation, ...]


class Answer(Record):
    reason: Reason
    text: str = Field(default="", exclude=True)
    """A reply that is not of our wording: a chat model's, or a tool's. The event's content holds it already."""

    product: str = ""
    folder: str = ""
    """Of the docs that it cites, unless they are the bundled ones."""
    version: str | None = None
    """The one that the answer is for."""
    user_version: str | None = None
    version_before: str | None = None
    """The user's, if this turn changed it."""
    query: str = ""
    """What the docs were searched for."""
    subject: str | None = None
    """What a follow-up would be about. Empty if the message was itself one; None if that was not recorded."""

    excerpts: tuple[Excerpt, ...] = ()
    """The passages that the reply names."""
    listed: tuple[Excerpt, ...] = ()
    """What the text view shows in place of the reply: the best few sources. A sure reply's own come first."""
    related: tuple[Citation, ...] = ()
    """Further sources, which the reply does not name."""
    confidence: float | None = None
    """The chance that the reply answers the question, where a fit holds."""
    version_note: VersionNote | None = None
    missing_words: tuple[str, ...] = ()
    """What the question names and the docs never do."""
    unverified: tuple[str, ...] = ()
    """Commands, names and citations in a chat model's reply that the docs lack."""
    docs_gap: Gap | None = None
    feedback: Feedback | None = None
    """What the message said of the answer before."""
    verified: Verification | None = None
    similar: str = ""
    """A verified question that may be the same as this one."""
    may_verify: bool = False
    """Whether the message may have stated the right answer, after a wrong one."""
    rival: "Answer | None" = None
    """Another product's, where that answers about as well."""
    products: tuple[str, ...] = ()
    """Of several docs sets: all of them, where the answer is about none in particular."""
    further_versions: tuple[str, ...] = ()
    """The user's versions of other products that the turn saved or recalled, like "acme 1.4"."""
    compared: tuple[str, ...] = ()
    """The two versions whose changes the excerpts are."""
    change_count: int = 0
    """Of those, with the guide and with all that are not shown."""

    recollections: tuple[Recollection, ...] = ()
    recalled: tuple[str, ...] = ()
    """The ids of the memories that the reply was made from. Forgetting one blanks this answer."""
    left_out: int = 0
    """How many more questions a digest could have listed."""
    setup: Recollection | None = None
    """The fact that steered the search."""
    outdated: Outdated | None = None
    has_facts: bool = False
    """Whether the message stated one, or the reply recalled one."""
    is_private: bool = False
    """Whether the message has a detail that is not remembered unasked."""
    forgotten: Forgotten | None = None
    to_forget: Confirmation | None = None

    pending: Pending | None = None

    @property
    def status(self) -> Status:
        return self.reason.status

    @property
    def is_by_chat_model(self) -> bool:
        """Of an answer with sources: whether it only names them."""
        return not self.listed and not any(each.text or each.label for each in self.excerpts)

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(excerpt.citation for excerpt in (*self.excerpts, *(self.rival.excerpts if self.rival else ())))

    @property
    def sources(self) -> tuple[Citation, ...]:
        """Best first."""
        distinct: dict[tuple[str, str], Citation] = {}
        for each in (*self.citations, *(excerpt.citation for excerpt in self.listed), *self.related):
            distinct.setdefault(each.passage, each)
        return tuple(distinct.values())

    @property
    def basis(self) -> Basis | None:
        own = tuple(each for each in self.citations if each.docs in ("", self.product))
        passages = own[:_MOST_IN_BASIS] or self.related[:1]
        if self.reason.kind is not Kind.ADVICE or not passages:
            return None
        return Basis(product=self.product, version=self.user_version, query=self.query, passages=passages)


Outdated.model_rebuild()
