"""What a docs folder is: its product, its declared versions and what to leave out."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Strict, StringConstraints, ValidationError

from docs_assistant.errors import InputError
from docs_assistant.library import versions
from docs_assistant.notices import notice_once
from docs_assistant.records.outside import OneOrMore, Text, first_problem
from docs_assistant.text import version_numbers
from docs_assistant.text.strings import decode, identifier, one_line, repair

CONFIG_FILE = "docs-assistant.toml"

_GENERIC = re.compile(
    r"[._]?(docs?|documentation|pages|content|src|source|site|website|www|wiki|manual|guides?|book|html|build|public|"
    r"help|reference|versioned_docs|user[-_]?(guide|docs)|en(-\w\w)?|latest|stable|current)",
    re.IGNORECASE,
)
_TITLE = r"""^\s*title\s*[:=]\s*["']?([^"'\n]+)"""
_GENERATORS = {
    "mkdocs.yml": r"""^site_name:\s*["']?([^"'\n#]+)""",
    "mkdocs.yaml": r"""^site_name:\s*["']?([^"'\n#]+)""",
    "conf.py": r"""^project\s*=\s*u?["']([^"'\n]+)""",
    **dict.fromkeys(("docusaurus.config.js", "docusaurus.config.ts", "docusaurus.config.mjs"), _TITLE),
    **dict.fromkeys(("hugo.toml", "hugo.yaml", "config.toml", "book.toml", "_config.yml"), _TITLE),
}


_EXAMPLE = 'product = "acme", versions = ["1.x", "2.x"], exclude = ["drafts/"], each on a line of its own.'
_Version = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern="^[^,]*$")]


class _Config(BaseModel, extra="allow", coerce_numbers_to_str=True):
    product: Annotated[Text, Strict()] | None = None
    versions: OneOrMore[_Version] = []
    exclude: OneOrMore[Text] = []


@dataclass(frozen=True)
class Site:
    root: Path
    product: str
    versions: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    @property
    def slug(self) -> str:
        """The product as it stands in state keys and tool names."""
        return identifier(self.product)[:48]


def describe(folder: Path) -> Site:
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise InputError(f"The docs folder {folder} {problem}. Point --pages at the folder that holds the pages.")
    root = folder.resolve()
    config = _read_config(root / CONFIG_FILE)
    product = one_line(repair(config.product or _generator_name(root) or _folder_name(root)), 60)
    declared = sorted(dict.fromkeys(config.versions), key=version_numbers.numbers)
    return Site(root, product, tuple(declared), tuple(config.exclude))


def _read_config(path: Path) -> _Config:
    if not path.is_file():
        return _Config()
    try:
        written = tomllib.loads(decode(path.read_bytes()), parse_float=str)  # version 1.10 is not 1.1
        config = _Config.model_validate(written)
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"Cannot read {path}: {error}. Correct the file, or remove it.") from error
    except ValidationError as error:
        raise InputError(f"In {path}, {first_problem(error)}. Write it like this: {_EXAMPLE}") from error
    for name in config.model_extra or ():
        notice_once(f"Ignoring {name!r} in {path}: the settings are product, versions and exclude.")
    return config


def _generator_name(root: Path) -> str | None:
    """The project name in a site generator's settings, here or above a generic folder like `docs`."""
    for folder in (root, *root.parents):
        for name, pattern in _GENERATORS.items():
            try:
                match = re.search(pattern, decode((folder / name).read_bytes()), re.MULTILINE)
            except OSError:
                continue
            title = re.sub(r"(?i)\s+(docs|documentation|manual)$", "", match[1].strip()) if match else ""
            if title and not _GENERIC.fullmatch(title):
                return title
        if not _is_generic(folder.name):
            break
    return None


def _folder_name(root: Path) -> str:
    return next((name for name in reversed(root.parts[1:]) if not _is_generic(name)), "docs")


def _is_generic(name: str) -> bool:
    return bool(_GENERIC.fullmatch(name) or versions.of_folder(name))
