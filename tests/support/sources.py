"""Real git repositories and real loopback servers, for docs sets to be fetched from."""

import base64
import fcntl
import hashlib
import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from docs_assistant.folders import Folders
from docs_assistant.library.sets.catalog import Catalog


def page(title, text="Run the deploy command to ship it."):
    return f"# {title}\n\n{text}\n"


def html(title, *links):
    anchors = "".join(f'<a href="{link}">more</a>' for link in links)
    return f"<html><body><h1>{title}</h1><p>All about {title}.</p>{anchors}</body></html>"


def catalog():
    return Catalog(Folders.of(os.environ))


def copy_of(name):
    return catalog().copy_of(catalog().named(name))


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir())


def pages_of(name):
    return files_in(copy_of(name).snapshots[-1].folder)


def grow_old(name, seconds=86_401):
    """As if that long had passed since the set was last fetched, or tried."""
    cache = catalog().cache_of(catalog().named(name))
    state = json.loads(cache.state_file.read_text())
    cache.state_file.write_text(json.dumps(state | {"checked_at": state["checked_at"] - seconds}))
    for path in (*cache.folder.glob("tried"), *cache.snapshots.glob("*")):
        os.utime(path, (path.stat().st_mtime - seconds,) * 2)


def is_being_refreshed(name):
    with open(catalog().folder_of(catalog().named(name)) / "refresh.lock", "a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


class Repository:
    def __init__(self, folder):
        self.folder, self.url = folder, folder.as_uri()
        folder.mkdir(parents=True)
        self.git("init", "--initial-branch=main")

    def git(self, *arguments, given=None):
        command = ["git", "-C", self.folder, "-c", "user.name=Dana", "-c", "user.email=dana@example.com", *arguments]
        return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout.strip()

    def commit(self, files, *tags):
        """A `Path` makes a link, and None deletes."""
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            elif content is not None:
                path.write_text(content)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Change")
        for tag in tags:
            self.git("tag", "--annotate", "--message=Release", tag)
        return self


class Server(ThreadingHTTPServer):
    """`routes` has, by path, a body, or a status with headers and a body, or a function that gives either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes, self.log, self.login, self.repositories = {}, [], None, None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def asked(self, status=None):
        return [path for path, answered in self.log if status in (None, answered)]

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, self.query = self.path.partition("?")
        status, headers, body = self._answer(path)
        body = body if isinstance(body, bytes) else body.encode()
        kind = "text/plain" if path.endswith((".txt", ".md")) else "text/html"
        headers = {"Content-Type": kind, "ETag": f'"{hashlib.sha256(body).hexdigest()}"'} | headers
        if status == 200 and headers["ETag"] and self.headers["If-None-Match"] == headers["ETag"]:
            status, body = 304, b""
        self.server.log.append((path, status))
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def _answer(self, path):
        login = self.server.login
        if login and self.headers["Authorization"] != f"Basic {base64.b64encode(login.encode()).decode()}":
            return 401, {"WWW-Authenticate": 'Basic realm="docs"'}, ""
        if self.server.repositories and path not in self.server.routes:
            return self._from_git(path)
        route = self.server.routes.get(path, (404, {}, "Not found"))
        route = route(self) if callable(route) else route
        return route if isinstance(route, tuple) else (200, {}, route)

    def _from_git(self, path):
        variables = {
            "GIT_PROJECT_ROOT": str(self.server.repositories),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": self.query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        given = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        done = subprocess.run(["git", "http-backend"], input=given, env=os.environ | variables, capture_output=True)
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(headers.pop("Status", "200")[:3]), headers, body

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def own_git_settings(home, tmp_path):
    """None of the developer's settings, logins or proxies count, and nothing is embedded."""
    (tmp_path / "user").mkdir()
    for name in [each for each in os.environ if each.startswith("GIT_") or each.lower().endswith("_proxy")]:
        del os.environ[name]
    own = {"HOME": str(tmp_path / "user"), "XDG_CONFIG_HOME": str(tmp_path / "user"), "GIT_CONFIG_NOSYSTEM": "1"}
    os.environ.update(own, DOCS_ASSISTANT_EMBEDDINGS="off")
    return tmp_path / "user" / ".gitconfig"


@pytest.fixture
def repository(tmp_path, own_git_settings):
    return Repository(tmp_path / "forge" / "acme.git")


@pytest.fixture
def server():
    server = Server()
    yield server
    server.stop()
