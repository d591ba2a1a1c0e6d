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
from docs_assistant.library.collection import Asker, Collection
from docs_assistant.library.library import Library
from docs_assistant.library.splitting import browsing
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.memory import sessions
from docs_assistant.records.answer import Answer
from docs_assistant.settings import Settings
from docs_assistant.text.strings import checked_message, counted


async def show(options: Namespace, resources: Resources) -> None:
    wanted, user = checked_message(options.source, "source"), resources.settings.user
    last = await sessions.last_cited(resources.memory, user, getattr(options, "session", None))
    docs = docs_of(last, resources) if last else resources.docs
    await asyncio.to_thread(docs.refresh)
    if re.fullmatch(r"[0-9]{1,9}", wanted):
        found = await asyncio.to_thread(_behind, last, int(wanted), docs)
    else:
        likeliest = list(filter(None, (docs.get(each.docs) for each in (last.sources if last else ()))))
        found = await asyncio.to_thread(_at, wanted, await resources.asker(user), docs, likeliest)
    if options.json:
        for each in found:
            console.emit(described(each, docs.of(each)))
    else:
        views.sections(found, docs)


def docs_of(last: Answer, resources: Resources) -> Collection:
    settings = settings_for(last, resources)
    return resources.docs if settings is resources.settings else Resources(settings, resources.progress).docs


def settings_for(last: Answer, resources: Resources) -> Settings:
    """With the docs that were asked, unless a flag names others. A stored path counts only if it was indexed here."""
    settings = resources.settings
    if settings.origins["pages"] == "--pages" or settings.docs:
        return settings
    if last.sources and last.sources[0].is_of_set:
        return replace(settings, docs=())
    if last.folder and Path(last.folder).is_dir():
        asked = settings.with_pages(Path(last.folder))
        if Resources(asked, resources.progress).docs.every[0].has_index:
            return asked
    return settings


def _behind(last: Answer | None, number: int, docs: Collection) -> list[Passage]:
    if not last:
        raise InputError("No answer so far has a source. Ask a question first, or name a place, as in PAGE:LINE.")
    if not 1 <= number <= len(last.sources):
        raise InputError(
            f"The last answer has {counted(len(last.sources), 'source')}. Give a number from 1 to {len(last.sources)}."
        )
    source = last.sources[number - 1]
    product = source.docs or last.product
    if not (library := docs.get(product) if product else docs.usable[0]):
        raise InputError(f"The last answer is from the {product} docs. Name them with --pages or --docs.")
    passages = library.passages_of(source.page)
    if not (cited := browsing.cited(passages, source)):
        raise InputError(f"{source.page} no longer has the section {source.heading!r}. Ask the question again.")
    return browsing.section_of(passages, cited)


def _at(place: str, asker: Asker, docs: Collection, likeliest: list[Library]) -> list[Passage]:
    """A page with no line is shown whole."""
    with_line = re.fullmatch(r"(.+):([0-9]{1,9})", place)
    library, name = docs.holding(with_line[1] if with_line else place, likeliest)
    page = library.find_page(name, asker.version_of(library))
    if not (passages := library.passages_of(page)):
        raise InputError(f"{page} has no text. `docs-assistant search` finds passages.")
    return browsing.section_of(passages, browsing.at_line(passages, page, int(with_line[2]))) if with_line else passages
