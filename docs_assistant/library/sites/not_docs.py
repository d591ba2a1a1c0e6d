"""What lies among docs and is none: pictures and programs, and a website's own workings."""

import os
import re

from docs_assistant.library.sites import docusaurus
from docs_assistant.library.sites.generators import Generator

NO_EXTENSION = "no extension"

_KINDS = {
    "pictures": "png jpg jpeg gif svg webp avif ico bmp tif tiff heic psd ai eps xcf sketch fig drawio excalidraw "
    "graffle puml dot mmd",
    "fonts and styles": "woff woff2 ttf otf eot css scss sass less styl sty cls",
    "media": "mp3 mp4 m4a m4v mov webm ogg ogv wav avi mkv flac cast tape",
    "programs": "js mjs cjs jsx ts mts cts tsx vue svelte astro py pyi rb go rs c h cc cpp hpp cs java kt scala swift "
    "php pl lua ex exs sh bash zsh fish ps1 bat cmd sql tf nix mk cmake gradle gemspec proto patch diff snap",
    "what is built": "map pyc so dll dylib exe o a class jar wasm whl mo inv db sqlite log bak tmp swp",
    "templates": "j2 jinja jinja2 liquid njk hbs pug ejs erb tmpl tpl gotmpl",
    "settings and data": "json jsonc json5 yaml yml toml ini cfg conf env properties lock lockb sum mod work "
    "typed webmanifest pem crt key pub asc",
}
_EXTENSIONS = frozenset(" ".join(_KINDS.values()).split())
_NAMES = re.compile(
    r"(?:(?:gnu)?make|docker|container|gem|rake|just|proc|pip|jenkins|vagrant|caddy)file(?:\..*)?|"
    r"(?:licen[cs]e|copying|notice)(?:-.*)?|(?:code)?owners|authors|maintainers|cname|version|(?:sitemap|pom)\.xml"
)
# By generator: the folders beside its settings that hold the site's code, or the site as built.
_WORKINGS = {
    "docusaurus": {"src", "static", "build", "scripts", "plugins"},
    "hugo": {"archetypes", "assets", "layouts", "public", "resources", "scripts", "static", "themes", "_vendor"},
    "mkdocs": {"site", "overrides"},
    "mdbook": {"book", "theme"},
    "starlight": {"dist", "public"},
}


def unread_kind(name: str) -> str | None:
    """For a file that no reader takes, named in lower case: its extension, unless it plainly is no docs."""
    _, dot, extension = name.rpartition(".")
    if (dot and extension in _EXTENSIONS) or name.startswith("_") or name.endswith("~") or _NAMES.fullmatch(name):
        return None
    return f".{extension}" if dot and extension.isalnum() else NO_EXTENSION


def chores(generator: Generator, files: list[str], folders: list[str]) -> set[str]:
    """Of the pages and folders beside a site's settings, those that are about the website and not its product."""
    if generator.kind == "docusaurus":
        places = [each.folder_of(docusaurus.CURRENT) for each in docusaurus.manuals(generator)] + ["versioned_docs"]
    else:
        places = [os.path.relpath(generator.content, generator.folder).replace(os.sep, "/")]
    published = {each.partition("/")[0] for each in places}
    if "." in published or published.isdisjoint(folders):
        return set()
    workings = _WORKINGS.get(generator.kind, set()).intersection(folders) - published
    # The other generators' settings mostly lie in the product's own repository, whose README is about the product.
    return workings.union(files) if generator.kind in ("docusaurus", "hugo", "starlight") else workings
