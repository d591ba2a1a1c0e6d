"""`show`: the whole section behind a source."""

import asyncio
import re
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from docs_assistant.agents.docs.offering import described
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, views
from docs_assistant.errors import InputError
from docs_assistant.library import browsing
from docs_assistant.library.library import Library
from docs_assistant.library.passages import Passage
from docs_assistant.memory import sessions
from docs_assistant.records.answer import Answer
from docs_assistant.text.strings import checked_message, counted


async def show(options: Namespace, resources: Resources) -> None:
    wanted, user = checked_message(options.source, "source"), resources.settings.user
    last = await sessions.last_cited(resources.memory, user, getattr(options, "session", None))
    library = _library_of(last, resources) if last else resources.library
    await asyncio.to_thread(library.refresh)
    if re.fullmatch(r"[0-9]{1,9}", wanted):
        found = await asyncio.to_thread(_behind, last, int(wanted), library)
    else:
        version = library.versions.resolve(await resources.saved_version(user) or "")
        found = await asyncio.to_thread(_at, wanted, version, library)
    if options.json:
        for each in found:
            console.emit(described(each, library.versions))
    else:
        views.sections(found)


def _library_of(last: Answer, resources: Resources) -> Library:
    """The docs that were asked, unless --pages names others. A stored path counts only if it was indexed here."""
    if last.folder and resources.settings.origins["pages"] != "--pages" and Path(last.folder).is_dir():
        asked = Resources(replace(resources.settings, pages=Path(last.folder)), resources.progress).library
        if asked.has_index:
            return asked
    return resources.library


def _behind(last: Answer | None, number: int, library: Library) -> list[Passage]:
    if not last:
        raise InputError("No answer so far has a source. Ask a question first, or name a place, as in PAGE:LINE.")
    if not 1 <= number <= len(last.sources):
        raise InputError(
            f"The last answer has {counted(len(last.sources), 'source')}. Give a number from 1 to {len(last.sources)}."
        )
    if last.product not in ("", library.site.product):
        raise InputError(f"The last answer is from the {last.product} docs. Name their folder with --pages.")
    source = last.sources[number - 1]
    passages = library.passages_of(source.page)
    if not (cited := browsing.cited(passages, source)):
        raise InputError(f"{source.page} no longer has the section {source.heading!r}. Ask the question again.")
    return browsing.section_of(passages, cited)


def _at(place: str, version: str | None, library: Library) -> list[Passage]:
    """A page with no line is shown whole."""
    with_line = re.fullmatch(r"(.+):([0-9]{1,9})", place)
    page = library.find_page(with_line[1] if with_line else place, version)
    if not (passages := library.passages_of(page)):
        raise InputError(f"{page} has no text. `docs-assistant search` finds passages.")
    return browsing.section_of(passages, browsing.at_line(passages, page, int(with_line[2]))) if with_line else passages
