"""Asking one site politely: by its robots.txt and `Retry-After`, within limits, and never beyond its prefix."""

import netrc
import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cached_property
from time import sleep
from urllib.parse import urlsplit

import httpx
from protego import Protego

from docs_assistant.errors import AssistantError
from docs_assistant.library.sources import credentials
from docs_assistant.library.sources.credentials import Credentials
from docs_assistant.library.sources.records import BusyError
from docs_assistant.library.sources.site_scope import Scope, resolved

AGENT = "docs-assistant"
LONGEST_WAIT_SECONDS = 120

_SILENCE_SECONDS = 30
_REPLY_SECONDS = 180
_MOST_REDIRECTS = 8
_TRIES = 3
_MOST_ROBOTS_BYTES = 2**20


@dataclass(frozen=True)
class Reply:
    address: str
    """After redirects."""
    outcome: str
    """`ok`, `unchanged`, `too large`, `gone` or, where a later try may do better, `failed`."""
    why: str = ""
    headers: httpx.Headers = field(default_factory=httpx.Headers)
    charset: str | None = None
    body: bytes = b""

    @property
    def media_type(self) -> str:
        return str(self.headers.get("content-type", "")).partition(";")[0].strip().lower()


Room = Callable[[Reply], int]
"""How many bytes to take of a reply, told from its headers. 0 if it is not wanted."""


class SiteClient:
    def __init__(self, scope: Scope, secret: Credentials) -> None:
        self.scope = scope
        self.bytes_read = 0
        self._secret = secret
        self._delay = 0.0
        self._next_request_at = 0.0
        self._http = httpx.Client(
            headers={"User-Agent": AGENT, "Accept-Encoding": "gzip"},
            auth=(secret.user, secret.password) if secret.user or secret.password else _from_netrc(scope.start),
            timeout=_SILENCE_SECONDS,
        )

    def close(self) -> None:
        self._http.close()

    @cached_property
    def robots(self) -> Protego:
        """A site whose robots.txt cannot be had for now is not read, as RFC 9309 asks."""
        address = str(httpx.URL(self.scope.start).join("/robots.txt"))
        reply = self._follow(address, lambda _: _MOST_ROBOTS_BYTES, self.scope.is_on_host, {})
        if reply.outcome == "failed" and not reply.why.startswith("HTTP 4"):
            raise AssistantError(f"Cannot fetch {address}: {reply.why}. Check the address and the network.")
        rules = Protego.parse(reply.body.decode("utf-8-sig", "replace"))
        self._delay = rules.crawl_delay(AGENT) or 0
        if self._delay > LONGEST_WAIT_SECONDS:
            raise AssistantError(
                f"{address} asks for {self._delay:g} seconds between pages, which is too slow. "
                "Add the docs' repository instead."
            )
        self._next_request_at = time.monotonic() + self._delay
        return rules

    def allows(self, address: str) -> bool:
        return self.robots.can_fetch(address, AGENT)

    def get_page(self, address: str, room: Room, conditions: Mapping[str, dict[str, str]]) -> Reply:
        """`conditions` has the headers that ask whether a page has changed, by its address after redirects."""
        return self._follow(address, room, self.scope.holds, conditions, self.robots)

    def get_list(self, address: str, room: Room) -> Reply:
        """A list of pages may lie anywhere on the host."""
        return self._follow(address, room, self.scope.is_on_host, {}, self.robots)

    def _follow(
        self,
        address: str,
        room: Room,
        is_ours: Callable[[str], bool],
        conditions: Mapping[str, dict[str, str]],
        robots: Protego | None = None,
    ) -> Reply:
        query = ""
        for _ in range(_MOST_REDIRECTS):
            if not is_ours(address):
                return Reply(address, "gone", f"it leads to {address}, outside {self.scope.prefix}")
            if robots and not robots.can_fetch(address, AGENT):
                return Reply(address, "gone", "robots.txt forbids it")
            reply = self._patiently(address, query or self._secret.query, room, conditions.get(address, {}))
            if reply.outcome != "moved":
                return reply
            if not (target := resolved(address, reply.headers["location"])):
                return Reply(address, "gone", "it leads to no web address")
            address, query = target, urlsplit(reply.headers["location"]).query
        return Reply(address, "gone", "it redirects in a circle")

    def _patiently(self, address: str, query: str, room: Room, headers: dict[str, str]) -> Reply:
        for attempt in range(_TRIES):
            if (pause := self._next_request_at - time.monotonic()) > 0:
                sleep(pause)
            reply = self._request(address, query, room, headers)
            wait = _asked_to_wait(reply, otherwise=2**attempt)
            self._next_request_at = time.monotonic() + max(self._delay, wait or 0)
            if wait is None:
                return reply
            if wait > LONGEST_WAIT_SECONDS:
                raise BusyError(f"{self.scope.prefix} asks for a pause of {wait:,.0f} seconds. Try again then.", wait)
        return reply

    def _request(self, address: str, query: str, room: Room, headers: dict[str, str]) -> Reply:
        try:
            with self._http.stream("GET", f"{address}?{query}" if query else address, headers=headers) as response:
                outcome = "moved" if response.has_redirect_location else _outcome(response.status_code)
                head = Reply(address, outcome, f"HTTP {response.status_code}", response.headers)
                if outcome != "ok":
                    return head
                if not (most := room(head)):
                    return Reply(address, "gone", f"it is {head.media_type or 'of no known type'}, not a page")
                body = self._read(response, most)
        except (httpx.HTTPError, httpx.InvalidURL, zlib.error) as error:
            return Reply(address, "failed", credentials.hidden(str(error)).rstrip(".") or type(error).__name__)
        if len(body) > most:  # the start of a robots.txt still counts
            return Reply(address, "too large", f"it is over the limit of {most >> 20} MiB", body=body[:most])
        return Reply(address, "ok", "", response.headers, response.charset_encoding, self._secret.removed_from(body))

    def _read(self, response: httpx.Response, most: int) -> bytes:
        """Little more than `most` bytes, however well they were compressed. httpx would unpack without a limit."""
        body, deadline = bytearray(), time.monotonic() + _REPLY_SECONDS
        for chunk in response.iter_raw():
            body += chunk
            if len(body) > most:
                break
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("it comes too slowly")
        is_packed = body.startswith(b"\x1f\x8b") or response.headers.get("content-encoding") == "deflate"
        data = bytes(body)
        for _ in range(2):  # a sitemap.xml.gz may be packed again on its way
            if is_packed and len(data) <= most:
                data = zlib.decompressobj(wbits=zlib.MAX_WBITS | 32).decompress(data, most + 1)
                is_packed = data.startswith(b"\x1f\x8b")
        self.bytes_read += len(data)
        return data


def _outcome(status: int) -> str:
    if status in (200, 203, 304):
        return "unchanged" if status == 304 else "ok"
    return "failed" if status >= 500 or status in (401, 403, 408, 429) else "gone"


def _asked_to_wait(reply: Reply, otherwise: float) -> float | None:
    """In seconds. `Retry-After` gives those, or a date."""
    if reply.outcome != "failed":
        return None
    if (asked := reply.headers.get("retry-after", "").strip()).isdecimal():
        return float(asked[:9])
    with suppress(ValueError, OverflowError):
        return max(parsedate_to_datetime(asked).timestamp() - time.time(), 0.0)
    return otherwise if reply.why == "HTTP 429" else None


def _from_netrc(address: str) -> tuple[str, str] | None:
    """Only an entry that names the host: a `default` one would go to any site that a team's file names."""
    with suppress(OSError, netrc.NetrcParseError):
        if entry := netrc.netrc().hosts.get(httpx.URL(address).host):
            return entry[0], entry[2] or ""
    return None
