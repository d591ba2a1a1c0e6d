"""Reading a site's pages into a folder, fetching again only what has changed."""

import hashlib
import time
from collections import deque
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from docs_assistant.errors import AssistantError
from docs_assistant.library.sources import site_files, site_lists
from docs_assistant.library.sources.site_client import Reply, SiteClient
from docs_assistant.library.sources.site_lists import PageList
from docs_assistant.notices import Progress
from docs_assistant.text.strings import day

MAX_PAGES = 2_000
MAX_BYTES = 256 * 2**20
MAX_SECONDS = 3_600

_FAILURES_IN_A_ROW = 10
_SITEMAP_TRUSTED_SECONDS = 7 * 86_400


class Visit(BaseModel, frozen=True):
    """What is known of a stored page."""

    address: str
    """After redirects."""
    file: str
    fingerprint: str
    conditions: dict[str, str]
    """The headers that ask whether it has changed."""
    listed_as_changed: str
    asked_at: float

    def is_current(self, listed_as_changed: str) -> bool:
        """By the sitemap's word. A bare date says nothing of later changes on that day, and some sitemaps lag."""
        is_exact = "T" in listed_as_changed or listed_as_changed < day(self.asked_at - 86_400)
        is_recent = time.time() - self.asked_at < _SITEMAP_TRUSTED_SECONDS
        return bool(listed_as_changed) and listed_as_changed == self.listed_as_changed and is_exact and is_recent


class Crawl:
    def __init__(self, client: SiteClient, folder: Path, before: dict[str, Visit], folder_before: Path) -> None:
        self.visits: dict[str, Visit] = {}
        """By the address that was asked for."""
        self.pages: dict[str, Visit] = {}
        """One for each file, by its fingerprint."""
        self.missed: list[Reply] = []
        self.confirmed = 0
        """How many pages the site has given, or said to be unchanged."""
        self.limit_reached = ""
        self._client, self._folder = client, folder
        self._before = {address: each for address, each in before.items() if (folder_before / each.file).is_file()}
        self._folder_before = folder_before
        self._names = {each.file.lower() for each in self._before.values()}
        self._stored_bytes = self._failures_in_a_row = 0
        self._deadline = time.monotonic() + MAX_SECONDS

    def run(self, listed: PageList, progress: Progress) -> None:
        waiting, seen, done = deque(filter(site_files.may_be_page, listed.pages)), set(listed.pages), 0
        while waiting and not self._is_at_limit(done):
            progress("Fetching pages", done, done + len(waiting))
            address, done = waiting.popleft(), done + 1
            further = [forward] if (forward := self._visit(address, listed.pages.get(address, ""))) else []
            if visit := self.visits.get(address):
                seen.add(visit.address)
                further = [] if listed.address else self._links_of(visit)
            for link in further:
                if link not in seen and self._client.scope.holds(link) and site_files.may_be_page(link):
                    waiting.append(link)
                seen.add(link)
        progress("Fetching pages", done, done)
        if listed.failure:  # the part that could not be read may still list them
            for address in sorted(self._before.keys() - seen):
                self._keep(address, self._before[address])

    def _visit(self, address: str, listed_as_changed: str) -> str | None:
        """Returns where the page forwards to, if that is all it does."""
        before = self._before.get(address)
        if before and before.is_current(listed_as_changed) and self._client.allows(address):
            self.confirmed += 1
            self._keep(address, before)
            return None
        reply = self._client.get_page(
            address, site_files.room_for, {before.address: before.conditions} if before else {}
        )
        self._count_failures(reply)
        if reply.outcome == "ok":
            return self._take(address, reply, listed_as_changed)
        if before and reply.outcome == "unchanged":
            self.confirmed += 1
            self._keep(
                address, before.model_copy(update={"listed_as_changed": listed_as_changed, "asked_at": time.time()})
            )
            return None
        self.missed.append(reply)
        if before and reply.outcome == "failed":
            self._keep(address, before)
        return None

    def _take(self, address: str, reply: Reply, listed_as_changed: str) -> str | None:
        if not (content := site_files.content_of(reply)):
            return None
        extension, before = site_files.extension_of(reply), self._before.get(address)
        if extension == ".html" and (
            target := site_lists.forwarded_to(content.decode(errors="replace"), reply.address)
        ):
            if not self._client.scope.holds(target):
                self.missed.append(Reply(address, "gone", f"it leads to {target}, outside {self._client.scope.prefix}"))
            return target
        if before and before.file.endswith(extension):
            file = before.file
        else:
            file = site_files.name_for(self._client.scope.relative(reply.address), extension, self._names)
        asking = {"If-None-Match": reply.headers.get("etag"), "If-Modified-Since": reply.headers.get("last-modified")}
        visit = Visit(
            address=reply.address,
            file=file,
            fingerprint=hashlib.sha256(content).hexdigest(),
            conditions={name: value for name, value in asking.items() if value and value.isascii()},
            listed_as_changed=listed_as_changed,
            asked_at=time.time(),
        )
        self.confirmed += 1
        self._store(address, visit, content)
        return None

    def _keep(self, address: str, visit: Visit) -> None:
        self._store(address, visit, (self._folder_before / visit.file).read_bytes())

    def _store(self, address: str, visit: Visit, content: bytes) -> None:
        """A page that has several addresses, such as `a/` and `a/index.html`, is stored once."""
        if same := self.pages.get(visit.fingerprint):
            self.visits[address] = visit.model_copy(update={"file": same.file})
            return
        if (self._folder / visit.file).exists():  # two addresses that had one text now differ
            relative, extension = self._client.scope.relative(address), PurePosixPath(visit.file).suffix
            visit = visit.model_copy(update={"file": site_files.name_for(relative, extension, self._names)})
        self.visits[address] = self.pages[visit.fingerprint] = visit
        self._names.add(visit.file.lower())
        self._stored_bytes += len(content)
        (self._folder / visit.file).parent.mkdir(parents=True, exist_ok=True)
        (self._folder / visit.file).write_bytes(content)

    def _links_of(self, visit: Visit) -> list[str]:
        text = (self._folder / visit.file).read_bytes().decode("utf-8-sig", "replace")
        return site_lists.links_in(text, visit.address, PurePosixPath(visit.file).suffix)

    def _count_failures(self, reply: Reply) -> None:
        """A site that is down is not asked for each of its pages."""
        is_down = reply.outcome == "failed" and reply.why not in ("HTTP 401", "HTTP 403")
        self._failures_in_a_row = self._failures_in_a_row + 1 if is_down else 0
        if self._failures_in_a_row >= _FAILURES_IN_A_ROW:
            raise AssistantError(f"{self._client.scope.prefix} keeps failing: {reply.why}. Try again later.")

    def _is_at_limit(self, done: int) -> bool:
        if len(self.pages) >= MAX_PAGES or done >= 3 * MAX_PAGES:
            self.limit_reached = f"{MAX_PAGES:,} pages"
        elif max(self._stored_bytes, self._client.bytes_read) >= MAX_BYTES:
            self.limit_reached = f"{MAX_BYTES >> 20} MiB"
        elif time.monotonic() > self._deadline:
            self.limit_reached = f"{MAX_SECONDS // 60} minutes"
        return bool(self.limit_reached)
