"""Finding a whole section among a page's passages, and putting its text together again."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from docs_assistant.library.readers.document import Block
from docs_assistant.library.splitting.packing import is_paged, line_at
from docs_assistant.library.splitting.passages import Passage, rendered
from docs_assistant.records.answer import Citation


def at_line(passages: Sequence[Passage], page: str, line: int) -> Passage:
    """The passage that a line of `page` belongs to. A heading or a blank line belongs to what follows it."""
    return next((each for each in passages if _last_line(each, page) >= line), passages[-1])


def last_line(passages: Sequence[Passage], page: str) -> int:
    """A block of code ends with a fence, which is not part of its text."""
    return max(_last_line(each, page) + (each.blocks[-1].kind == "code") for each in passages)


def cited(passages: Sequence[Passage], citation: Citation) -> Passage | None:
    """Also where the page has been edited since."""
    under_heading = [each for each in passages if each.heading == citation.heading]
    unchanged = [each for each in passages if each.fingerprint == citation.fingerprint]
    found = [each for each in unchanged if each in under_heading] or under_heading or unchanged
    return at_line(found, citation.page, citation.line) if found else None


def section_of(passages: Sequence[Passage], member: Passage) -> list[Passage]:
    """With its subsections. What stands under a page's title goes only as far as the first heading.

    A PDF is cited by page, so there it is that page.
    """
    if is_paged(member.blocks[0]):
        return [each for each in passages if each.line == member.line]

    def is_inside(passage: Passage) -> bool:
        is_below = " > " in member.heading and passage.heading.startswith(f"{member.heading} > ")
        return passage.heading == member.heading or is_below

    at = passages.index(member)
    return [*reversed(list(takewhile(is_inside, reversed(passages[:at])))), *takewhile(is_inside, passages[at:])]


def text_of(passages: Sequence[Passage]) -> str:
    """A block that was cut into pieces is whole again."""
    blocks: list[Block] = []
    for block in _with_lead_ins(passages):
        last = blocks[-1] if blocks else None
        if last and last.cut_after and block.cut_before and last.kind == block.kind:
            joiner = "\n" * max(block.line - last.line - last.text.count("\n"), 1) if block.kind == "code" else " "
            blocks[-1] = last._replace(text=last.text + joiner + block.text, cut_after=block.cut_after)
        else:
            blocks.append(block)
    return "\n\n".join(map(rendered, blocks))


def _with_lead_ins(passages: Sequence[Passage]) -> Iterator[Block]:
    for before, passage in zip([None, *passages], passages, strict=False):
        is_said = before and (before.lead_in == passage.lead_in or before.text.endswith(passage.lead_in))
        if passage.lead_in and not is_said:
            yield Block("text", passage.line, passage.lead_in)
        yield from passage.blocks


def line_in(passage: Passage, page: str) -> int:
    """In the page that includes it, all of a file stands at one line."""
    return passage.line if passage.page == page else passage.blocks[0].included_at


def _last_line(passage: Passage, page: str) -> int:
    """A notebook or a specification may be written in another order than it is read in."""
    if passage.page != page:
        return passage.blocks[-1].included_at
    return max(line_at(block, block.text.count("\n")) for block in passage.blocks)
