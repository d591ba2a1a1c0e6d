"""`search` and `index`."""

import asyncio
from argparse import Namespace
from dataclasses import replace

from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, running, views
from docs_assistant.errors import AssistantError
from docs_assistant.library.collection import Asker
from docs_assistant.library.library import Library
from docs_assistant.notices import notice
from docs_assistant.text.strings import checked_message, counted, listed


async def search(options: Namespace, resources: Resources) -> None:
    from docs_assistant.agents.docs.offering import described

    query, docs = checked_message(options.query, "query"), resources.docs
    await asyncio.to_thread(docs.refresh, query)
    needs_asker = docs.has_several or any(each.versions.known for each in docs)
    asker = await resources.asker(resources.settings.user) if needs_asker else Asker()
    if typed := options.docs_version:
        docs = docs.covering(typed, query)
        asker = replace(asker, state={each.version_key: typed for each in docs})
    found = await asyncio.to_thread(docs.search, query, asker, options.n)
    for library in dict.fromkeys(docs.of(each.passage) for each in found):
        version = asker.version_of(library) if library.versions.known else None
        if lacking := library.why_not_here(version):
            notice(f"{lacking} Showing {library.standing_in_for(version)}.")
        elif version and not typed:
            notice(f"Showing {library.name} {version}, your saved version. --docs-version names another.")
    if not found:
        notice("No passage matches.")
    elif options.json:
        for each in found:
            console.emit(described(each.passage, docs.of(each.passage)) | {"score": round(each.score, 3)})
    else:
        views.passages((each.passage for each in found), docs)


def index(options: Namespace, resources: Resources) -> int:
    """One set's failure does not stop the others."""
    status = 0
    for library in resources.docs.every:
        try:
            _index(library, options.json)
        except AssistantError as error:
            status = running.report(error)
        library.close()
    return status


def _index(library: Library, as_json: bool) -> None:
    embedded, report, problem = library.complete_in_foreground(), library.report(), library.embeddings.problem
    record = {"product": library.name, "versions": library.versions.known, "pages": report.pages}
    unread = [f"{count:,} {kind}" for kind, count in sorted(report.unread.items(), key=lambda each: -each[1])]
    skipped: dict[str, list[str]] = {}
    for page, reason in report.skipped.items():
        skipped.setdefault(reason, []).append(page)
    lines = [
        f"Indexed {counted(report.pages, 'page')} of {library.name}: {counted(report.passages, 'passage')}, "
        + (f"by keyword only, since {problem}." if problem else f"{embedded:,} newly embedded."),
        *([f"Versions: {library.versions.summary}."] if library.versions.known else []),
        *(f"Skipped {', '.join(pages)}: {reason}." for reason, pages in skipped.items()),
    ]
    if unread:
        lines.append(f"Left out {counted(sum(report.unread.values()), 'file')} in other formats: {listed(unread)}.")
    details = {"passages": report.passages, "embedded": embedded, "skipped": report.skipped, "unread": report.unread}
    console.result(as_json, {**record, **details}, "\n".join(lines))
