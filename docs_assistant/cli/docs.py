"""`search`, `index` and `gaps`."""

import asyncio
from argparse import Namespace
from dataclasses import asdict

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, views
from docs_assistant.notices import notice
from docs_assistant.text.strings import checked_message, counted, listed


async def search(options: Namespace, resources: Resources) -> None:
    from docs_assistant.agents.docs.offering import described

    query, library = checked_message(options.query, "query"), resources.library
    await asyncio.to_thread(library.refresh, query)
    version = library.checked_version(options.docs_version) if options.docs_version else None
    if not version and library.versions.known and resources.has_database:
        version = library.versions.resolve(await resources.saved_version(resources.settings.user) or "")
        if version:
            notice(f"Showing {library.site.product} {version}, your saved version. --docs-version names another.")
    found = await asyncio.to_thread(library.search, query, version, options.n)
    if not found:
        notice("No passage matches.")
    elif options.json:
        for each in found:
            console.emit(described(each.passage, library.versions) | {"score": round(each.score, 3)})
    else:
        views.passages(each.passage for each in found)


def index(options: Namespace, resources: Resources) -> None:
    library = resources.library
    embedded, report, problem = library.complete_in_foreground(), library.report(), resources.embeddings.problem
    record = {"product": library.site.product, "versions": library.versions.known, "pages": report.pages}
    lines = [
        f"Indexed {counted(report.pages, 'page')} of {library.site.product}: {counted(report.passages, 'passage')}, "
        + (f"by keyword only, since {problem}." if problem else f"{embedded:,} newly embedded."),
        *([f"Versions: {listed(library.versions.known)}."] if library.versions.known else []),
        *(f"Skipped {page}: {reason}." for page, reason in report.skipped.items()),
    ]
    details = {"passages": report.passages, "embedded": embedded, "skipped": report.skipped}
    console.result(options.json, {**record, **details}, "\n".join(lines))
    library.close()


async def gaps(options: Namespace, resources: Resources) -> None:
    from docs_assistant.team.gaps import most_asked

    groups = await most_asked(resources.memory, resources.library.site.product if options.pages else None)
    if options.json:
        for group in groups:
            console.emit(asdict(group))
    elif groups:
        cells = [(str(each.count), each.product, each.closest_page or "-", each.question) for each in groups]
        console.table(cells, ("ASKED", "DOCS", "CLOSEST PAGE", "QUESTION"))
    else:
        console.remark("No gaps: so far, the docs seem to cover what was asked.")
