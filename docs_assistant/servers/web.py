"""ADK's own web UI, on loopback, over the same database, memory and plugins."""

import json
import re
import socket
import tempfile
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

import uvicorn
from google.adk.apps import App
from google.adk.cli.fast_api import get_fast_api_app
from google.adk.cli.utils.base_agent_loader import BaseAgentLoader
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from docs_assistant.agents import apps, registry
from docs_assistant.agents.resources import Resources
from docs_assistant.agents.running import turn_lock
from docs_assistant.agents.sessions import SessionStore
from docs_assistant.errors import InputError
from docs_assistant.memory.isolation.access import Access
from docs_assistant.records import names
from docs_assistant.servers.doorkeeper import Doorkeeper

_HOST = "127.0.0.1"
_USUAL_PORT = 8000
_TELEMETRY_SETTINGS = ("/config/telemetry", "/dev-ui/assets/config/runtime-config.json")
_USER_IN_PATH = re.compile(r"/apps/[^/]+/users/([^/]+)")


class _Agents(BaseAgentLoader):
    def __init__(self, resources: Resources) -> None:
        self._apps = {
            app: apps.make_app(apps.make_agent(kind, resources), resources, saves_turns=True)
            for kind, app in names.APPS.items()
        }

    def load_agent(self, agent_name: str) -> App:
        if agent_name not in self._apps:
            raise ValueError(f"There is no agent {agent_name}.")
        return self._apps[agent_name]

    def list_agents(self) -> list[str]:
        return list(self._apps)


class _AsThisUser:
    """Opens the UI as the current user with telemetry off, and makes its turns wait for the terminal's.

    In a team's database, it refuses any other user.
    """

    def __init__(self, app: ASGIApp, user: str, sessions: SessionStore, team: Access | None) -> None:
        self._app, self._user, self._sessions, self._team = app, user, sessions, team

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive) if scope["type"] == "http" else None
        if request and request.url.path in ("/", "/dev-ui", "/dev-ui/") and "userId" not in request.query_params:
            query = urlencode({"app": names.DOCS, **request.query_params, "userId": self._user})
            await RedirectResponse(f"/dev-ui/?{query}")(scope, receive, send)
        elif request and request.url.path in _TELEMETRY_SETTINGS:
            await JSONResponse({"backendUrl": "", "telemetry": False})(scope, receive, send)
        elif request and (named := _USER_IN_PATH.search(scope["path"])) and (refusal := self._refusal(named[1])):
            await refusal(scope, receive, send)
        elif request and request.method == "POST" and request.url.path in ("/run", "/run_sse"):
            unread: list[Message] = [{"type": "http.request", "body": await request.body()}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            app, user, session = _addressed(unread[0]["body"])
            if refusal := self._refusal(user):
                await refusal(scope, receive, send)
                return
            async with turn_lock(self._sessions, app, user, session):
                await self._app(scope, replay, send)
        else:
            await self._app(scope, receive, send)

    def _refusal(self, user: str) -> JSONResponse | None:
        return JSONResponse({"detail": self._team.refusal(user)}, 403) if self._team and user != self._user else None


async def serve(resources: Resources, port: int | None, announce: Callable[[str], None]) -> None:
    """`announce` is given the address to open, once that listens."""
    sessions = SessionStore(resources.memory)
    await sessions.prepare_tables()
    registry.register(resources)
    listener = _listen(port)
    port = listener.getsockname()[1]
    with listener, tempfile.TemporaryDirectory() as empty:  # ADK would read code and write files in its agents' folder
        app = get_fast_api_app(
            agents_dir=empty,
            agent_loader=_Agents(resources),
            session_service_uri=registry.URI,
            memory_service_uri=registry.URI,
            use_local_storage=False,
            web=True,
            host=_HOST,
            bind_host=_HOST,
            port=port,
        )
        announce(f"http://{_HOST}:{port}/dev-ui/?" + urlencode({"app": names.DOCS, "userId": resources.settings.user}))
        guarded = Doorkeeper(_AsThisUser(app, resources.settings.user, sessions, await resources.memory.access()))
        # With proxy headers, a client on this machine could give itself another's address.
        config = uvicorn.Config(guarded, log_config=None, access_log=False, proxy_headers=False)
        await uvicorn.Server(config).serve([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_HOST, port or _USUAL_PORT))
    except (OSError, OverflowError) as error:
        if port:
            raise InputError(f"Cannot listen on port {port} ({error}). Choose another with --port.") from error
        return socket.create_server((_HOST, 0))


def _addressed(body: bytes) -> tuple[str, str, str]:
    """The app, user and session of a request to run. A malformed one is ADK's to refuse."""
    try:
        fields: dict[str, Any] = {key.replace("_", "").lower(): value for key, value in json.loads(body).items()}
    except (ValueError, AttributeError):
        fields = {}
    return str(fields.get("appname")), str(fields.get("userid")), str(fields.get("sessionid"))
