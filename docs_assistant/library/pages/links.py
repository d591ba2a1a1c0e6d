"""Where a page, and a section of it, can be read in a browser."""

import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from docs_assistant.library.sites import anchors, routes, urls
from docs_assistant.library.sites.site import Site
from docs_assistant.library.splitting.passages import Passage
from docs_assistant.text.masking import mask

_MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mdx")
_ALSO_RENDERED = (".rst", ".rest", ".adoc", ".asciidoc", ".asc", ".ipynb")


def address(site: Site, page: str, front_matter: Mapping[str, Any]) -> str:
    """Of a page, on the published site or else on the forge. Empty if neither is known. The index keeps it."""
    if url := urls.base(site.url):
        builder = site.builder
        is_given = not builder or url != urls.of_site(builder)
        if builder and (not is_given or site.nearby_generator or _shares_pages(site.root, builder.content)):
            route = routes.of(builder, site.root / page, front_matter)
        else:
            route = routes.usual(page, front_matter)
        if route is not None:
            return _joined(url, route, may_overlap=is_given)
    return f"{forge}/{quote(page)}" if (forge := urls.base(site.forge)) else ""


def to_section(site: Site, page_address: str, passage: Passage) -> str:
    """`page_address` is that of the page that shows the passage."""
    if not (url := urls.cleaned(page_address)):
        return ""
    if "?" in url and mask(url) != url:
        url = url.partition("?")[0]
    if passage.host.lower().endswith(".pdf"):
        return f"{url}#page={passage.line}"
    if (forge := urls.base(site.forge)) and url.startswith(f"{forge}/"):
        return _on_forge(url, passage)
    heading = _own_heading(passage)
    return _at(url, heading and (passage.blocks[0].anchor or anchors.of(heading, passage.host, site.builder)))


def _shares_pages(root: Path, content: Path) -> bool:
    return content.is_dir() and (root.is_relative_to(content) or content.is_relative_to(root))


def _joined(url: str, route: str, *, may_overlap: bool) -> str:
    """A user may give the address of the manual, which ends as each page's path begins: `/docs` and `docs/install`."""
    parts = [each for each in posixpath.normpath(f"/{route}").split("/") if each]
    path = "".join(f"/{quote(each, safe='@+,=~', errors='replace')}" for each in parts)
    if may_overlap:
        own = urlsplit(url).path
        shared = (own[at:] for at, each in enumerate(own) if each == "/" and f"{path}/".startswith(f"{own[at:]}/"))
        path = path.removeprefix(next(shared, ""))
    return url + path + ("/" if route.endswith("/") or not parts else "")


def _on_forge(url: str, passage: Passage) -> str:
    """A forge follows no includes, and knows no ids but its own."""
    name = passage.page.lower()
    if passage.page != passage.host:
        url = urljoin(url, quote(posixpath.relpath(f"/{passage.page}", posixpath.dirname(f"/{passage.host}"))))
    elif name.endswith(_MARKDOWN):
        return _at(url, anchors.as_on_github(_own_heading(passage)))
    return f"{url}{'?plain=1' if name.endswith(_MARKDOWN + _ALSO_RENDERED) else ''}#L{passage.line}"


def _own_heading(passage: Passage) -> str:
    """Empty for what stands right under the page's title."""
    _, is_in_section, heading = passage.heading.rpartition(" > ")
    return heading if is_in_section else ""


def _at(url: str, anchor: str) -> str:
    return f"{url}#{quote(anchor, safe=':', errors='replace')}" if anchor else url
