"""Verified answers as a page for the docs, or as a questions file for `eval`."""

import json
import re
from collections.abc import Sequence
from itertools import groupby

from markdown_it import MarkdownIt

from docs_assistant.library.splitting.passages import CUT
from docs_assistant.records import names
from docs_assistant.team.answers import Verified
from docs_assistant.text.strings import day, fence_for
from docs_assistant.wording.sentences import paragraphs

PAGE = "verified-answers.md"
_TELLING_WORDS = 6
_MARKUP = re.compile(r"(`[^`]*`)|[\\*_\[\]<>#&{}`]")


def as_markdown(every: Sequence[Verified]) -> str:
    """In an order that does not change when one is confirmed, for small diffs."""
    ordered = sorted(every, key=lambda each: (each.product.lower(), each.question.lower(), each.version))
    by_product = [list(own) for _, own in groupby(ordered, lambda each: each.product.lower())]
    parts = ["# Verified answers"]
    for own in by_product:
        parts += [f"## {_as_text(own[0].product)}"] if len(by_product) > 1 else []
        parts += [_section(each, "###" if len(by_product) > 1 else "##") for each in own]
    return paragraphs(*parts)


def as_questions(every: Sequence[Verified], page: str) -> str:
    """`page` is where the Markdown is committed. Any answer may be found there, and someone's own text nowhere else."""
    questions = []
    for each in reversed(every):
        pages = [*(source.citation.page for source in each.sources), page]
        expected = [*(_telling(source.quote) for source in each.sources), _telling(each.text)]
        question = {"question": each.question, "pages": list(dict.fromkeys(pages))}
        question |= {"answer_contains": list(dict.fromkeys(filter(None, expected)))}
        questions.append(question | ({"version": each.version} if each.version else {}))
    return json.dumps({"questions": questions}, ensure_ascii=False, indent=2)


def _section(verified: Verified, level: str) -> str:
    """The version has a heading of its own, since one with a word like "remove" or "upgrade" marks none."""
    sources = ", ".join(f"`{each.citation.page}`" for each in verified.sources)
    signature = f"Verified{_as_text(names.signed(verified.author))}{day(verified.at)}"
    return paragraphs(
        f"{level} {_as_text(verified.question)}",
        verified.version and f"{level}# On {'v' if verified.version[0].isdigit() else ''}{verified.version}",
        *(_contained(text) for text in (verified.text, *(each.text for each in verified.sources))),
        f"{signature}, from {sources}." if sources else f"{signature}.",
    )


def _as_text(line: str) -> str:
    return _MARKUP.sub(lambda found: found[1] or f"\\{found[0]}", line)


def _contained(text: str) -> str:
    """Text with a heading, an unclosed fence or an open comment would take the next answers for its own."""
    tokens = MarkdownIt().parse(f"{text}\n\n# next")
    if [each.map[0] for each in tokens if each.type == "heading_open" and each.map] == [text.count("\n") + 2]:
        return text
    fence = fence_for(text)
    return f"{fence}text\n{text}\n{fence}"


def _telling(text: str) -> str:
    """What a right reply would hold: the longest command, or else the first words."""
    tokens = MarkdownIt().parse(text)
    code = [line for each in tokens if each.type == "fence" for line in each.content.splitlines()]
    code += [span.content for each in tokens for span in each.children or () if span.type == "code_inline"]
    if code := [stripped for each in code if (stripped := each.removeprefix("$ ").strip(f" {CUT}"))]:
        return max(code, key=len)
    return " ".join(next((each for each in text.split(CUT) if each.strip()), "").split()[:_TELLING_WORDS])
