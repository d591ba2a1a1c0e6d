"""From a site's page to a file: whether it is one to keep, its name, and its bytes."""

import re
from collections.abc import Container
from contextlib import suppress
from pathlib import PurePosixPath

from docs_assistant.library.pages.loading import MAX_PAGE_BYTES
from docs_assistant.library.sources.drafts import MEDIA
from docs_assistant.library.sources.site_client import Reply
from docs_assistant.text.strings import digest

MAX_DOCUMENT_BYTES = 32 * 2**20
"""For a PDF, a notebook or an OpenAPI description."""

_BY_TYPE = {
    **dict.fromkeys(("text/html", "application/xhtml+xml"), ".html"),
    **dict.fromkeys(("text/markdown", "text/x-markdown"), ".md"),
    **dict.fromkeys(("text/x-rst", "text/prs.fallenstein.rst"), ".rst"),
    **dict.fromkeys(("application/json", "application/openapi+json", "application/vnd.oai.openapi+json"), ".json"),
    **dict.fromkeys(("application/yaml", "application/x-yaml", "text/yaml", "text/x-yaml"), ".yaml"),
    **dict.fromkeys(("application/openapi+yaml", "application/vnd.oai.openapi"), ".yaml"),
    "text/asciidoc": ".adoc",
    "text/plain": ".txt",
    "application/pdf": ".pdf",
    "application/x-ipynb+json": ".ipynb",
}
_VAGUE_TYPES = ("", "text/plain", "application/octet-stream", "application/json")
_EXTENSIONS = {*_BY_TYPE.values(), ".mdx", ".yml", ".htm"}
_DATA = (".json", ".yaml", ".yml")
_OPENAPI = re.compile(rb"""(?m)(^|")(openapi|swagger)"?\s*:\s*["']?\d""")
# What generators add beside the pages: the same text again, or none.
_BESIDE_PAGES = re.compile(
    r"/(_sources|_static|_modules|_images)/|/(genindex|py-modindex|print|404)\.html$|/llms(-\w+)?\.txt$|/robots\.txt$"
)
_ALSO_NAMES = (".map", ".zip", ".bin", ".xml")
"""Endings of files, but also of a reference's pages, as in `Array.map`. Only a reply in HTML is such a page."""
_PASSED_OVER_BY_SCANS = ("node_modules", "site-packages", "venv")
_DEEPEST = 12


def may_be_page(address: str) -> bool:
    """Told from the address, to save a request."""
    is_asset = address.lower().endswith((*MEDIA, ".css")) and not address.lower().endswith(_ALSO_NAMES)
    return not is_asset and not _BESIDE_PAGES.search(address)


def extension_of(reply: Reply) -> str:
    """That of its content type, or empty if no reader takes it. The address decides where the type is vague."""
    own = PurePosixPath(reply.address).suffix.lower()
    if reply.media_type in _VAGUE_TYPES and own in _EXTENSIONS:
        return ".html" if own == ".htm" else own
    extension = _BY_TYPE.get(reply.media_type, "")
    return "" if own in _ALSO_NAMES and extension != ".html" else extension


def room_for(reply: Reply) -> int:
    if not (extension := extension_of(reply)):
        return 0
    return MAX_DOCUMENT_BYTES if extension in (".pdf", ".ipynb", *_DATA) else MAX_PAGE_BYTES


def content_of(reply: Reply) -> bytes | None:
    """None for data that describes no API."""
    extension = extension_of(reply)
    if extension in _DATA and not _OPENAPI.search(reply.body):
        return None
    if reply.charset and extension != ".pdf":
        with suppress(LookupError, ValueError):
            # Browsers read both of these as windows-1252.
            charset = "cp1252" if reply.charset.lower() in ("iso-8859-1", "us-ascii") else reply.charset
            text = reply.body.decode(charset, "replace").lstrip("\ufeff")
            # A byte order mark outweighs whatever the page itself declares.
            return text.encode("utf-8" if text.isascii() or extension in (".ipynb", *_DATA) else "utf-8-sig")
    return reply.body


def name_for(relative: str, extension: str, taken: Container[str]) -> str:
    """A path that stays in its folder, and that a scan does not pass over. `taken` is in lower case."""
    *folders, last = relative.split("/")
    stem = last.rpartition(".")[0] if PurePosixPath(last).suffix.lower() in _EXTENSIONS else last
    path = "/".join([*(_folder_name(each) for each in folders[:_DEEPEST] if each), _safe(stem or "index")])
    return path + extension if (path + extension).lower() not in taken else f"{path}-{digest(relative)[:8]}{extension}"


def _folder_name(name: str) -> str:
    safe = _safe(name)
    could_be_a_file = PurePosixPath(safe).suffix.lower() in _EXTENSIONS
    return f"{safe}-pages" if could_be_a_file or safe.lower() in _PASSED_OVER_BY_SCANS else safe


def _safe(name: str) -> str:
    return re.sub(r"[^\w.+@-]+", "-", name).lstrip("_.-").encode()[:72].decode(errors="ignore") or "page"
