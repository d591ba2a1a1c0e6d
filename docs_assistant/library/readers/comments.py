"""What a Markdown page hides from its reader, where that goes on over several lines."""

import re

from docs_assistant.library.readers import tags
from docs_assistant.library.readers.cursor import Cursor

_ENDS = {
    r"<!--": r"-->",
    r"\{ ?/\*": r"\*/ ?\}",  # MDX
    r"\{\{-? ?/\*": r"\*/ ?-?\}\}",  # Go's templates
    r"\{#-?(?=\s)": r"#\}",  # Jinja
    r"\{%-? *comment *-?%\}": r"\{%-? *(?:end|/)comment *-?%\}",
    r"\{\{[<%] *comment *[>%]\}\}": r"\{\{[<%] */ *comment *[>%]\}\}",
    r"<script(?=[\s>])": r"</script>",
    r"<style(?=[\s>])": r"</style>",
    r"(?<![\w%])%%(?!%|[A-Z_]+%%)": r"%%",  # Obsidian, and not a %%PLACEHOLDER%%
}
_STARTS = "|".join(f"({each})" for each in _ENDS)
START = re.compile(_STARTS)
_NEXT = re.compile(rf"{_STARTS}|(?P<pre><pre[\s>])|\\.|(?<!`)(?P<ticks>`{{1,3}})(?!`).{{1,1000}}?(?<!`)(?P=ticks)(?!`)")
_MAY_HIDE = re.compile(r"[<{%]")
_HIDES_ALL_THAT_FOLLOWS = re.compile(r"\s*(?:<!--|%%\s*$)")


def end_of(start: re.Match[str]) -> str:
    """The pattern that ends what `START` has found."""
    return list(_ENDS.values())[(start.lastindex or 1) - 1]


def take_visible_line(cursor: Cursor) -> str:
    """With what follows a comment that begins in it, and the whole of a tag that it begins with.

    It ends early at a `<pre>`. A comment within the line is left in it, since the line may yet turn out to be code.
    """
    line = cursor.rest_of_line()
    if not _MAY_HIDE.search(line):
        return cursor.take_line()
    parts = []
    tag = tags.at(cursor.text, cursor.at + len(line) - len(line.lstrip()))
    if tag and tag.end > cursor.line_end and tag.name not in ("script", "style"):
        parts.append(re.sub(r"\n\s*", " ", cursor.take(tag.end)))
    start = at = cursor.at
    while found := _NEXT.search(cursor.text, at, cursor.line_end + 1):
        at = found.end()
        if found["pre"]:
            if found.start() > start and "|" not in line and cursor.find(r"</pre\s*>", at):
                return "".join(parts) + cursor.take(found.start())
        elif opening := START.match(cursor.text, found.start()):
            at = _hidden_until(opening, cursor, line) or at
            if at > cursor.line_end:
                parts.append(cursor.take(found.start()))
                cursor.take(at)
                line = ""
    return "".join(parts) + cursor.take_line()


def _hidden_until(opening: re.Match[str], cursor: Cursor, line: str) -> int | None:
    begins_line = opening.start() - cursor.at < len(line) and not line[: opening.start() - cursor.at].strip("> \t")
    if not (end := cursor.find(end_of(opening), opening.end())):
        return len(cursor.text) if begins_line and _HIDES_ALL_THAT_FOLLOWS.match(line) else None
    if begins_line or end.start() < cursor.line_end:
        return end.end()
    gap = cursor.find(r"\n[ \t]*\n", opening.end())
    is_in_paragraph = not gap or gap.start() > end.start()
    # A sentence may well speak of `%%` or of `<script>`, and a later one do so again.
    is_doubtful = opening[0] in ("<script", "<style") or (_is_a_word(opening) and _is_a_word(end))
    return end.end() if is_in_paragraph or not is_doubtful else None


def _is_a_word(mark: re.Match[str]) -> bool:
    """Whether it is a `%%` in the middle of a sentence."""
    return bool(re.fullmatch(r"[\w,] %%(?: \w|[.,;].?)", mark.string[mark.start() - 2 : mark.end() + 2], re.DOTALL))
