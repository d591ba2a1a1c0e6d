"""A specification's descriptions, which are Markdown, and the sentences that are made around them."""

from collections.abc import Iterator, Sequence

from docs_assistant.library.readers import markdown
from docs_assistant.library.readers.document import Block, UnreadableError
from docs_assistant.library.readers.located import string

_MOST_CHARS = 2**25


class Prose:
    def __init__(self) -> None:
        self._parsed: dict[str, list[Block]] = {}
        self._chars = 0

    def blocks(self, description: object, line: int, *, under: int) -> Iterator[Block]:
        """At its own lines, unless it is written above `line`. Its headings go below the level `under`."""
        text = string(description)
        for block in self._read(text):
            own_line = text.line + (block.line - 1 if text.keeps_lines else 0)
            level = block.level + under if block.kind == "heading" else block.level
            yield block._replace(line=max(own_line, line), level=level)

    def entry(self, line: int, name: str, traits: Sequence[str], description: object) -> Block:
        """As in "Query parameter `limit` (integer): How many to list."

        Since it does not start with the bare name, it is not taken out of its operation's passage as an option is.
        """
        words = " ".join(
            f"`{block.text}`" if block.kind == "code" else block.text
            for block in self._read(string(description))
            if block.kind != "code" or "\n" not in block.text
        )
        text = name + (f" ({', '.join(traits)})" if traits else "") + (f": {words}" if words else "")
        self._count(text)
        return Block("text", line, text if text.endswith((".", "!", "?", "。")) else f"{text.rstrip(':')}.")

    def _read(self, text: str) -> list[Block]:
        self._count(text)
        if text not in self._parsed:
            self._parsed[text] = [block for block in markdown.read(text).blocks if block.kind != "include"]
        return self._parsed[text]

    def _count(self, text: str) -> None:
        """References can make a small file say the same a million times."""
        self._chars += len(text)
        if self._chars > _MOST_CHARS:
            raise UnreadableError("too long once its references are followed; split it")
