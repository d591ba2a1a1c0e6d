"""The site generator that builds a docs folder, and what its settings say. Nothing of it is ever run."""

import os
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from docs_assistant.library.sites import script_settings
from docs_assistant.text.strings import decode

_SCRIPTS = ("js", "ts", "mjs", "mts", "cjs")
_HUGO = [f"{name}.{kind}" for name in ("hugo", "config") for kind in ("toml", "yaml", "yml", "json")]
_FILES = {
    **dict.fromkeys(("mkdocs.yml", "mkdocs.yaml"), "mkdocs"),
    "conf.py": "sphinx",
    **{f"docusaurus.config.{kind}": "docusaurus" for kind in _SCRIPTS},
    **{f".vitepress/{name}.{kind}": "vitepress" for name in ("config", "config/index") for kind in _SCRIPTS},
    **{f".vuepress/config.{kind}": "vuepress" for kind in _SCRIPTS},
    **{f"astro.config.{kind}": "starlight" for kind in _SCRIPTS},
    "book.toml": "mdbook",
    "antora.yml": "antora",
    **dict.fromkeys(("_config.yml", "_config.yaml"), "jekyll"),
    **{f"{place}{name}": "hugo" for place in ("", "config/_default/") for name in _HUGO},
}
_FIRST_PARTS = {name: name.partition("/")[0] for name in _FILES}
# By kind: the setting that names the folder of the pages, and its default. The others have them all over the project.
_CONTENT = {
    "mkdocs": (("docs_dir",), "docs"),
    "vitepress": (("srcDir",), "."),
    "starlight": ((), "src/content/docs"),
    "mdbook": (("book", "src"), "src"),
    "antora": ((), "modules"),
    "hugo": ((), "content"),
}
_TELLING_KEYS = ["title", "url", "baseUrl", "base", "site", "presets", "themeConfig", "locales", "integrations", "head"]
_TELLING_KEYS += ["plugins", "tagline", "description", "markdown", "cleanUrls", "srcDir", "sitemap"]
_USUAL_PLACES = ("docs", "doc", "website", "site", "www", "docs/source", "doc/source")
_MOST_LEVELS = 8
_MOST_BYTES = 2**20
_MOST_BRACKETS = 2000


@dataclass(frozen=True)
class Generator:
    kind: str
    file: Path
    folder: Path
    """The project's."""

    @cached_property
    def text(self) -> str:
        return read_text(self.file)

    @cached_property
    def settings(self) -> dict[str, Any]:
        """Empty where they are broken. Of a program, only its plain values. Every value but TOML's is a string."""
        return _parsed(self.text, self.file.suffix)

    def get(self, *keys: str) -> Any:
        """One setting, by its path, in any case. Parses no more of the file than it must."""
        if keys[0].lower() not in self._lowered:
            return None
        if (part := self._part_with(keys[0])) == "":
            return None
        return within((part and _parsed(part, self.file.suffix)) or self.settings, *keys)

    def value(self, *keys: str) -> str:
        """A setting that is one string, number or boolean. Empty if it is anything else."""
        found = self.get(*keys)
        if self.kind == "mkdocs" and isinstance(found, list) and len(found) > 1:
            found = found[-1]  # !ENV [NAME, default]
        return as_text(found)

    @cached_property
    def content(self) -> Path:
        """The folder under which its pages lie."""
        keys, default = _CONTENT.get(self.kind, ((), "."))
        return Path(os.path.normpath(self.folder / ((keys and self.value(*keys)) or default)))

    @cached_property
    def _lowered(self) -> str:
        return self.text.lower()

    def _part_with(self, key: str) -> str | None:
        """The lines that hold a key of the top level. Empty if there is no such key, and None if that is not plain."""
        if self.file.suffix in (".yml", ".yaml") and self.text.lstrip()[:1] != "{":
            match = re.search(rf"""(?im)^["']?{key}["']? *:.*(?:\n(?:[ \t#].*|- .*|$))*""", self.text)
            return match[0] if match else ""
        if self.file.suffix == ".toml":
            match = re.search(rf"(?im)^ *{key} *=.*", re.split(r"(?m)^[ \t]*\[", self.text, maxsplit=1)[0])
            return match[0] if match else None
        return None


def find(root: Path, is_generic: Callable[[str], bool]) -> Generator | None:
    """Its settings are in the docs folder or above: as far as folders have generic names, or hold its pages."""
    is_near = True
    for folder in (root, *root.parents)[:_MOST_LEVELS]:
        names = _names_in(folder)
        found = at(folder, names)
        if found and (is_near or root.is_relative_to(found.content)):
            return found
        is_near = is_near and is_generic(folder.name)
        if ".git" in names and not is_near:
            break
    return None


def find_nearby(root: Path) -> Generator | None:
    """In a repository's usual folders for docs, or in a `website` beside the docs that takes them from there."""
    names = _names_in(root)
    places = (root / each for each in _USUAL_PLACES if each.partition("/")[0] in names)
    if inner := next(filter(None, (at(each) for each in places if not each.is_symlink())), None):
        return inner
    beside = at(root.parent / "website")
    return beside if beside and f"../{root.name}" in beside.text else None


def at(folder: Path, names: frozenset[str] | None = None) -> Generator | None:
    """The one whose project is that very folder, of which `names` is the listing."""
    names = _names_in(folder) if names is None else names
    for name, first in _FIRST_PARTS.items():
        if first in names and os.path.isfile(f"{folder}/{name}"):
            found = Generator(_FILES[name], folder / name, folder)
            if _is_what_it_seems(found, name, names):
                return found
    return None


def within(settings: Any, *keys: str) -> Any:
    """What lies at a path of keys, in any case."""
    for key in keys:
        fields = settings if isinstance(settings, dict) else {}
        settings = next((value for name, value in fields.items() if name.lower() == key.lower()), None)
    return settings


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).strip() if isinstance(value, str | int) else ""


def read_text(path: Path | str) -> str:
    """Of a settings file. Empty if there is none."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return text_of(file.read(_MOST_BYTES))
    return ""


def text_of(data: bytes) -> str:
    """Settings are read at every question, and detecting their encoding would take longer than all the rest."""
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        return decode(data)


def _names_in(folder: Path) -> frozenset[str]:
    with suppress(OSError):
        return frozenset(os.listdir(folder))
    return frozenset()


def _is_what_it_seems(found: Generator, name: str, names: frozenset[str]) -> bool:
    """Many other programs have a `config.yaml`, and Astro builds other sites than docs."""
    if name.startswith("config."):
        return "content" in names or bool(found.value("baseURL") or (name == "config.toml" and found.value("title")))
    return found.kind != "starlight" or "starlight" in found.text


@lru_cache(maxsize=128)
def _parsed(text: str, suffix: str) -> dict[str, Any]:
    with suppress(tomllib.TOMLDecodeError, RecursionError):
        if suffix == ".toml":
            return tomllib.loads(text, parse_float=str)
        if suffix == ".py":
            return {name: value for name, _, value in re.findall(r"""(?m)^(\w+) *= *[ur]?(["'])(.+?)\2""", text)}
        return _from_yaml(text) if suffix in (".yml", ".yaml", ".json") else script_settings.read(text, _TELLING_KEYS)
    return {}


def _from_yaml(text: str) -> dict[str, Any]:
    import yaml

    may_be_deep = len(re.findall(r"[\[{]|[-?:] (?=[-?:] )", text)) > _MOST_BRACKETS  # and overflow the C loader's stack
    with suppress(yaml.YAMLError):
        found = yaml.load(text, yaml.BaseLoader if may_be_deep else getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return found if isinstance(found, dict) else {}
    return {}
