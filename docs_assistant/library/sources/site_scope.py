"""Which addresses belong to a site's docs."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

import httpx

from docs_assistant.errors import InputError

_A_FILE = re.compile(r"\.(x?html?|php|aspx?|mdx?|rst|adoc|txt|xml|gz|pdf|json|ya?ml)$", re.IGNORECASE)


def resolved(base: str, link: str) -> str | None:
    """Absolute, and without user, query or fragment: one spelling for each page, and no credential in it."""
    try:
        url = httpx.URL(base).join(link.strip())
        is_web = url.scheme in ("http", "https")
        return f"{url.scheme}://{url.netloc.decode()}{url.raw_path.decode().partition('?')[0]}" if is_web else None
    except (httpx.InvalidURL, ValueError):
        return None


@dataclass(frozen=True)
class Scope:
    start: str
    prefix: str
    """With a slash at its end."""

    @classmethod
    def of(cls, location: str) -> "Scope":
        """The address of a file, such as `…/docs/index.html`, stands for its folder."""
        if not (start := resolved(location, location)):
            raise InputError(f"{location} is not a web address. Write it like https://example.com/docs/.")
        folder = start.rpartition("/")[0] if _A_FILE.search(httpx.URL(start).path) else start.rstrip("/")
        return cls(start, f"{folder}/")

    def is_on_host(self, address: str) -> bool:
        """A move from http to https stays on it."""
        own, other = httpx.URL(self.prefix), httpx.URL(address)
        return (own.host, own.port) == (other.host, other.port) and other.scheme in (own.scheme, "https")

    def holds(self, address: str) -> bool:
        """`/docs-old` is not under `/docs`, and nor is a path that a server would read as going up."""
        path = httpx.URL(address).path
        goes_up = ".." in re.split(r"[/\\;]", unquote(path))
        return self.is_on_host(address) and not goes_up and f"{path}/".startswith(httpx.URL(self.prefix).path)

    def relative(self, address: str) -> str:
        return httpx.URL(address).path[len(httpx.URL(self.prefix).path) :]
