"""Docs on a site: read by its llms.txt or sitemap, or else by its links."""

import json
import os
import shutil
from contextlib import closing, suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from docs_assistant.errors import AssistantError, InputError
from docs_assistant.library.sources import drafts, site_lists
from docs_assistant.library.sources.records import ADDRESSES, Edition, Fetched, Order
from docs_assistant.library.sources.site_client import SiteClient
from docs_assistant.library.sources.site_crawl import Crawl, Visit
from docs_assistant.library.sources.site_lists import PageList
from docs_assistant.library.sources.site_scope import Scope
from docs_assistant.text.strings import counted, digest

_PAGES = "pages"
_LOG = "visits.json"


class _Log(BaseModel):
    """Kept beside a snapshot's pages, for the next refresh."""

    list_address: str = ""
    visits: dict[str, Visit] = {}


def fetch(order: Order) -> Fetched:
    previous = order.snapshots / "".join(each.folder_name for each in order.previous.editions)
    log = _Log()
    with suppress(OSError, ValidationError):
        log = _Log.model_validate_json((previous / _LOG).read_bytes())
    scope = Scope.of(order.location)
    with closing(SiteClient(scope, order.credentials)) as client, drafts.draft_in(order.snapshots) as draft:
        for listed in site_lists.candidates(client):
            if listed.failure and not listed.pages and listed.address == log.list_address:
                raise AssistantError(f"{listed.failure}. {_way_out(listed.failure)}")
            shutil.rmtree(draft / _PAGES, ignore_errors=True)
            crawl = Crawl(client, draft / _PAGES, log.visits, previous / _PAGES)
            if listed.pages:
                crawl.run(listed, order.progress)
            if crawl.confirmed and drafts.has_pages(draft / _PAGES):
                return Fetched(editions=(_published(draft, listed, crawl),))
            if listed.address == log.list_address and any(each.outcome == "failed" for each in crawl.missed):
                break
    raise _without_pages(scope, crawl)


def _published(draft: Path, listed: PageList, crawl: Crawl) -> Edition:
    pages = sorted(crawl.pages.values(), key=lambda each: each.file)
    name = digest(*(part for each in pages for part in (each.file, each.address, each.fingerprint)))
    (draft / ADDRESSES).write_text(json.dumps({each.file: each.address for each in pages}))
    (draft / _LOG).write_text(_Log(list_address=listed.address, visits=crawl.visits).model_dump_json(), "utf-8")
    drafts.publish(draft, name, _PAGES)
    if draft.exists():  # the pages are as they were, and only what the site says about them is new
        os.replace(draft / _LOG, draft.with_name(name) / _LOG)
    return Edition(folder_name=name, path=_PAGES, has_addresses=True, remarks=_remarks(listed, crawl))


def _remarks(listed: PageList, crawl: Crawl) -> tuple[str, ...]:
    remarks = []
    if crawl.limit_reached:
        remarks.append(f"Stopped at the limit of {crawl.limit_reached}. Add parts of the site as sets of their own.")
    if listed.is_cut_short:
        remarks.append(f"Read only a part of {listed.address}, which is over the limit for lists of pages.")
    if listed.failure:
        remarks.append(f"{listed.failure}.")
    for outcome, done in (("too large", "Left out"), ("failed", "Could not fetch")):
        if missed := [each for each in crawl.missed if each.outcome == outcome]:
            remarks.append(f"{done} {counted(len(missed), 'page')}, such as {missed[0].address}: {missed[0].why}.")
    return tuple(remarks)


def _without_pages(scope: Scope, crawl: Crawl) -> AssistantError:
    if failed := next((each for each in crawl.missed if each.outcome == "failed"), None):
        return AssistantError(f"Cannot fetch {failed.address}: {failed.why}. {_way_out(failed.why)}")
    why = f": {crawl.missed[0].why}" if crawl.missed else ""
    return InputError(
        f"Found no pages at {scope.start}{why}. Give the address that the docs lie under; end a repository's in .git."
    )


def _way_out(why: str) -> str:
    needs_login = why.endswith(("HTTP 401", "HTTP 403"))
    return "If it needs a login, put that in ~/.netrc." if needs_login else "Check the network, and try again."
