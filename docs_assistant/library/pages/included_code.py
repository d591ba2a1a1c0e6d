"""How included code is shown, and what stands in its place where its file is not to be had."""

import textwrap

from docs_assistant.library.pages.selecting import Lines, Selection
from docs_assistant.library.readers.document import Block

_MOST_MARKERS_IN_A_ROW = 3


def blocks(lines: Lines, selection: Selection) -> list[Block]:
    """Parts that lie apart in the file are blocks of their own, so that each is cited where it is.

    The lines of hidden markers are made up for with blank ones, before the next stanza or command.
    """
    text = "\n".join(line for _, line in lines)
    shown = (textwrap.dedent(text) if selection.is_partial else text).split("\n")
    longest_step = 1 if "lines" in selection.options else 1 + _MOST_MARKERS_IN_A_ROW
    runs: list[tuple[int, list[str]]] = []
    last = 0
    for (number, _), line in zip(lines, shown, strict=True):
        if not runs or not 0 < number - last <= longest_step:
            runs.append((number, []))
        first, run = runs[-1]
        if run and (not run[-1] or line.startswith("$ ")):
            run += [""] * (number - first - len(run))
        run.append(line)
        last = number
    return [Block("code", first, "\n".join(run), language=selection.language) for first, run in runs]


def note_of_absence(include: Block, before: Block) -> list[Block]:
    """None, unless what stands before the include would be left leading nowhere."""
    selection = Selection.of(include)
    if before.kind == "code":
        is_needed = not before.source and before.line + before.text.count("\n") + 1 == include.line  # in one fence
    else:
        is_needed = before.kind != "heading" and bool(before.text) and (selection.as_code or before.text.endswith(":"))
    note = f"(Not shown: `{selection.target}` is not part of these docs.)"
    return [Block("text", include.line, note, level=before.level)] if is_needed else []
