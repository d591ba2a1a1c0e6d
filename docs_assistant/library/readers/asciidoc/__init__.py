"""AsciiDoc, as Asciidoctor and Antora read it. Python's parsers for it are under the GPL, or take seconds a page."""

from docs_assistant.library.readers import front_matter
from docs_assistant.library.readers.asciidoc.blocks import Parser
from docs_assistant.library.readers.asciidoc.inline import Inline, reference_texts
from docs_assistant.library.readers.asciidoc.source import Line, Source
from docs_assistant.library.readers.document import Document

_FIELDS = ("description", "keywords", "tags", "lang")
_PAGE_FIELD = "page-"  # how Antora and Jekyll mark what would be front matter


def read(text: str) -> Document:
    fields, body = front_matter.split(text) if text.startswith("---\n") else ({}, text)
    source = Source([Line(number, line.rstrip()) for number, line in enumerate(body.split("\n"), 1)])
    inline = Inline(source.attributes, reference_texts(body))
    blocks = Parser(source, inline).parse()
    for name, value in source.attributes.values.items():
        if name in _FIELDS or name.startswith(_PAGE_FIELD):
            fields.setdefault(name.removeprefix(_PAGE_FIELD), inline.text(value))
    return Document(blocks, fields)
