"""From a repository's tags to the versions of its product."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from docs_assistant.text import version_numbers

# The first dotted number, as in `k8s-1.2.3-rc.1` or `REL_15_2`; else the last plain one, as in `v3` or `r2024-01-05`.
_DOTTED = re.compile(r"(\d{1,8}(?:[._]\d{1,8})+)(.*)")
_PLAIN = re.compile(r"(\d{1,8}(?:-\d{1,8})*)([-_.]?(?:alpha|beta|rc)[-_.\d]*)?$", re.IGNORECASE)
_PRE_RELEASE = re.compile(rf"(?<![a-z])(?:{version_numbers.STAGE}|test|experimental|insiders?)(?![a-z])", re.IGNORECASE)


def releases(tags: Iterable[str], pattern: str) -> dict[str, str]:
    """The tag of each version, oldest first. Pre-releases count only if there is nothing else."""
    final: dict[str, str] = {}
    early: dict[str, str] = {}
    for tag in sorted(tags, key=lambda each: (len(each), each)):  # of two tags for one number, the plainer
        if fnmatchcase(tag, pattern) and (match := _DOTTED.search(tag) or _PLAIN.search(tag)):
            number, suffix = re.sub("[-_]", ".", match[1]), match[2] or ""
            if _PRE_RELEASE.search(suffix):
                early.setdefault(number + re.sub(r"[^A-Za-z0-9.]", "-", suffix)[:40], tag)
            else:
                final.setdefault(number, tag)
    return dict(sorted((final or early).items(), key=lambda item: version_numbers.order(item[0])))
