"""Lets in only the account that runs the web UI, and only the UI's own pages. Scripts need no token."""

import asyncio
import os
import socket
import subprocess
import sys
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

Address = tuple[str, int]

_SOCKETS = Path("/proc/net")
_OWN_HOSTS = ("127.0.0.1", "localhost")


class Doorkeeper:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or not (reason := await asyncio.to_thread(_objection, scope)):
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            await PlainTextResponse(reason, 403)(scope, receive, send)
        else:
            await WebSocketClose(reason=reason)(scope, receive, send)


def _objection(scope: Scope) -> str | None:
    if not (scope.get("client") and is_owners(scope["client"], scope["server"])):
        return "Only the account that started `docs-assistant web` may use it. Start your own."
    headers = HTTPConnection(scope).headers
    host = headers.get("host", _OWN_HOSTS[0])
    is_link = scope.get("method") == "GET" and headers.get("sec-fetch-dest") == "document"
    is_foreign = (
        host.partition(":")[0].lower() not in _OWN_HOSTS  # a site's own name, pointed at this machine
        or headers.get("origin", f"http://{host}") != f"http://{host}"
        or (headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_link)
    )
    return "Other sites' pages may not use it. Open the address that was printed." if is_foreign else None


def is_owners(client: Address, server: Address) -> bool:
    """Whether this account has the client's end of a connection. So may root, who can read the database anyway."""
    if not (_SOCKETS / "tcp").exists():
        ends = "{}:{}->{}:{}".format(*client, *server)
        listing = ["lsof", "-nP", "-Fn", "-a", "-u", str(os.geteuid()), f"-iTCP:{server[1]}"]
        return f"n{ends}" in subprocess.run(listing, capture_output=True, text=True, check=False).stdout.split()
    for table, prefix in (("tcp", b""), ("tcp6", bytes(10) + b"\xff\xff")):  # some clients reach IPv4 through IPv6
        wanted = [_as_listed(prefix, end) for end in (client, server)]
        for line in (_SOCKETS / table).read_text().splitlines() if (_SOCKETS / table).exists() else ():
            fields = line.split()
            if fields[1:3] == wanted and fields[9] != "0":  # one that has been closed has no inode, and shows as root's
                return int(fields[7]) in (os.geteuid(), 0)
    return False


def _as_listed(prefix: bytes, end: Address) -> str:
    packed = prefix + socket.inet_aton(end[0])
    words = (int.from_bytes(packed[at : at + 4], sys.byteorder) for at in range(0, len(packed), 4))
    return "".join(f"{word:08X}" for word in words) + f":{end[1]:04X}"
