"""One reader for each format. Each is imported when a file first needs it."""

from pathlib import PurePath

from docs_assistant.library.readers.document import Reader

_MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".mdoc", ".qmd")
_RST = (".rst", ".rest")
_HTML = (".html", ".htm", ".xhtml")
_PLAIN = (".txt", ".text")
EXTENSIONS = (*_MARKDOWN, *_RST, *_HTML, *_PLAIN)


def reader_for(name: str) -> Reader | None:
    extension = PurePath(name).suffix.lower()
    if extension in _MARKDOWN:
        from docs_assistant.library.readers import markdown

        return markdown.read_mdx if extension == ".mdx" else markdown.read
    if extension in _RST:
        from docs_assistant.library.readers import rst

        return rst.read
    if extension in _HTML:
        from docs_assistant.library.readers import html

        return html.read
    if extension in _PLAIN:
        from docs_assistant.library.readers import plain

        return plain.read
    return None
