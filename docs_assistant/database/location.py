"""From what people give as `--db` to a URL that opens exactly that database."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from docs_assistant.errors import InputError
from docs_assistant.folders import private_file

_CONNECT_SECONDS = 10
_SSL_MODES = {"true": "require", "1": "require", "no-verify": "require", "false": "disable", "0": "disable"}
# Options of other clients: libpq, Prisma, Supabase, pgx, JDBC and Node. asyncpg would send each to the server as a
# setting, which is right for the likes of application_name and statement_timeout.
_FOR_OTHER_CLIENTS = re.compile(
    r"(?i)keepalives\w*|channel_binding|gss(?:encmode|delegation)|ssl(?:compression|sni|certmode|accept|factory)"
    r"|load_balance_hosts|fallback_application_name|pgbouncer|connection_limit|pool\w*|socket_?timeout|max_\w*lifetime"
    r"|\w*statement_cache_\w+|default_query_exec_mode|supa|workaround|prepare(?:threshold)?|applicationname"
    r"|tcpkeepalive|rewritebatchedinserts|uselibpqcompat|serverversion|charset"
)


@dataclass(frozen=True)
class Location:
    url: URL
    connect_args: dict[str, Any] = field(default_factory=dict, repr=False)
    schema: str = ""
    """Of PostgreSQL, if the URL names one."""

    @property
    def is_postgres(self) -> bool:
        return self.url.get_backend_name() == "postgresql"

    @property
    def path(self) -> Path | None:
        """The SQLite file; none for a server or an in-memory database."""
        name = self.url.database
        return None if self.is_postgres or not name or name == ":memory:" else Path(name)

    @property
    def is_missing_file(self) -> bool:
        return self.path is not None and not self.path.exists()

    def __str__(self) -> str:
        """Safe to print: it never holds a password."""
        if not self.is_postgres:
            return str(self.path or "an in-memory database")
        return str(URL.create("postgresql", self.url.username, None, self.url.host, self.url.port, self.url.database))


def locate(db: str) -> Location:
    if "://" not in db:
        return _sqlite(db)
    try:
        url = make_url(db)
    except (ArgumentError, ValueError):
        raise InputError("The database URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST/NAME.") from None
    backend = url.drivername.partition("+")[0]
    if backend == "sqlite":
        name = url.database or ":memory:"
        if "uri" in url.query:
            name = ":memory:" if url.query.get("mode") == "memory" else name.removeprefix("file:")
        return _sqlite(name)
    if backend not in ("postgres", "postgresql"):
        raise InputError(f"{backend}:// databases are not supported. Give a SQLite file or a postgresql:// URL.")
    if "@" in (url.host or "") or "@" in (url.database or ""):
        raise InputError("The database URL has an @ in its password. Write that character as %40.")
    return _postgres(url.set(drivername="postgresql"))


def _sqlite(name: str) -> Location:
    if "\0" in name or len(os.fsencode(os.path.basename(name))) > 200:
        raise InputError("The database's name is too long or holds a NUL character. Give --db an ordinary path.")
    path = name if name == ":memory:" else os.path.realpath(os.path.expanduser(name))
    return Location(URL.create("sqlite+aiosqlite", database=path))  # not parsed, so `?` and `%20` stay in the name


def _postgres(url: URL) -> Location:
    """SQLAlchemy would hand `?sslmode=…` to asyncpg as an unknown argument. Given the URL, asyncpg reads it itself."""
    query = {name: values[-1] for name, values in url.normalized_query.items()}
    query = {name: value for name, value in query.items() if not _FOR_OTHER_CLIENTS.fullmatch(name)}
    if "ssl" in query:
        query["sslmode"] = query.pop("ssl")
    if mode := query.get("sslmode"):
        query["sslmode"] = _SSL_MODES.get(mode, mode)
    timeout, schema = query.pop("connect_timeout", ""), query.pop("schema", query.pop("currentSchema", ""))
    seconds = int(timeout) if timeout.isdecimal() else _CONNECT_SECONDS
    arguments: dict[str, Any] = {"timeout": seconds or None}  # as in libpq, 0 means no limit
    if query.get("sslrootcert") == "system":  # as in libpq, that means verify-full
        del query["sslrootcert"]
        arguments["ssl"] = True
    arguments["dsn"] = url.set(query=query).render_as_string(hide_password=False)
    return Location(url.set(drivername="postgresql+asyncpg", query={}), arguments, schema)


def claim_file(path: Path) -> None:
    """Make sure that SQLite can use this file, before it touches it. A new file is private."""
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist. Create it, or give --db another path.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file. Give --db the path of a database file, such as {path / 'notes.db'}.")
    for place in filter(Path.exists, (path, path.parent)):
        if not os.access(place, os.R_OK | os.W_OK) or not place.stat().st_mode & 0o222:
            raise InputError(f"{place} is read-only. Make it writable, or give --db another path.")
    if 0 < private_file(path).stat().st_size < 512:  # below one page; SQLite would take a 1-byte file as empty
        raise InputError(f"{path} is not a database. Give --db another path.")
