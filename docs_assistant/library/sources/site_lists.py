"""Where a site says which pages it has: llms.txt, sitemaps, and the links in its pages."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from xml.etree import ElementTree

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from docs_assistant.library.sources.site_client import Reply, SiteClient
from docs_assistant.library.sources.site_scope import resolved

MAX_LISTS = 50
MAX_LIST_BYTES = 50 * 2**20
"""As the sitemap protocol has it."""

_WHOLE_DOCUMENTS = (".pdf", ".json", ".yaml", ".yml")
_A_LIST = re.compile(r"/(llms\.txt|[^/]*sitemap[^/]*\.xml(\.gz)?)$")
_BARE_ADDRESS = re.compile(r"(?m)^(?:[-*] )?(https?://[^\s<>]+)\r?$")  # as in a sitemap of plain text


@dataclass
class PageList:
    address: str
    """Empty where there is none, and links are followed."""
    pages: dict[str, str] = field(default_factory=dict)
    """When each was last changed, if the list says."""
    failure: str = ""
    """Why some of it could not be read for now."""
    is_cut_short: bool = False


def candidates(client: SiteClient) -> Iterator[PageList]:
    """The best first, each fetched only when the ones before it were of no use. The last is the start page alone."""
    scope = client.scope
    if scope.start.lower().endswith(_WHOLE_DOCUMENTS):
        yield PageList("", {scope.start: ""})
        return
    starts = [
        *([[scope.start]] if _A_LIST.search(scope.start) else []),
        ["llms.txt"],
        ["sitemap.xml"],
        list(client.robots.sitemaps),
        ["/sitemap.xml"],
        ["/llms.txt"],
    ]
    tried: set[str] = set()
    for links in starts:
        addresses = [each for link in links if (each := resolved(scope.prefix, link)) and each not in tried]
        tried.update(addresses)
        if addresses:
            yield _read(client, addresses)
    yield PageList("", {scope.prefix if _A_LIST.search(scope.start) else scope.start: ""})


def links_in(text: str, address: str, extension: str) -> list[str]:
    """Of a page in HTML or Markdown."""
    if extension not in (".html", ".md", ".mdx"):
        return []
    page = LexborHTMLParser(text if extension == ".html" else MarkdownIt().render(text))
    base = page.css_first("base[href]")
    address = (base and resolved(address, base.attributes["href"] or "")) or address
    links = dict.fromkeys((node.attributes["href"] or "").partition("#")[0] for node in page.css("a[href]"))
    return [found for link in links if (found := resolved(address, link))]


def forwarded_to(text: str, address: str) -> str | None:
    """Static sites redirect with a page that says nothing else."""
    node = LexborHTMLParser(text).css_first('head > meta[http-equiv="refresh" i]')
    match = node and re.match(r"""(?i)\s*\d\s*[;,]\s*url\s*=\s*['"]?([^'"]+)""", node.attributes.get("content") or "")
    target = resolved(address, match[1]) if match else None
    return target if target != address else None


def _read(client: SiteClient, addresses: list[str]) -> PageList:
    """With the lists that they name in turn."""
    found, waiting, seen = PageList(addresses[0]), deque(addresses), set(addresses)
    for _ in range(MAX_LISTS):
        if not waiting:
            break
        reply = client.get_list(waiting.popleft(), lambda _: MAX_LIST_BYTES)
        if reply.outcome == "failed":
            found.failure = f"Cannot fetch {reply.address}: {reply.why}"
        found.is_cut_short |= reply.outcome == "too large"
        for address, changed, is_list in _entries(reply):
            if is_list and address not in seen:
                seen.add(address)
                waiting.append(address)
            elif not is_list and client.scope.holds(address):
                found.pages[address] = changed
    found.is_cut_short |= bool(waiting)
    return found


def _entries(reply: Reply) -> Iterator[tuple[str, str, bool]]:
    """Each address, when it last changed, and whether it is another list."""
    if not reply.body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        text = _BARE_ADDRESS.sub(r"<\1>", reply.body.decode("utf-8-sig", "replace"))
        for address in links_in(text, reply.address, ".md"):
            yield address, "", bool(_A_LIST.search(address))
    elif b"<!ENTITY" not in reply.body:  # no sitemap needs one, and they can expand without end
        with suppress(ElementTree.ParseError, ValueError, LookupError):  # some sites have a page for every address
            for entry in ElementTree.fromstring(reply.body.strip()):
                if (link := entry.findtext("{*}loc")) and (located := resolved(reply.address, link)):
                    yield located, entry.findtext("{*}lastmod", "").strip(), entry.tag.endswith("sitemap")
