"""Which file someone means by a name, with or without its folder and extension."""

import difflib
from collections.abc import Callable
from pathlib import PurePosixPath

from docs_assistant.errors import InputError

_FORMS: tuple[Callable[[PurePosixPath], str], ...] = (
    str,
    lambda path: str(path.with_suffix("")),
    lambda path: path.name,
    lambda path: path.stem,
)


def find(name: str, paths: list[str], is_preferred: Callable[[str], bool]) -> str:
    """`is_preferred` decides between several that the name fits."""
    wanted = _plain(name)
    for form in _FORMS:
        found = [path for path in paths if form(PurePosixPath(path)).lower() == wanted]
        if len(found) > 1:
            found = list(filter(is_preferred, found))
        if len(found) == 1 or name in found:
            return name if name in found else found[0]
    stem = PurePosixPath(wanted[:200]).stem
    near = sorted(
        paths, key=lambda path: -difflib.SequenceMatcher(None, stem, PurePosixPath(path).stem.lower()).ratio()
    )
    raise InputError(f"There is no page {name[:80]!r}. The nearest names: {', '.join(near[:5])}.")


def is_among(name: str, paths: list[str]) -> bool:
    wanted = _plain(name)
    return any(form(PurePosixPath(path)).lower() == wanted for form in _FORMS for path in paths)


def _plain(name: str) -> str:
    return name.strip().replace("\\", "/").removeprefix("./").partition("#")[0].lower()
