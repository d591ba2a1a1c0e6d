"""A page's blocks under their headings, masked, and set apart where they are about one version."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from docs_assistant.library.readers.document import Block
from docs_assistant.library.versions import VersionMarkers
from docs_assistant.text.masking import mask_docs
from docs_assistant.text.strings import one_line

_SHORT_WORDS = 20


@dataclass
class Section:
    trail: list[str]
    scope: str
    blocks: list[Block] = field(default_factory=list)


def sections(title: str, blocks: list[Block], markers: VersionMarkers) -> Iterator[Section]:
    open_headings: list[Block] = []
    section = Section([title], "")
    for block in blocks:
        if block.kind != "heading":
            text = block.text.strip("\n") if block.kind == "code" else block.text.strip()
            if text.strip() or block.kind == "tab":
                skipped = len(block.text) - len(block.text.lstrip("\n"))
                anchor = open_headings[-1].anchor if open_headings else ""
                section.blocks.append(block._replace(text=mask_docs(text), line=block.line + skipped, anchor=anchor))
            continue
        yield section
        open_headings = [*(each for each in open_headings if each.level < block.level), block]
        names = [one_line(each.text.replace("`", ""), 120) for each in open_headings if each.text]
        scope = next(filter(None, map(markers.heading_scope, reversed(names))), "")
        section = Section([title, *(name for name in names if name.lower() != title.lower())], scope)
    yield section


def scoped_runs(
    blocks: list[Block], markers: VersionMarkers, *, drops_short_repeats: bool = False
) -> Iterator[tuple[str, list[Block]]]:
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
        # Sphinx pages may hold the same text twice, for two output formats. A short line or a row is meant again.
        earlier = run[-8:] if block.kind == "text" and not block.text.endswith(":") else run[-1:]
        is_meant = block.kind == "text" and (block.cells or len(block.text.split()) <= _SHORT_WORDS)
        earlier = run[-1:] if is_meant and not drops_short_repeats else earlier
        run += [block] if block.text and all(block.text != each.text for each in earlier) else []
    yield scope, run
