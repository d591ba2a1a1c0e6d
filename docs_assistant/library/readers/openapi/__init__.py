"""OpenAPI 3 and Swagger 2, in YAML or JSON. Every scan imports this much, to tell them from other such files."""

import os
import re
import stat
from functools import lru_cache

MAX_BYTES = 32 * 2**20
_HEAD_BYTES = 2**13
_FIRST_KEY = re.compile(
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:\s|[#%/].*|---)*+\{?\s*+[\"']?"
    rb"(?:openapi|swagger|info|servers|paths|webhooks|components|security|tags|externalDocs|jsonSchemaDialect|host"
    rb"|basePath|schemes|consumes|produces|definitions|parameters|responses|securityDefinitions|x-[\w-]+)[\"']?\s*:"
)
_VERSIONS = (  # two patterns, since one that starts with plain letters is searched for many times faster
    re.compile(rb"""openapi(?<![^\n"'{\xbf\xfe\xff]openapi)["']?\s*:\s*["']?3\.\d"""),
    re.compile(rb"""swagger(?<![^\n"'{\xbf\xfe\xff]swagger)["']?\s*:\s*["']?2\.0(?![.\d])"""),
)


def is_specification(path: str) -> bool:
    """A link is not followed, since it may leave the docs folder."""
    try:
        status = os.lstat(path)
        return stat.S_ISREG(status.st_mode) and _names_its_version(path, status.st_size, status.st_ctime_ns)
    except (OSError, ValueError):
        return False


@lru_cache(maxsize=2**14)
def _names_its_version(path: str, size: int, changed_at: int) -> bool:
    """The first key rules out nearly every other file. Where keys are sorted, the version stands far below it."""
    with open(path, "rb") as file:
        head = file.read(_HEAD_BYTES)
        if not _FIRST_KEY.match(head.replace(b"\0", b"")):
            return False
        return _has_version(head) or _has_version(head + file.read(min(size, MAX_BYTES)))


def _has_version(data: bytes) -> bool:
    letters = data.replace(b"\0", b"")  # UTF-16 has one beside each
    return any(pattern.search(letters) for pattern in _VERSIONS)
