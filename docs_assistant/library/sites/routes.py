"""The path under which each site generator publishes a page."""

import os
import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docs_assistant.library.sites import anchors, docusaurus, urls
from docs_assistant.library.sites.generators import Generator, as_text, within

_SERVED_AS_IT_IS = (".html", ".htm", ".xhtml", ".pdf", ".txt", ".text", ".json", ".yaml", ".yml")
_LANGUAGE_ENDING = re.compile(r"(.+)\.([a-z]{2}(?:[-_][A-Za-z]{2,4})?)")
_JEKYLL_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "none": "/:categories/:title:output_ext",
}


@dataclass(frozen=True)
class _Page:
    generator: Generator
    path: str
    """Relative to the generator's content folder, with no extension."""
    front_matter: Mapping[str, Any]

    def field(self, name: str) -> str:
        return as_text(self.front_matter.get(name))


def of(generator: Generator, file: Path, front_matter: Mapping[str, Any]) -> str | None:
    """Relative to the site's address. None if the site does not show the file, or there is no telling where."""
    relative = os.path.relpath(file, generator.content).replace(os.sep, "/")
    path, extension = posixpath.splitext(relative)
    if generator.kind == "docusaurus":
        return docusaurus.route(generator, path, front_matter) if extension in (".md", ".mdx") else None
    if relative.startswith("../"):
        return None
    is_source = (generator.kind, extension) in (("sphinx", ".txt"), ("hugo", ".html"), ("jekyll", ".html"))
    if extension.lower() in _SERVED_AS_IT_IS and not is_source:
        return relative if generator.kind in ("mkdocs", "mdbook", "jekyll") else None
    return _RULES[generator.kind](_Page(generator, path, front_matter))


def usual(page: str, front_matter: Mapping[str, Any]) -> str:
    """Where the generator is unknown. Most hosts find a page by its path with no extension."""
    if page.lower().endswith(_SERVED_AS_IT_IS):
        return page
    path, extension = posixpath.splitext(page)
    if own := next(
        (each for name in ("permalink", "slug") if (each := as_text(front_matter.get(name)))[:1] == "/"), ""
    ):
        return own
    return f"{path}.html" if extension in (".rst", ".rest", ".adoc") else _without_index(path, "index|_index|readme")


def _without_index(path: str, names: str = "index|readme") -> str:
    return re.sub(rf"(?i)(^|/)(?:{names})$", r"\1", path)


def _as_file(path: str) -> str:
    """Given what `_without_index` leaves."""
    return path if not path or path.endswith("/") else f"{path}.html"


def _filled(pattern: str, values: Mapping[str, str]) -> str | None:
    """A pattern like `/:year/:title/`."""
    if not values.keys() >= set(re.findall(r":([a-z_]+)", pattern)):
        return None
    return re.sub(r":([a-z_]+)", lambda found: values[found[1]], pattern)


def _date_in(text: str) -> dict[str, str]:
    found = re.match(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)", text)
    return found.groupdict() if found else {}


def _mkdocs(page: _Page) -> str | None:
    path, plugins = page.path, page.generator.settings.get("plugins")
    options = (within(each, "i18n", "languages") for each in (plugins if isinstance(plugins, list) else [plugins]))
    if isinstance(languages := next(filter(None, options), None), list):  # of mkdocs-static-i18n
        ending = _LANGUAGE_ENDING.fullmatch(path)
        path = f"{ending[2]}/{ending[1]}" if ending else path
        default = next((within(each, "locale") for each in languages if within(each, "default") == "true"), "")
        path = path.removeprefix(f"{default}/")
    if "blog/posts/" in path:  # the blog plugin names a post by its date and its first heading
        return None
    path = _without_index(path)
    return _as_file(path) if page.generator.value("use_directory_urls").lower() in ("false", "no") else f"{path}/"


def _vitepress(page: _Page) -> str:
    path, rewrites = f"{page.path}.md", page.generator.get("rewrites")
    for source, target in rewrites.items() if isinstance(rewrites, dict) else ():
        names = re.findall(r":(\w+)", source)
        pattern = re.sub(
            r":\w+(\\\*|\\\(\\\.\\\*\\\))?", lambda each: "(.*)" if each[1] else "([^/]+)", re.escape(source)
        )
        if found := re.fullmatch(pattern, path):
            path = _filled(as_text(target).replace("*", ""), dict(zip(names, found.groups(), strict=False))) or path
            break
    path = _without_index(path.removesuffix(".md"), "index")
    return path if page.generator.value("cleanUrls") == "true" else _as_file(path)


def _hugo(page: _Page) -> str | None:
    generator, path = page.generator, page.path
    if own := page.field("url"):
        return own
    language = default = generator.value("defaultContentLanguage") or "en"
    languages = generator.get("languages")
    folders = {default: default} | {
        posixpath.basename(as_text(within(options, "contentDir")).rstrip("/")) or name: name
        for name, options in (languages.items() if isinstance(languages, dict) else ())
    }
    first, _, rest = path.partition("/")
    if ending := _LANGUAGE_ENDING.fullmatch(path):
        path, language = ending.groups()
    elif rest and first in folders:
        path, language = rest, folders[first]
    start = "" if language == default and generator.value("defaultContentLanguageInSubdir") != "true" else language
    route: str | None = _without_index(path, "_index")
    if route == path:  # not a section's own page
        folder, _, name = _without_index(path, "index").rstrip("/").rpartition("/")
        section, title = folder.partition("/")[0], anchors.as_on_github(page.field("title")) or name
        values = {"section": section, "sections": folder, "title": title, "slug": page.field("slug") or title}
        values |= dict.fromkeys(("filename", "contentbasename"), name) | _date_in(page.field("date"))
        values |= dict.fromkeys(("slugorfilename", "slugorcontentbasename"), page.field("slug") or name)
        pattern = generator.value("permalinks", section) or generator.value("permalinks", "page", section)
        route = _filled(pattern or "/:sections/:slugorfilename", values)
    if route is None:
        return None
    route = f"{start}/{route}".replace(" ", "-")
    route = route if generator.value("disablePathToLower") == "true" else route.lower()
    return _as_file(route) if generator.value("uglyURLs") == "true" else f"{route}/"


def _jekyll(page: _Page) -> str | None:
    generator, path = page.generator, page.path
    style = generator.value("permalink") or "date"
    style = _JEKYLL_STYLES.get(style, style)
    ending = "/" if style.endswith("/") else ".html" if style.endswith((":output_ext", ".html")) else ""
    first, _, rest = path.partition("/")
    collection, name = first[1:] if rest and first.startswith("_") else "", posixpath.basename(path)
    values = {"collection": collection, "path": rest if collection else path, "name": name, "output_ext": ".html"}
    if collection == "posts":
        categories = page.front_matter.get("categories") or page.field("category")
        names = map(as_text, categories) if isinstance(categories, list) else as_text(categories).split()
        values |= {"categories": "/".join(names).lower(), **_date_in(name), **_date_in(page.field("date"))}
        name = name[len("2000-01-01-") :]
    values |= dict.fromkeys(("title", "slug"), page.field("slug") or name)
    if collection:
        pattern = generator.value("collections", collection, "permalink")
        pattern = pattern or (style if collection == "posts" else f"/:collection/:path{ending}")
        return (route := _filled(page.field("permalink") or pattern, values)) and _without_index(route, "index/?")
    if own := page.field("permalink"):
        return _filled(own, values)
    return path + ending if _without_index(path) == path else _without_index(path)


def _antora(page: _Page) -> str | None:
    module, family, path = (*page.path.split("/", 2), "", "")[:3]
    name, version = page.generator.value("name"), page.generator.value("version")
    if family != "pages" or version == "true":  # the version is then the branch's name
        return None
    parts = [each for each in (name, version, module) if each not in ("ROOT", "master", "~", "null")]
    route = "/".join([*parts, path])
    style = urls.playbook(page.generator).value("urls", "html_extension_style")
    if style in ("drop", "indexify"):
        return _without_index(route, "index") + ("/" if style == "indexify" else "")
    return f"{route}.html"


def _starlight(page: _Page) -> str:
    return (
        f"{page.field('slug') or '/'.join(map(anchors.as_on_github, _without_index(page.path, 'index').split('/')))}/"
    )


_RULES: dict[str, Callable[[_Page], str | None]] = {
    "mkdocs": _mkdocs,
    "sphinx": lambda page: f"{page.path}.html",
    "vitepress": _vitepress,
    "vuepress": lambda page: page.field("permalink") or _as_file(_without_index(page.path)),
    "starlight": _starlight,
    "mdbook": lambda page: re.sub(r"(?i)(^|/)readme$", r"\1index", page.path) + ".html",
    "antora": _antora,
    "hugo": _hugo,
    "jekyll": _jekyll,
}
