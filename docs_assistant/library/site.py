"""What a docs folder is: its product, its declared versions and what to leave out."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docs_assistant.errors import InputError
from docs_assistant.library import versions
from docs_assistant.notices import notice_once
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
    product = one_line(repair(config.get("product") or _generator_name(root) or _folder_name(root)), 60)
    declared = sorted(dict.fromkeys(config.get("versions", ())), key=version_numbers.numbers)
    return Site(root, product, tuple(declared), tuple(config.get("exclude", ())))


def _read_config(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    try:
        config = tomllib.loads(decode(path.read_bytes()), parse_float=str)  # version 1.10 is not 1.1
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"Cannot read {path}: {error}. Correct the file, or remove it.") from error
    for name, value in config.items():
        if name in ("versions", "exclude"):
            values = value if isinstance(value, list) else [value]
            if not all(type(each) in (str, int) and str(each).strip() and "," not in str(each) for each in values):
                raise InputError(f'In {path}, write {name} as a list of strings, such as {name} = ["a", "b"].')
            config[name] = [str(each).strip() for each in values]
        elif name != "product":
            notice_once(f"Ignoring {name!r} in {path}: the settings are product, versions and exclude.")
        elif not isinstance(value, str) or not value.strip():
            raise InputError(f'In {path}, write the product as a string, such as product = "acme".')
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
