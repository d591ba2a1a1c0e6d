"""Blocks in runs that are short enough to be a passage."""

from collections.abc import Iterator, Sequence

from docs_assistant.library.readers.document import Block
from docs_assistant.text.words import sentences

MAX_PASSAGE_WORDS = 150
_MAX_CHARS = 1400  # for text without spaces between its words


def is_paged(block: Block) -> bool:
    """Whether its `line` is the number of a PDF's page, as the anchor that opens the page then says."""
    return block.anchor == f"page={block.line}"


def line_at(block: Block, offset: int) -> int:
    """Where to cite a block's text from, `offset` lines below its start."""
    return block.line if is_paged(block) else block.line + offset


def packed(blocks: Sequence[Block]) -> Iterator[tuple[Block, ...]]:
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
    piece, line, is_first = "", block.line, True
    for number, unit in enumerate(units):
        for start in range(0, max(len(unit), 1), _MAX_CHARS):
            part = unit[start : start + _MAX_CHARS]
            if piece.strip() and _size(piece, part) > 1 and (not piece.endswith("\\") or _size(piece) > 2):
                yield block._replace(text=piece.rstrip(), line=line, cut_before=not is_first, cut_after=True)
                piece, is_first = "", False
            if not piece and is_code:
                line = line_at(block, number)
            piece = piece + joiner + part if piece else part
    if piece.strip():
        yield block._replace(text=piece.rstrip(), line=line, cut_before=not is_first)


def _size(*texts: str) -> float:
    """As a share of what a passage may hold."""
    return max(sum(len(text.split()) for text in texts) / MAX_PASSAGE_WORDS, sum(map(len, texts)) / _MAX_CHARS)
