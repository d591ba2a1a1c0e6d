"""Pages that only one edition has."""

from collections.abc import Iterator

from docs_assistant.library.changes.inventory import Inventory
from docs_assistant.library.changes.records import Change, Kind
from docs_assistant.library.changes.version_editions import Edition, page_name, sentences_of, summary_of, trail

_SHARE_OF_A_MOVED_PAGE = 0.25


def only_in(own: Inventory, other: Edition, kind: Kind) -> Iterator[Change]:
    """A page has only moved if its name, its title or a good share of its sentences is found in the other edition.
    A command's page is left to the command."""
    names = {page_name(first) for first, *_ in other.pages.values()}
    headings = {heading.lower() for each in other.passages for heading in trail(each)}
    for passages in own.edition.pages.values():
        first, title = passages[0], trail(passages[0])[0]
        if page_name(first) in names or title.lower() in headings or own.commands.above(first):
            continue
        sentences = [each.text for each in sentences_of(passages)]
        if sum(each in other.wordings for each in sentences) < _SHARE_OF_A_MOVED_PAGE * len(sentences):
            yield Change(kind, "page", title, summary_of(sentences), first, first.line)
