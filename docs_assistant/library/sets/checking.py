"""From what was typed, or written in a team's file, to a set that is safe to keep and to fetch.

No message here repeats a location as it was given, since it may hold a credential.
"""

import os
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from docs_assistant.errors import InputError
from docs_assistant.library.sets.files import FORM
from docs_assistant.library.sets.records import DocsSet
from docs_assistant.library.sources import credentials, forges
from docs_assistant.library.sources.credentials import Credentials
from docs_assistant.records.outside import first_problem

MAX_NAME_CHARS = 48

_SCHEMES = ("https", "http", "ssh", "git", "file")
_HOST = re.compile(r"(\w[\w.+-]*@)?(\w[\w.-]*|\[[\da-fA-F:.]+\])(:\d+)?")
_WITHOUT_SCHEME = re.compile(r"(github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)/[^/]+/.+")
_NO_REF = re.compile(r"^[-+/]|[\s~^:?*\[\\]|\.\.|@\{")
_LOCATIONS = "Give a folder, a site's address, or a git URL: https://…, ssh://…, git@host:path or file://…."


class _Entry(BaseModel, extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True):
    name: str
    location: str
    path: str = ""
    ref: str = ""
    tags: str = ""
    url: str = ""


def checked(given: Mapping[str, object], start: Path) -> tuple[DocsSet, Credentials]:
    """A relative folder counts from `start`."""
    if broken := [key for key, value in given.items() if isinstance(value, str) and not value.strip().isprintable()]:
        raise InputError(f"The {broken[0][:20]} has characters that cannot be shown. Leave them out.")
    try:
        entry = _Entry.model_validate(given)
    except ValidationError as error:
        raise InputError(f"In this set, {first_problem(error)}. {FORM}") from None
    name = _name(entry.name)
    if _NO_REF.search(entry.ref):
        raise InputError("The ref is not a name that git allows. Give a branch, a tag or a commit's full id.")
    if entry.tags.startswith("-"):
        raise InputError("The pattern for tags cannot start with a dash. Write it like 'v*'.")
    location, secret = _location(entry.location, start, is_repository=bool(entry.ref or entry.tags))
    fields = {"name": name, "location": location, "path": _path(entry.path), "url": _site(entry.url)}
    return DocsSet.model_validate(entry.model_dump() | fields), secret


def _name(name: str) -> str:
    is_path = name.startswith(("/", ".", "~")) and not re.fullmatch(r"\.\w[\w .]*", name)  # .NET is a name
    if is_path or re.search(r"://|\.\.|\\|:\S*@", name) or not re.search(r"\w", name) or len(name) > MAX_NAME_CHARS:
        raise InputError(
            f"The name must be the product's, as people say it, in at most {MAX_NAME_CHARS} characters. "
            "It comes before the location."
        )
    return " ".join(name.split())


def _location(text: str, start: Path, *, is_repository: bool) -> tuple[str, Credentials]:
    if not text or text.startswith("-") or re.match(r"[\w+.-]+::", text):
        raise InputError(f"That is no location of docs. {_LOCATIONS}")
    if "://" in text:
        return _url(text)
    folder = start / os.path.expanduser(text)
    if not os.path.lexists(folder):
        if _WITHOUT_SCHEME.fullmatch(text):
            return _url(f"https://{text}")
        if forges.SCP_LIKE.fullmatch(text):
            return text, Credentials()
        if re.search(r"[@?]", text):
            raise InputError(f"That location is no folder, and no URL. {_LOCATIONS}")
    folder = Path(os.path.normpath(folder.absolute()))
    is_bare = os.path.isfile(folder / "HEAD") and os.path.isdir(folder / "objects")
    return folder.as_uri() if is_repository or is_bare else str(folder), Credentials()


def _url(text: str) -> tuple[str, Credentials]:
    try:
        location, secret = credentials.split(text)
    except ValueError:
        raise InputError("The location is not a valid URL. In a password, write / as %2F and # as %23.") from None
    parts = urlsplit(location)
    has_host = _HOST.fullmatch(parts.netloc) or (parts.scheme == "file" and not parts.netloc and parts.path)
    if parts.scheme not in _SCHEMES or not has_host:
        raise InputError(f"Docs cannot be fetched from such a URL. {_LOCATIONS}")
    return location, secret


def _path(text: str) -> str:
    path = posixpath.normpath(text.replace("\\", "/")) if text else ""
    if path.startswith(("/", "~", "-")) or ".." in path.split("/") or "://" in text:
        raise InputError("The path must lead to a folder inside the location. Write it like website/docs.")
    return path


def _site(text: str) -> str:
    if text and not text.lower().startswith(("https://", "http://")):
        raise InputError("The url must be that of the published docs. Write it like https://example.com/docs/.")
    return text and _url(text)[0]
