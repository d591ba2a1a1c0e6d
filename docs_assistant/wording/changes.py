"""What changed between two versions, as a list."""

from collections.abc import Sequence

from docs_assistant.records.answer import Answer, Excerpt
from docs_assistant.text.shortening import abridged
from docs_assistant.wording.places import linked, place
from docs_assistant.wording.sentences import HEADING_WORDS, SENTENCES, paragraphs

_NAME_WORDS = 12


def guide_label(heading: str) -> str:
    return SENTENCES["guide"].format(heading=abridged(heading, HEADING_WORDS))


def change_label(kind: str, what: str, name: str) -> str:
    name = abridged(name, _NAME_WORDS)
    if what in ("page", "note"):
        return f"{kind.capitalize()}{' page' if what == 'page' else ''}: {name}".removesuffix(": ")
    return f"{kind.capitalize()} {'default of' if what == 'default' else what} `{name}`"


def entry(excerpt: Excerpt, *, with_link: bool = False) -> str:
    said = f"- {excerpt.label}{f': {excerpt.text}' if excerpt.text else ''} ({place(excerpt.citation)})"
    return linked(said, excerpt.citation) if with_link else said


def listing(opening: str, answer: Answer, shown: Sequence[Excerpt], *, with_links: bool = False) -> str:
    """Only the first has its link, since the list would be mostly addresses."""
    lines = [entry(each, with_link=with_links and not at) for at, each in enumerate(shown)]
    left_out = answer.change_count - len(shown)
    return paragraphs(opening, "\n".join(lines), SENTENCES["more_changes"].format(count=left_out) if left_out else "")
