"""Web addresses that are safe to print, and the one that a generator's settings give for its site."""

import re
from urllib.parse import quote, urlsplit, urlunsplit

from docs_assistant.library.sites.generators import Generator
from docs_assistant.text.version_numbers import UNRELEASED

_HOST = re.compile(r"(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?")
_PLAYBOOKS = ("antora-playbook.yml", "site.yml", "../antora-playbook.yml")


def cleaned(url: str) -> str:
    """Without a user, a password or a fragment. Empty unless it is an http(s) address."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return ""
    host = parts.netloc.rpartition("@")[2]
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(host) or not url.strip().isprintable():
        return ""
    path, query = (quote(each, safe="/%@:+,=&~") for each in (parts.path, parts.query))
    return urlunsplit((parts.scheme, host, path, query, ""))


def base(url: str) -> str:
    """Fit to have a page's path added: with no query, and no slash at its end."""
    return cleaned(url).partition("?")[0].removesuffix("/index.html").rstrip("/")


def of_site(generator: Generator) -> str:
    """Empty if the settings do not say, or name only the author's own machine."""
    value = generator.value
    match generator.kind:
        case "mkdocs":
            url, folder = value("site_url"), _mike_alias(generator)
        case "sphinx":
            url, folder = value("html_baseurl"), ""
        case "docusaurus" | "jekyll":
            url, folder = value("url"), value("baseUrl")
        case "hugo":
            url, folder = value("baseURL") or value("base_url"), ""
        case "starlight":
            url, folder = value("site"), value("base")
        case "mdbook":
            folder, host = value("output", "html", "site-url"), value("output", "html", "cname")
            url, folder = (folder, "") if "://" in folder else (host and f"https://{host}", folder)
        case "antora":
            url, folder = playbook(generator).value("site", "url"), ""
        case _:
            url, folder = value("sitemap", "hostname"), value("base")
    url, folder = base(url), folder.strip("/")
    if not url or urlsplit(url).hostname == "localhost":
        return ""
    return url if url.endswith(f"/{folder}") else base(f"{url}/{folder}")


def _mike_alias(generator: Generator) -> str:
    """mike publishes each version of a MkDocs site in a folder of its own."""
    if "mike" not in generator.text or generator.value("extra", "version", "provider") != "mike":
        return ""
    is_named = generator.value("site_url").rstrip("/").rpartition("/")[2] in UNRELEASED
    return "" if is_named else generator.value("extra", "version", "default") or "latest"


def playbook(component: Generator) -> Generator:
    """The settings of the whole site to which an Antora component belongs. They may be missing."""
    files = [component.folder / each for each in _PLAYBOOKS]
    return Generator("antora", next((each for each in files if each.is_file()), files[0]), component.folder)
