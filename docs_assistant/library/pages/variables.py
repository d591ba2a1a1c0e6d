"""The values that a generator writes into a Markdown page: Hugo's parameters, Jekyll's and mkdocs-macros' variables."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from docs_assistant.library.readers.document import squeeze
from docs_assistant.library.sites.generators import Generator, as_text, within
from docs_assistant.library.sites.site import Site

_PARAMETER = re.compile(r"""\{\{[<%] *param +(?:name=)?["`]?([\w.-]+)["`]? */?[>%]\}\}""")
_VARIABLE = re.compile(r"\{%-? *(raw|endraw) *-?%\}|(?<!\$)\{\{-? *([A-Za-z_][\w.-]*) *-?\}\}")
_HUGO_PARAMETERS = [f"config/_default/params.{kind}" for kind in ("toml", "yaml", "yml", "json")]
_LONGEST_VALUE = 500


class Variables:
    """Those of one page. `watch` is told of each file of settings that they rest on, and gives its stamp."""

    def __init__(self, site: Site, front_matter: dict[str, Any], watch: Callable[[Path], str]) -> None:
        self._generator = site.generator
        self._page = front_matter
        self._watch = watch
        self._read: dict[Path, dict[str, Any]] = {}

    def filled_in(self, text: str) -> str:
        """In code too, as generators do it. Every line stays where it is."""
        if "{{" not in text:
            return text
        text = _PARAMETER.sub(lambda match: self._parameter(match[1]), text)
        is_raw = False

        def variable(match: re.Match[str]) -> str:
            nonlocal is_raw
            if match[1]:
                is_raw = match[1] == "raw"
                return ""
            value = None if is_raw else _value(match[2], *scopes)
            return match[0] if value is None else value

        scopes = self._template_scopes()
        return _VARIABLE.sub(variable, text) if scopes else text

    def _parameter(self, name: str) -> str:
        scopes = [self._page, self._page.get("params")]
        if (value := _value(name, *scopes)) is None and (generator := self._generator):
            own_files = (self._settings(generator, generator.folder / each) for each in _HUGO_PARAMETERS)
            value = _value(name, *own_files, within(self._settings(generator, generator.file), "params"))
        return f"[{name}]" if value is None else value

    def _template_scopes(self) -> list[Any]:
        """None where the pages are no templates."""
        generator = self._generator
        if not generator or generator.kind not in ("jekyll", "mkdocs"):
            return []
        settings = self._settings(generator, generator.file)
        if generator.kind == "jekyll":
            return [{"site": settings, "page": self._page}]
        plugins, extra = settings.get("plugins") or (), settings.get("extra")
        names = {name for each in plugins for name in (each if isinstance(each, dict) else [str(each)])}
        named = {"config": settings, "extra": extra, "page": {"meta": self._page}}
        return [self._page, extra, named] if names & {"macros", "markdownextradata"} else []

    def _settings(self, generator: Generator, file: Path) -> dict[str, Any]:
        if file not in self._read:
            self._read[file] = _settings_at(replace(generator, file=file), self._watch(file))
        return self._read[file]


@lru_cache(maxsize=32)
def _settings_at(generator: Generator, stamp: str) -> dict[str, Any]:
    """As they are now: a site's own copy may be as old as the process."""
    return generator.settings if stamp else {}


def _value(dotted_name: str, *scopes: Any) -> str | None:
    for scope in scopes:
        if isinstance(value := within(scope, *dotted_name.split(".")), str | int):
            return squeeze(as_text(value))[:_LONGEST_VALUE]
    return None
