"""Searching and reading the docs, as the agent's tools and the MCP server both do. Loads no ADK, and blocks."""

from dataclasses import dataclass
from typing import Any

from docs_assistant import wording
from docs_assistant.agents.docs import excerpting, listing, offering
from docs_assistant.agents.docs.offering import described
from docs_assistant.library.library import Library
from docs_assistant.library.questions.query import Question
from docs_assistant.library.retrieval.candidates import Candidate
from docs_assistant.library.scoring.finding import QUOTABLE
from docs_assistant.library.splitting.browsing import line_in
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.records.answer import Answer
from docs_assistant.records.reasons import Reason

MAX_PAGE_CHARS = 6000
_PASSAGES = 4
_PASSAGE_CHARS = 4200
_FURTHER_TOKENS = 800
_RIVALS_SHARE = 0.35


@dataclass(frozen=True)
class Search:
    answer: Answer
    """What the built-in model replies."""
    shown: list[Candidate]
    """The tool's `passages`, with the quoted ones first."""
    further: list[Candidate]
    """The other candidates, if the search was for a chat model."""
    closest_page: str | None
    library: Library
    is_gap: bool
    """Whether the docs probably lack the answer."""
    rivals: tuple["Search", ...] = ()
    """For a chat model: those of other products that may be meant."""

    @property
    def passages(self) -> list[Passage]:
        return [each.passage for search in (self, *self.rivals) for each in (*search.shown, *search.further)]

    def offered(self, room: int, *, heeds_cautions: bool) -> list[dict[str, Any]]:
        """A small model would copy another version's command, whatever is said of it."""
        fitting = [each for each in (*self.shown, *self.further) if heeds_cautions or not each.is_overridden]
        each_rival = int(room * _RIVALS_SHARE / max(len(self.rivals), 1))
        own = offering.offered(fitting, self.library, self.answer.version, room - each_rival * len(self.rivals))
        return own + self._of_rivals(each_rival, heeds_cautions=heeds_cautions)

    def _of_rivals(self, room: int, *, heeds_cautions: bool = True) -> list[dict[str, Any]]:
        offered = (rival.offered(room, heeds_cautions=heeds_cautions) for rival in self.rivals)
        return [each | {"is_other_product": True} for passages in offered for each in passages]

    def as_result(self) -> dict[str, Any]:
        version = self.answer.version
        passages = [offering.cautioned(each, self.library, version) for each in self.shown]
        for passage, excerpt in zip(passages, self.answer.excerpts, strict=False):
            passage["quoted_from"] = excerpt.citation.line
        verdict, reply = self.answer.status.value, wording.render(self.answer)
        result = {"verdict": verdict, "version": version, "passages": passages, "excerpt": reply}
        if self.further or self.rivals:
            further = offering.offered(self.further, self.library, version, _FURTHER_TOKENS)
            result["more_passages"] = self._of_rivals(_FURTHER_TOKENS // 2) + further
        return result | ({"closest_page": self.closest_page} if self.closest_page and not passages else {})


@dataclass(frozen=True)
class PageText:
    page: str
    passages: list[Passage]
    continues_at_line: int | None
    library: Library
    cut_include: Passage | None = None
    """Where an included file goes on, if only its beginning had room."""

    @property
    def closest_page(self) -> str:
        return self.page

    def as_result(self) -> dict[str, Any]:
        result: dict[str, Any] = {
            "page": self.page,
            "passages": [described(each, self.library) for each in self.passages],
        }
        if self.cut_include:
            result["included_text_continues"] = {"page": self.cut_include.page, "line": self.cut_include.line}
        return result | ({"continues_at_line": self.continues_at_line} if self.continues_at_line else {})


def search(
    library: Library,
    question: Question,
    version: str | None,
    max_words: int = wording.MAX_REPLY_WORDS,
    *,
    for_chat_model: bool = False,
) -> Search:
    """`version` may be as someone typed it."""
    version = library.checked_version(version) if version and library.versions else None
    finding = library.consult(question, version, offering.CANDIDATES if for_chat_model else QUOTABLE)
    answer, quote = excerpting.answer_from(library, finding, version, max_words)
    if quote and not for_chat_model:
        answer = listing.with_list(library, answer, finding.candidates, quote)
    cited = [each.passages[0] for each in quote.pieces] if quote else []
    # A chat model is also shown the general text that the quotation replaces, with a caution against it.
    replaced = [
        each for each in finding.candidates if each.is_overridden and cited and each.passage.heading == cited[0].heading
    ]
    ordered = sorted(finding.candidates, key=lambda each: (each.passage not in cited, each not in replaced))
    shown: list[Candidate] = []
    room = _PASSAGE_CHARS
    for candidate in ordered[:_PASSAGES] if finding.reason is not Reason.NO_MATCH else ():
        room -= len(candidate.passage.text)
        if room >= 0 or not shown:
            shown.append(candidate)
    closest_page = ordered[0].passage.page if ordered else None
    further = [each for each in ordered if each not in shown] if for_chat_model else []
    return Search(answer.but(query=question.text), shown, further, closest_page, library, finding.is_gap)


def read(library: Library, name: str, line: int, version: str | None) -> PageText:
    page = library.find_page(name, version)
    everything = library.passages_of(page)
    start = max((line_in(each, page) for each in everything if line_in(each, page) <= line), default=0)
    remaining = [each for each in everything if line_in(each, page) >= start]
    # A page of another version is shown, labelled; within a page, the parts for other versions are left out.
    remaining = [each for each in remaining if library.versions.allows(each.scope, version)] or remaining
    shown: list[Passage] = []
    room = MAX_PAGE_CHARS
    for passage in remaining:
        room -= len(passage.text) + len(passage.heading) + 50
        if room < 0 and shown:
            is_begun = passage.page != page and line_in(passage, page) == line_in(shown[-1], page)
            after = max(start, line_in(passage, page) - (0 if is_begun else 1))
            following = next((line_in(each, page) for each in remaining if line_in(each, page) > after), None)
            return PageText(page, shown, following, library, passage if is_begun else None)
        shown.append(passage)
    return PageText(page, shown, None, library)
