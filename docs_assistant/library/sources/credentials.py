"""Taking the credentials out of a URL. They serve the fetch at hand, and are never stored or shown."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

_IN_A_URL = re.compile(r"(?<=://)[^/\s]*@|\?[^\s'\"]*=[^\s'\"]*")
_SHORTEST_TOKEN = 12
"""A shorter value may well be an ordinary word of the docs."""


@dataclass(frozen=True, repr=False)
class Credentials:
    user: str = ""
    password: str = ""
    query: str = ""
    """All of it, since no name tells a token from another parameter."""

    def __bool__(self) -> bool:
        return bool(self.user or self.password or self.query)

    def removed_from(self, data: bytes) -> bytes:
        """A server may repeat them, in a page's links or in an error. A short parameter goes only from addresses:
        `lang=en` may also be part of a command."""
        parameters = self.query.split("&")
        for pair in {form for each in parameters if "=" in each for form in (each, unquote(each))}:
            data = re.sub(rb"(?:(?<=[?&])|(?<=&amp;))%b(?![\w-])" % re.escape(pair.encode()), b"", data)
        values = [self.password or self.user, *(each.split("=", 1)[-1] for each in parameters)]
        secrets = [each for each in values if len(each) >= _SHORTEST_TOKEN]
        if self.password:
            secrets.insert(0, f"{self.user}:{self.password}@")
        for secret in secrets:
            data = data.replace(secret.encode(), b"").replace(unquote(secret).encode(), b"")
        return data


def split(url: str) -> tuple[str, Credentials]:
    """The URL as it may be kept, and what was taken out. Raises `ValueError` if it is no URL."""
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2]
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    if parts.port == 0:  # reading it refuses a password with a slash in it, which would pass for host and path
        raise ValueError("no such port")
    if parts.scheme == "ssh" and user:  # an account's name, such as `git`
        host, user = f"{parts.username}@{host}", ""
    return f"{parts.scheme}://{host}{parts.path}", Credentials(user, password, parts.query)


def hidden(message: str) -> str:
    """Another program's message, without the user part and query of any URL in it."""
    return _IN_A_URL.sub("", message)
