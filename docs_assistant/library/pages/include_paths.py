"""Where an included file may be. Generators count from the page, from the docs folder, or from the folder above it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

_PARTIAL_FOLDERS = ("", "_includes", "includes", "snippets", "content")
_ANTORA = re.compile(r"(?:([\w.-]+):)?(partial|example|page|attachment)\$(.+)")


def candidates(target: str, beside: Path, root: Path) -> list[Path]:
    """The likeliest first, and only those inside the docs folder that are not hidden."""
    resolved = (Path(os.path.realpath(each)) for each in _places(target, beside, root) if "\0" not in target)
    inside = (each for each in resolved if each.is_relative_to(root))
    return [each for each in inside if not any(part.startswith(".") for part in each.relative_to(root).parts)]


def files_by_name(root: Path) -> dict[str, str]:
    """Obsidian finds a note by its name alone. Each name is in lower case, with its path from the docs folder."""
    found: dict[str, str] = {}
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(each for each in folders if not each.startswith(".") and each != "node_modules")
        for name in names:
            found.setdefault(name.lower(), os.path.join(folder, name).removeprefix(str(root)))
    return found


def _places(target: str, beside: Path, root: Path) -> Iterator[Path]:
    if antora := _ANTORA.fullmatch(target):
        module, family, name = antora.groups()
        own = next((each for each in (beside, *beside.parents) if each.parent.name == "modules"), root)
        yield (own.parent / module if module else own) / f"{family}s" / name
        return
    relative = target.removeprefix("@site/").lstrip("/")
    yield beside / relative
    yield from (root / folder / relative for folder in _PARTIAL_FOLDERS)
    yield root.parent / relative
