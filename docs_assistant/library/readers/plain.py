"""Plain text: paragraphs, underlined headings, and indented lines or shell prompts as code."""

import re
import textwrap

from docs_assistant.library.readers.document import Block, Document, squeeze

_PARAGRAPH = re.compile(r"^.*\S.*(?:\n.*\S.*)*", re.MULTILINE)
_UNDERLINED = re.compile(r"(?:[=*~-]{3,}\n)?(\S.{0,120})\n([=*~-])\2{2,} *(?:\n|$)")


def read(text: str) -> Document:
    if re.search(r"^\.\. [\w:-]+::", text, re.MULTILINE):  # Sphinx projects may keep their pages in .txt files
        from docs_assistant.library.readers import rst

        return rst.read(text)
    blocks = []
    line, counted_to = 1, 0
    for match in _PARAGRAPH.finditer(text):
        line += text.count("\n", counted_to, match.start())
        counted_to = match.start()
        paragraph, start = match[0], line
        if heading := _UNDERLINED.match(paragraph):
            blocks.append(Block("heading", line, heading[1].strip(), level=1 if heading[2] in "=*" else 2))
            paragraph, start = paragraph[heading.end() :], line + heading[0].count("\n")
        if paragraph.startswith(("    ", "\t", "$ ")):
            blocks.append(Block("code", start, textwrap.dedent(paragraph)))
        elif paragraph:
            blocks.append(Block("text", start, squeeze(paragraph)))
    return Document(blocks)
