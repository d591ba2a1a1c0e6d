"""The lines of a listing or literal block, as code."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from docs_assistant.library.readers.asciidoc.attributes import Attributes, BlockAttributes
from docs_assistant.library.readers.asciidoc.source import INCLUDE, Line
from docs_assistant.library.readers.document import AS_CODE, Block

_CALLOUTS = re.compile(r"(?P<comment>(?://|#|--|;;) ?)?(?P<marks>(?:(?<!\\)<(?:!--)?(?:\d{1,2}|\.)(?:--)?> ?){1,9})$")


def listing(lines: list[Line], own: BlockAttributes, attributes: Attributes) -> Iterator[Block]:
    default = attributes.values.get("source-language", "") if own.style == "source" else ""
    language = re.split(r"[^\w+-]", own.language or own.named.get("language", default))[0]
    substitutions = re.findall(r"(?<![\w-])\w+", own.named.get("subs", ""))
    for is_included, group in groupby(lines, lambda line: bool(INCLUDE.fullmatch(line.text))):
        run = list(group)
        if is_included:
            yield from (include(line, attributes)._replace(language=AS_CODE) for line in run)
            continue
        text = "\n".join(_with_callouts(re.sub(r"^\\(?=include::)", "", line.text)) for line in run)
        if {"attributes", "normal"}.intersection(substitutions):
            text = attributes.substituted(text)
        if {"quotes", "normal"}.intersection(substitutions):
            text = re.sub(r"(?<![\w*])([*_]{1,2})([\w<$-](?:[^*\n]{0,200}?[^\s*])??)\1(?![\w*])", r"\2", text)
        yield Block("code", run[0].number, textwrap.dedent(text).rstrip(), language=language)


def include(line: Line, attributes: Attributes) -> Block:
    return Block("include", line.number, attributes.substituted(line.text.removeprefix("include::")))


def _with_callouts(text: str) -> str:
    """A callout keeps its number only behind a comment mark, so that the code can still be pasted."""
    if not text.endswith(">") or not (callouts := _CALLOUTS.search(text)):
        return text
    numbers = re.findall(r"\d+", callouts["marks"]) if callouts["comment"] else []
    kept = callouts["comment"] + " ".join(f"({number})" for number in numbers) if numbers else ""
    return (text[: callouts.start()] + kept).rstrip()
