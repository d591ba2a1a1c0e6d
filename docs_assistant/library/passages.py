"""Splitting a page into passages: short runs of blocks under one heading trail."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from docs_assistant.library.readers.document import Block, Document
from docs_assistant.library.versions import VersionMarkers
from docs_assistant.text.masking import mask_docs
from docs_assistant.text.strings import digest, one_line
from docs_assistant.text.version_numbers import NUMBER
from docs_assistant.text.words import sentences

MAX_PASSAGE_WORDS = 150
_MAX_CHARS = 1400  # for text without spaces between its words
_VERSION_FIELDS = ("version", "versions", "applies_to")
_HISTORY = re.compile(
    r"(?i)(^|[/ _-])(change[-_ ]?logs?|changes|release[-_ ]?notes|history|news|announce|blog)([/._-]|$)"
)
_RELEASE_HEADING = re.compile(r"(?i)\W*(?:\w+ )?v?\d+\.\d+(?:\.\d+)?\b")


@dataclass(frozen=True)
class Passage:
    page: str
    heading: str
    blocks: tuple[Block, ...]
    scope: str = ""
    """The versions it is written for, joined by commas; empty when it names none."""
    since: str = ""
    until: str = ""
    is_history: bool = False
    """Whether it is part of a changelog, which mentions everything and explains nothing."""

    @property
    def line(self) -> int:
        return self.blocks[0].line

    @property
    def text(self) -> str:
        return "\n\n".join(map(rendered, self.blocks))

    @cached_property
    def fingerprint(self) -> str:
        """Equal for the same words, wherever they stand. It is stored with answers, so its recipe must not change."""
        return digest(*self.text.split(), length=10)


@dataclass
class _Section:
    trail: list[str]
    scope: str
    blocks: list[Block] = field(default_factory=list)


def rendered(block: Block) -> str:
    if block.kind != "code":
        return block.text
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`+", block.text + " `")))
    return f"{fence}{block.language}\n{block.text}\n{fence}"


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
    for section in _sections(title_of(page, document), document.blocks, markers):
        heading = mask_docs(" > ".join(section.trail))
        notes = " ".join(block.text for block in section.blocks if _is_standalone_note(block))
        for own_scope, blocks in _scoped_runs(section.blocks, markers):
            for run in _packed(blocks):
                first_sentence = sentences(run[0].text)[:1] if run[0].kind == "text" else []
                opening = " ".join([notes, *first_sentence])
                passage = Passage(page, heading, run, scope, is_history=is_history)
                if not is_history:
                    passage = replace(
                        passage,
                        scope=folder_version or own_scope or section.scope or scope,
                        since=markers.since(opening) or page_since,
                        until=markers.until(opening) or page_until,
                    )
                passages.setdefault((heading, passage.scope, passage.fingerprint), passage)
    return list(passages.values())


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


def _sections(title: str, blocks: list[Block], markers: VersionMarkers) -> Iterator[_Section]:
    open_headings: list[Block] = []
    section = _Section([title], "")
    for block in blocks:
        if block.kind != "heading":
            text = block.text.strip("\n") if block.kind == "code" else block.text.strip()
            if text.strip() or block.kind == "tab":
                skipped = len(block.text) - len(block.text.lstrip("\n"))
                line = block.line if block.included else block.line + skipped
                section.blocks.append(block._replace(text=mask_docs(text), line=line))
            continue
        yield section
        open_headings = [*(each for each in open_headings if each.level < block.level), block]
        names = [one_line(each.text.replace("`", ""), 120) for each in open_headings if each.text]
        scope = next(filter(None, map(markers.heading_scope, reversed(names))), "")
        section = _Section([title, *(name for name in names if name.lower() != title.lower())], scope)
    yield section


def _scoped_runs(blocks: list[Block], markers: VersionMarkers) -> Iterator[tuple[str, list[Block]]]:
    """Set apart the tabs, and the paragraphs with their examples, that are about one version."""
    run: list[Block] = []
    scope = tab_scope = ""
    for block in blocks:
        wanted = scope
        if block.kind == "tab":
            wanted = tab_scope = markers.heading_scope(block.text)
            block = block._replace(kind="text", text=f"{block.text}:" if block.text else "")
        elif block.kind == "text":
            wanted = tab_scope or markers.paragraph_scope(block.text)
        if wanted != scope and run:
            yield scope, run
            run = []
        scope = wanted
        # Sphinx pages may hold the same text twice, for two output formats.
        earlier = run[-8:] if block.kind == "text" and not block.text.endswith(":") else run[-1:]
        run += [block] if block.text and all(block.text != each.text for each in earlier) else []
    yield scope, run


def _packed(blocks: list[Block]) -> Iterator[tuple[Block, ...]]:
    run: list[Block] = []
    for block in (piece for each in blocks for piece in _pieces(each)):
        if run and _size(*(each.text for each in run), block.text) > 1:
            introduces = len(run) > 1 and run[-1].kind == "text" and (block.kind == "code" or run[-1].text[-1] == ":")
            is_lone_introduction = len(run) == 1 and block.kind == "code" and _size(run[0].text) < 0.4
            if not is_lone_introduction:
                yield tuple(run[:-1] if introduces else run)
                run = run[-1:] if introduces else []
        run.append(block)
    if run:
        yield tuple(run)


def _pieces(block: Block) -> Iterator[Block]:
    """A block too long for a passage, cut between lines or sentences."""
    if _size(block.text) <= 1:
        yield block
        return
    is_code = block.kind == "code"
    joiner = "\n" if is_code else " "
    units = block.text.split("\n") if is_code else sentences(block.text)
    piece, line = "", block.line
    for number, unit in enumerate(units):
        for start in range(0, max(len(unit), 1), _MAX_CHARS):
            part = unit[start : start + _MAX_CHARS]
            if piece.strip() and _size(piece, part) > 1 and (not piece.endswith("\\") or _size(piece) > 2):
                yield block._replace(text=piece.rstrip(), line=line)
                piece = ""
            if not piece and is_code and not block.included:
                line = block.line + number
            piece = piece + joiner + part if piece else part
    if piece.strip():
        yield block._replace(text=piece.rstrip(), line=line)


def _size(*texts: str) -> float:
    """As a share of what a passage may hold."""
    return max(sum(len(text.split()) for text in texts) / MAX_PASSAGE_WORDS, sum(map(len, texts)) / _MAX_CHARS)
