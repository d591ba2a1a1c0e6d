"""How a source is named."""

from docs_assistant.records.answer import Citation


def place(citation: Citation, *further_lines: int) -> str:
    """Like `install.md:12`, after the set's name where the docs are an added set."""
    lines = ", ".join(map(str, (citation.line, *further_lines)))
    return f"{f'[{citation.docs}] ' if citation.is_of_set else ''}{citation.page}:{lines}"


def linked(text: str, citation: Citation) -> str:
    """For the text view."""
    return f"{text} <{citation.url}>" if citation.url else text
