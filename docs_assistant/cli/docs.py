"""`search` and `index`."""

import os
from argparse import Namespace

from filelock import Timeout

from docs_assistant.agents.docs import lookups
from docs_assistant.agents.resources import Resources
from docs_assistant.cli import console, running, views
from docs_assistant.notices import notice
from docs_assistant.records import names
from docs_assistant.text.strings import checked_message, counted, listed


def search(options: Namespace, resources: Resources) -> None:
    query, library = checked_message(options.query, "query"), resources.library
    library.refresh(query)
    version = library.checked_version(options.docs_version) if options.docs_version else None
    db = resources.settings.db
    if not version and library.versions.known and ("://" in db or os.path.exists(os.path.expanduser(db))):
        version = library.versions.resolve(running.run_async(saved_version(resources, close=True)) or "")
        if version:
            notice(f"Showing {library.site.product} {version}, your saved version. --docs-version names another.")
    hits = library.search(query, version, options.n)
    if not hits:
        notice("No passage matches.")
    elif not options.json:
        views.passages(hits)
    else:
        for hit in hits:
            console.emit(lookups.described(library, hit.passage) | {"score": round(hit.score, 3)})
    library.close()


async def saved_version(resources: Resources, *, close: bool = False) -> str | None:
    from docs_assistant.memory import transcripts

    state = await resources.memory.read(transcripts.user_state, names.DOCS, resources.settings.user)
    if close:
        await resources.memory.database.close()
    return lookups.own_version(resources.library, state)


def complete_index(resources: Resources) -> int:
    """Returns how many passages were embedded."""
    resources.embeddings.retry_download()
    lock = resources.library.lock("index")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        notice("Waiting for another process that is indexing this folder…")
        lock.acquire()
    try:
        return resources.library.complete()
    finally:
        lock.release()


def index(options: Namespace, resources: Resources) -> None:
    embedded, library = complete_index(resources), resources.library
    report, problem = library.report(), resources.embeddings.problem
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
