"""`Library`: one product's docs, and everything that the rest of the product asks of them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial

import numpy as np

from docs_assistant.errors import InputError
from docs_assistant.inference import ranking, weights
from docs_assistant.inference.ranking import Floats
from docs_assistant.inference.weights import Fit
from docs_assistant.library import terms
from docs_assistant.library.indexes import indexing
from docs_assistant.library.indexes.index import Index, PageRecord
from docs_assistant.library.indexes.upkeep import IndexedPages
from docs_assistant.library.pages import links, page_names
from docs_assistant.library.pages.contents import Contents
from docs_assistant.library.questions import query
from docs_assistant.library.questions.query import Question
from docs_assistant.library.retrieval.candidates import Candidate
from docs_assistant.library.retrieval.evidence import Evidence
from docs_assistant.library.retrieval.shortlist import Shortlist
from docs_assistant.library.scoring import search
from docs_assistant.library.scoring.choosing import NEAREST, Glance
from docs_assistant.library.scoring.finding import QUOTABLE, Finding, assess
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.library.versions import Versions
from docs_assistant.notices import notice_once
from docs_assistant.records.answer import Citation
from docs_assistant.records.reasons import Reason
from docs_assistant.settings import DEFAULT_EMBEDDINGS
from docs_assistant.text import version_numbers
from docs_assistant.text.product_names import is_same
from docs_assistant.text.strings import identifier


class Library(IndexedPages):
    trial_fit: Fit | None = None
    """Set by the trainer, in place of the shipped weights."""
    _last_finding: tuple[object, Contents, Finding] | None = None

    def is_called(self, name: str) -> bool:
        """Now, or by an earlier release."""
        return is_same(name, self.name) or name.lower() == self.slug or identifier(name) in self.site.former_slugs

    def search(self, question: str, version: str | None = None, count: int = 5) -> list[Candidate]:
        with self.evidence(Question(question)) as evidence:
            shortlist = Shortlist(evidence, self._fetched, self.standing_in_for(version) or self._newest_release, count)
            return search.ranked(shortlist, self.fit_for(evidence))[:count]

    def glance(self, wanted: Iterable[str], vector: Floats | None) -> Glance:
        """`vector` is the question's."""
        with self._index() as index, index.transaction():
            rows, nearest = index.layout().rows, None
            rows = rows[rows["original"] == 0]
            if vector is not None and self._is_embedded(index):
                similarities = index.vectors.similarities(vector[None])[np.unique(rows["text"]), 0]
                nearest = similarities[ranking.best(similarities, NEAREST)].tolist()
            return Glance(self.name, len(rows), index.frequencies(wanted), nearest)

    def consult(self, question: Question, version: str | None, most: int = QUOTABLE) -> Finding:
        """The last finding is kept until the next refresh: choosing among sets asks what the search will ask again."""
        asked, last = (question, version, most, self.trial_fit), self._last_finding
        if not last or last[0] != asked or last[1] is not self.contents:
            self._last_finding = last = asked, self.contents, self._find(question, version, most)
        return last[2]

    def _find(self, question: Question, version: str | None, most: int) -> Finding:
        with self.evidence(question) as evidence:
            fit, encoder = self.fit_for(evidence), self.embeddings.encoder()
            shortlist = cache(partial(Shortlist, evidence, self._fetched))
            finding = assess(shortlist, searched := self.standing_in_for(version), self.name, fit, most)
            if not version and self._newest_release and finding.reason is not Reason.VERSION_MATTERS:
                finding = assess(shortlist, self._newest_release, self.name, fit, most)
        if self.is_partly_read:
            return Finding(Reason.STILL_READING, finding.candidates)
        if searched != version and version not in self.contents.without_docs:
            if self.contents.trouble:
                notice_once(self.why_not_here(version))
            return Finding(Reason.STILL_FETCHING, finding.candidates)
        if searched != version and finding.reason is not Reason.NO_MATCH:
            return Finding(Reason.OTHER_VERSION, finding.candidates)
        is_calibrated = not evidence.query.meaning or (encoder and encoder.identity == fit.identity)
        return finding if is_calibrated else replace(finding, confidence=None)

    def standing_in_for(self, version: str | None) -> str | None:
        """The version itself, unless it is a release that has yet to be fetched. That is begun, and until it is done
        the next newer one that is here stands in."""
        if version in self.contents.releases:
            self.origin.want(version)  # which also keeps it when newer ones come
        if version not in self.contents.releases or version in self.contents.sites:
            return version
        newer = (each for each in self._fetched.known if version_numbers.is_before(version, each))
        return next(newer, self._fetched.known[-1])

    def why_not_here(self, version: str | None) -> str:
        """Empty if its own docs are."""
        if self.standing_in_for(version) == version:
            return ""
        if version in self.contents.without_docs:
            return f"{self.name} {version} has no docs in its repository."
        state = f"could not be fetched. {self.contents.trouble}" if self.contents.trouble else "are being fetched."
        return f"The docs for {self.name} {version} {state}"

    def reread(self, question: Question, passages: list[Passage]) -> list[Candidate]:
        """Passages of one page as candidates that can be quoted, however they would rank."""
        with self.evidence(question) as evidence:
            numbers = {passage: number for number, passage in evidence.index.passages_of(passages[0].host).items()}
            fit = self.fit_for(evidence)
            readings = evidence.readings(evidence.row_of(numbers[each]) for each in passages if each in numbers)
            return [search.with_unit_shares(evidence.query, Candidate(each, {}, 0, share=1), fit) for each in readings]

    @contextmanager
    def evidence(self, question: Question) -> Iterator[Evidence]:
        encoder = self.embeddings.encoder()
        with self._index() as index, index.transaction():
            parsed = query.parse(question, self.name, index, encoder, self._is_embedded(index))
            yield Evidence(parsed, index, index.layout())

    def fit_for(self, evidence: Evidence) -> Fit:
        """Any encoder ranks well enough by the default one's weights."""
        return self.trial_fit or weights.load(DEFAULT_EMBEDDINGS if evidence.query.meaning else weights.KEYWORDS)

    def cite(self, passage: Passage, line: int | None = None) -> Citation:
        """`line` is where a quotation from the passage starts."""
        return Citation(
            page=passage.page,
            line=line or passage.line,
            heading=passage.heading,
            fingerprint=passage.fingerprint,
            docs=self.name,
            is_of_set=bool(self.origin.name),
            url=self.link_to(passage),
        )

    def link_to(self, passage: Passage) -> str:
        with self._index() as index:
            address = index.address_of(passage.host)
        return address and links.to_section(self.contents.site_of(passage.host), address, passage)

    @property
    def version_key(self) -> str:
        """Where state keeps the user's version of this product."""
        return f"user:{self.slug}_version"

    @property
    def version_keys(self) -> list[str]:
        """That, and where it may have been saved while the product went by another name."""
        return [f"user:{slug}_version" for slug in dict.fromkeys((self.slug, *self.site.former_slugs))]

    def saved_version(self, state: Mapping[str, object]) -> str | None:
        """If the docs no longer cover it, it is returned as it is, for `checked_version` to refuse."""
        saved = next(filter(None, map(state.get, self.version_keys)), None)
        return (self.versions.resolve(str(saved)) or str(saved)) if saved and self.versions else None

    def checked_version(self, typed: str) -> str:
        if version := self.versions.resolve(typed):
            return version
        product = self.name
        if self.versions.known:
            raise InputError(
                f"The {product} docs cover {self.versions.summary}, not {typed[:40]!r}. Name one of those."
            )
        if self.versions:
            raise InputError(f"{typed[:40]!r} is not a version of {product}. Give its number, such as 1.4.")
        raise InputError(f"The {product} docs do not tell versions apart. Leave the version out.")

    def latest_noted(self) -> str | None:
        """Where the docs cover one line of releases: the last that they name as adding or removing something."""
        noted = {version for each in self.all_passages() for version in (each.since, each.until) if version}
        return max(noted, key=version_numbers.numbers, default=None)

    def pages(self) -> list[PageRecord]:
        """Without translations."""
        with self._index() as index:
            return [page for page in index.pages() if not (page.problem or page.is_translation)]

    def all_passages(self) -> list[Passage]:
        return [each for page in self.pages() for each in self.passages_of(page.path)]

    def files(self) -> list[str]:
        """All that can be cited: the pages, and the files that they include."""
        with self._index() as index:
            pages = (page.path for page in index.pages() if not page.problem)
            return list(dict.fromkeys([*pages, *index.included_files()]))

    def passages_of(self, page: str) -> list[Passage]:
        """Of a page, with what it includes; or of an included file."""
        with self._index() as index:
            return list(index.passages_of(page).values()) or index.passages_from(page)

    def is_unchanged(self, citation: Citation) -> bool:
        """Whether the passages that it rests on still stand on its page."""
        wanted = {citation.fingerprint, *citation.more_fingerprints}
        if not (passages := self.passages_of(citation.page)):
            return False
        return wanted <= {each.fingerprint for each in passages} or wanted <= indexing.as_first_released(
            self.contents, passages[0].host
        )

    def find_page(self, name: str, version: str | None = None) -> str:
        """The page or included file that a name stands for. Only the index is read, so no name can leave the folder."""
        return page_names.find(name, self.files(), lambda path: self._has_version(path, version))

    def has_page(self, name: str) -> bool:
        return page_names.is_among(name, self.files())

    def mentions(self, name: str) -> bool:
        """Whether one passage has all its words, in any case or form."""
        with self._index() as index:
            return bool((held := terms.of(name)) and index.passages_with(held, 1))

    def contains(self, text: str) -> bool:
        """Whether these very characters stand somewhere in the docs, spacing aside."""
        wanted = " ".join(text.split())
        held = terms.of(wanted)
        with self._index() as index:  # the first and last word may be parts of longer ones
            found = index.passages_with(held, 200) or index.passages_with(held[1:-1] or held[-1:], 200)
        return any(wanted in " ".join(f"{each.heading} {each.text}".split()) for each in found)

    @property
    def _fetched(self) -> Versions:
        """Those that have pages here."""
        return replace(self.versions, known=tuple(self.contents.sites)) if self.contents.releases else self.versions

    @property
    def _newest_release(self) -> str | None:
        """For someone with no version. Which older releases are here is chance, so none of those may answer."""
        return self._fetched.newest if len(self.contents.sites) > 1 else None

    def _is_embedded(self, index: Index) -> bool:
        encoder = self.embeddings.encoder()
        return bool(encoder and index.vectors.model == encoder.identity and not index.vectors.unembedded(1))

    def _has_version(self, page: str, version: str | None) -> bool:
        return any(self.versions.allows(passage.scope, version) for passage in self.passages_of(page))
