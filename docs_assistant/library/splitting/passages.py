"""Splitting a page into passages: short runs of blocks under one heading trail."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from docs_assistant.library.readers.document import Block, Document
from docs_assistant.library.splitting import entries
from docs_assistant.library.splitting.labels import Labeller, Labels
from docs_assistant.library.splitting.packing import packed
from docs_assistant.library.splitting.sections import scoped_runs, sections
from docs_assistant.library.versions import VersionMarkers
from docs_assistant.text.masking import mask_docs
from docs_assistant.text.strings import digest, fence_for, one_line
from docs_assistant.text.version_numbers import NUMBER, has_reached
from docs_assistant.text.words import sentences

CUT = "…"
"""Stands where text or code has been left out."""
_VERSION_FIELDS = ("version", "versions", "applies_to")
_HISTORY = re.compile(
    r"(?i)(^|[/ _-])(change[-_ ]?logs?|changes|release[-_ ]?notes|history|news|announce|blog)([/._-]|$)"
)
_RELEASE_HEADING = re.compile(r"(?i)\W*(?:\w+ )?v?\d+\.\d+(?:\.\d+)?\b")


@dataclass(frozen=True)
class Passage:
    host: str
    """The page that shows it."""
    heading: str
    blocks: tuple[Block, ...]
    scope: str = ""
    """The versions it is written for, joined by commas; empty when it names none."""
    since: str = ""
    until: str = ""
    is_history: bool = False
    """Whether it is part of a changelog, which mentions everything and explains nothing."""
    name: str = ""
    """The option, setting or error code that it is about, if it is one entry of a list of them."""
    lead_in: str = ""
    """The sentence that announces it, where that stands outside its blocks."""
    docs: str = ""
    """The name of its docs set, once it is read from an index."""
    labels: Labels = field(default=Labels(), compare=False, repr=False)
    """On its way into an index."""

    @property
    def page(self) -> str:
        """The file that holds it, which for included text is not the `host`."""
        return self.blocks[0].source or self.host

    @property
    def setting(self) -> str:
        """What a reader has in mind on coming to it."""
        return f"{self.heading} {self.lead_in}".strip()

    @property
    def section(self) -> tuple[str, str, str]:
        """Equal for the passages that can be read as one text."""
        return self.page, self.heading, self.scope

    @property
    def line(self) -> int:
        return self.blocks[0].line

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.lead_in, *map(rendered, self.blocks)]))

    def is_removed_by(self, version: str | None) -> bool:
        return bool(version and self.until and has_reached(version, self.until))

    @cached_property
    def fingerprint(self) -> str:
        """Equal for the same words, wherever they stand. It is stored with answers, so its recipe must not change."""
        unmarked = (rendered(block._replace(cut_before=False, cut_after=False)) for block in self.blocks)
        return digest(*" ".join(unmarked).split(), length=10)


def rendered(block: Block) -> str:
    if block.kind != "code":
        return block.text
    fence = fence_for(block.text)
    before, after = [CUT] if block.cut_before else [], [CUT] if block.cut_after else []
    return "\n".join([fence + block.language, *before, block.text, *after, fence])


def title_of(page: str, document: Document) -> str:
    first = next((block for block in document.blocks if block.kind == "heading"), None)
    if isinstance(title := document.front_matter.get("title"), str) and title.strip():
        return one_line(title, 120)
    if first and first.level <= 1 and first.text:
        return one_line(first.text.replace("`", ""), 120)
    path = PurePosixPath(page)
    name = path.parent.name if path.stem.lower() in ("index", "_index", "readme") and path.parent.name else path.stem
    return re.sub(r"^\d+[-_]", "", name).replace("_", " ").replace("-", " ")


def declared_scope(document: Document) -> str:
    fields = document.front_matter
    return "" if _lower_bound(fields) else ",".join(_field_versions(fields, *_VERSION_FIELDS))


def _lower_bound(fields: dict[str, Any]) -> str:
    """Of a range like ">=2.0" or "2.0+"."""
    written = " ".join(str(fields.get(name, "")) for name in _VERSION_FIELDS)
    match = re.search(rf">= ?v?({NUMBER})|({NUMBER})\+", written)
    return (match[1] or match[2]) if match else ""


def split(page: str, document: Document, markers: VersionMarkers, folder_version: str = "") -> list[Passage]:
    fields = document.front_matter
    scope = folder_version or declared_scope(document)
    page_since = next(iter(_field_versions(fields, "since", "added_in", "min_version")), _lower_bound(fields))
    page_until = next(iter(_field_versions(fields, "removed_in", "until")), "")
    is_history = _is_history(page, document)
    passages: dict[tuple[str, str, str], Passage] = {}
    title = title_of(page, document)
    labeller = Labeller(document, title)
    for section in sections(title, _with_some_text(document), markers):
        notes = " ".join(block.text for block in section.blocks if _is_standalone_note(block))
        for own_scope, blocks in scoped_runs(section.blocks, markers):
            for part in entries.parts(blocks, is_listing=not is_history):
                heading = mask_docs(" > ".join([*section.trail, *_unless_named(part.command, section.trail)]))
                for run in packed(part.blocks):
                    first_sentence = sentences(run[0].text)[:1] if run[0].kind != "code" else []
                    opening = " ".join([notes, *first_sentence])
                    passage = Passage(
                        page, heading, run, scope, is_history=is_history, name=part.name, lead_in=part.lead_in
                    )
                    if not is_history:
                        passage = replace(
                            passage,
                            scope=folder_version or own_scope or section.scope or scope,
                            since=markers.since(opening) or page_since,
                            until=markers.until(opening) or page_until,
                        )
                    if (key := (passage.setting, passage.scope, passage.fingerprint)) not in passages:
                        labels = labeller.labels(section.trail, part.name, passage.scope, is_history=is_history)
                        passages[key] = replace(passage, labels=labels)
    return list(passages.values())


def first_release_fingerprints(page: str, document: Document, markers: VersionMarkers) -> set[str]:
    """Release 1.0 cut a section by length alone, and the answers that it stored rest on those passages."""
    return {
        Passage(page, "", run).fingerprint
        for section in sections(title_of(page, document), document.blocks, markers)
        for _, blocks in scoped_runs(section.blocks, markers, drops_short_repeats=True)
        for run in packed(blocks)
    }


def _with_some_text(document: Document) -> list[Block]:
    """A page that has nothing but headings, such as one that only lists others, is found by its description."""
    description = document.front_matter.get("description")
    if isinstance(description, str) and all(block.kind == "heading" for block in document.blocks):
        return [Block("text", 1, one_line(description, 500)), *document.blocks]
    return document.blocks


def _unless_named(command: str, trail: list[str]) -> list[str]:
    return [command] if command and not any(command.lower() in each.lower() for each in trail[-2:]) else []


def _field_versions(fields: dict[str, Any], *names: str) -> list[str]:
    written = " ".join(str(fields[name]) for name in names if isinstance(fields.get(name), str | list))
    return re.findall(NUMBER, written.lower())


def _is_history(page: str, document: Document) -> bool:
    headings = [block.text for block in document.blocks if block.kind == "heading"]
    releases = sum(bool(_RELEASE_HEADING.match(heading)) for heading in headings)
    return bool(_HISTORY.search(page)) or releases >= max(8, len(headings) // 5)


def _is_standalone_note(block: Block) -> bool:
    """A line like "Added in version 2.1." speaks for its whole section. With more words, it speaks of a detail."""
    return block.kind == "text" and len(block.text.split()) <= 8
